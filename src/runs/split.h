/* Dividing runs for validation. */
#pragma once

#include "runs/dataset.h"

/* Each run's fold, below `fold_count` (at most 255). Folds are stratified by verdict, and identical
 * runs share one. Does not depend on the order of the runs. Release it with g_free. */
uint8_t *split_into_folds(const Dataset *dataset, unsigned fold_count, uint64_t seed);

/* Views of the runs inside and outside one fold, in their order. */
Dataset *split_inside(const Dataset *dataset, const uint8_t *folds, unsigned fold);
Dataset *split_outside(const Dataset *dataset, const uint8_t *folds, unsigned fold);
