/* Every learner and format that the library has. */
#pragma once

#include "formats/format.h"
#include "model/learner.h"

Catalog learner_catalog(void);
/* Ended by null. */
const Format *const *format_catalog(void);
