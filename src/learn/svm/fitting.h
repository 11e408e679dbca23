/* Fitting a machine whose C and gamma are chosen. */
#pragma once

#include "features/examples.h"
#include "learn/svm/machine.h"

constexpr double USUAL_TOLERANCE = 0.001; /* LIBSVM's. */

typedef struct {
    const Training *training;
    Examples examples; /* Borrowed. */
    size_t skipped;    /* Examples before those, if they are only a sample. */
    Problem problem;   /* A point for each example. */
    double tolerance;  /* 0 for the default. */
    size_t cache_bytes;
    Machine *machine;
} Fitting;

/* Validates, to calibrate the scores and fill the training's `held_out`; then fits all examples
 * and stores the machine's support and bias. */
bool fit_machine(Fitting fitting, whyseq_error **error);
