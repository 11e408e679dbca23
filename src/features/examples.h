/* Training runs as a two-class learner takes them: distinct, weighted, in folds, and as vectors. */
#pragma once

#include "features/feature_map.h"
#include "runs/dataset.h"

enum {
    EXAMPLE_FOLDS = 5,
    MOST_CELLS = 1 << 27, /* Of all vectors together, unless LANES columns exceed it: 512 MiB. */
};

typedef struct {
    Scale scale;
    size_t most_columns;
    bool keep_distances; /* Whether a column counts for the duplicates that it replaces. */
} ExampleOptions;

typedef struct {
    size_t count;
    Run *runs;      /* Their events are borrowed. */
    float *weights; /* How many training runs each stands for. */
    uint8_t *folds;
    uint32_t *example_of_run; /* One for each training run. */
    whyseq_verdict bad_verdict;

    FeatureMap *map;
    float *vectors;
    size_t varying_columns; /* Duplicates included. */
    /* How many of the first folds can validate. It is 1 if the labels of the rest chose columns. */
    unsigned unseen_folds;
} Examples;

/* `runs` are canonical; `settings` give `features` and `window`. */
Examples *examples_new(const Dataset *runs, const whyseq_settings *settings,
                       const ExampleOptions *options, const Job *job, whyseq_error **error);
void examples_free(Examples *examples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Examples, examples_free)

static inline bool example_is_bad(const Examples *examples, size_t index)
{
    return examples->runs[index].verdict != WHYSEQ_PASS;
}

/* The factor on the weight of bad examples that gives both classes the same total. */
double examples_balance(const Examples *examples);
/* How many folds to validate on: all that can, or one if that alone holds plenty. */
unsigned examples_validation_folds(const Examples *examples);
