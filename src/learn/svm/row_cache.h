/* A bounded store of the kernel rows that were used last. */
#pragma once

#include "learn/svm/kernel.h"

RowCache *row_cache_new(const Kernel *kernel, size_t capacity, int threads, whyseq_error **error);
void row_cache_free(RowCache *cache);

/* Makes the rows of as many leading `members` present as fit, and returns how many that is. The
 * missing ones are computed together, as one matrix product. */
size_t row_cache_fetch(RowCache *cache, const uint32_t *members, size_t count);
/* A row of the last fetch. */
const float *row_cache_row(const RowCache *cache, uint32_t point);
