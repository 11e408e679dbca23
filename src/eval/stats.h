/* The report of `whyseq stats`. */
#pragma once

#include "runs/dataset.h"

bool stats_write(const Dataset *runs, bool as_json, FILE *stream, whyseq_error **error);
