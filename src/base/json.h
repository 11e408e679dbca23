/* Reading and writing the numbers in model files. Readers check type and range, and fail with
 * WHYSEQ_ERROR_MODEL. `object` may be null or not an object. */
#pragma once

#include <jansson.h>

#include "base/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Raises "`key` is missing or out of range". */
bool fail_field(whyseq_error **error, const char *key);

bool field_integer(const json_t *object, const char *key, int64_t minimum, int64_t maximum,
                   int64_t *value, whyseq_error **error);
bool field_real(const json_t *object, const char *key, double *value, whyseq_error **error);

/* Floats are packed as little-endian base64: exact, small and quick to load. */
json_t *json_from_floats(const float *values, size_t count);
/* Exactly `count` finite floats, to be released with g_free. */
float *field_floats(const json_t *object, const char *key, size_t count, whyseq_error **error);

json_t *json_from_indexes(const uint32_t *values, size_t count);
/* An array of exactly `count` integers below `bound`, to be released with g_free. */
uint32_t *field_indexes(const json_t *object, const char *key, size_t count, uint32_t bound,
                        whyseq_error **error);

/* The same for events. Reading fills `events`, which has room for `count`. */
json_t *json_from_event_numbers(const uint16_t *events, size_t count);
bool field_event_numbers(const json_t *object, const char *key, size_t count, uint32_t bound,
                         uint16_t *events, whyseq_error **error);

/* A number, or null for NaN. */
json_t *json_real_or_null(double value);
/* Writes a report: indented, with six significant digits and a final newline. */
void json_write_report(const json_t *report, FILE *stream);
