/* Feature vectors as CSV or as LIBSVM's data. */
#pragma once

#include "features/full_map.h"

/* `format` is "csv", null for the same, or "libsvm". */
bool feature_table_write(const FullMap *map, const Dataset *runs, const char *format, FILE *stream,
                         whyseq_error **error);
