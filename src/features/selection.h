/* Choosing the columns that a learner gets. */
#pragma once

#include "features/examples.h"

/* The caller owns the map and the array. */
typedef struct {
    FeatureMap *map; /* Not yet scaled. */
    float *copies;   /* How many equal columns each stands for; null if labels were used. */
    size_t varying_columns;
    bool used_labels; /* Of every fold but the first. */
} Selection;

/* Drops constant and duplicate columns. If more than `most` remain, keeps those that correlate best
 * with the label, and says so. Reads only the runs, weights and folds of `examples`. */
Selection select_columns(const Examples *examples, const FeatureSet *set, size_t event_count,
                         size_t most, const Job *job);
