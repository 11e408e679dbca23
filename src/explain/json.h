/* What the JSON forms share. */
#pragma once

#include "base/json.h"
#include "runs/alphabet.h"

/* An array of the events' names. */
json_t *json_from_events(const Event *events, size_t length, const Alphabet *alphabet);
json_t *json_from_strings(const GPtrArray *strings);
