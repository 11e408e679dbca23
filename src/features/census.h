/* Statistics of every column of an extractor, in time that follows the events of each run. */
#pragma once

#include "features/feature_set.h"

/* A run's say in the statistics. */
typedef struct {
    const Run *run;
    double weight;
    double target; /* Its weight times its label, with the labels centred on 0. */
    uint64_t salt; /* Random, and summing to 0 over the runs. */
} Witness;

typedef struct {
    const Witness *witnesses;
    size_t witness_count;
    size_t event_count, window;
    const bool *paired;
} Census;

typedef struct {
    Column column;
    /* The same for columns that differ only by a constant or by their sign. */
    uint64_t fingerprint;
    double relevance; /* Proportional to the squared correlation with the label. */
} Finding;

/* A Finding for each column that varies, in column order. */
GArray *census_take(const Census *census, const Extractor *extractor);
