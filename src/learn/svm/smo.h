/* Sequential minimal optimisation of a few coefficients whose kernel matrix is at hand. */
#pragma once

#include "features/profile.h"

enum {
    SMO_MOST_POINTS = 2048
};

/* The arrays of floats are padded to whole vectors. */
typedef struct {
    size_t count;
    const float *kernel; /* In rows of whole_vectors(count). */
    double coefficients[SMO_MOST_POINTS], lower[SMO_MOST_POINTS], upper[SMO_MOST_POINTS];
    alignas(64) float residuals[SMO_MOST_POINTS]; /* Any constant may be added to them all. */

    alignas(64) float diagonal[SMO_MOST_POINTS];
    /* 0 where the coefficient can move that way, else minus infinity. */
    float rise_bar[SMO_MOST_POINTS], fall_bar[SMO_MOST_POINTS];
} Subproblem;

/* Moves pairs of coefficients, chosen by second-order gain, until no pair violates optimality by
 * more than `tolerance`. The caller sets the fields above `diagonal`. Returns the steps taken. */
size_t smo_optimise(Subproblem *problem, float tolerance, size_t most_steps);
