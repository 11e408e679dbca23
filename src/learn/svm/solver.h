/* The dual problem of a C-SVC. A coefficient is a multiplier times its label; they sum to 0. */
#pragma once

#include "base/job.h"
#include "learn/svm/kernel.h"

#define NO_FOLD UINT8_MAX

/* The points to separate. */
typedef struct {
    Points points;
    const float *costs; /* A point's weight: positive if it is bad, negative if it passes. */
    const uint8_t *folds;
} Problem;

typedef struct Solver Solver;

/* Starts with all coefficients 0. It borrows its arguments. */
Solver *solver_new(const Problem *problem, const Kernel *kernel, const Job *job);
void solver_free(Solver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solver, solver_free)

typedef struct {
    double c;
    unsigned fold; /* The fold to leave out, or NO_FOLD. */
    double tolerance;
    size_t most_steps;
} Goal;

/* Goes on from the last solution, so `c` must not fall and a fold cannot be taken out later.
 * Returns false if the steps ran out or the job was stopped; the solution is then approximate. */
bool solver_solve(Solver *solver, const Goal *goal);

double solver_coefficient(const Solver *solver, size_t point);
/* By how much the worst pair of coefficients violates optimality. */
double solver_violation(const Solver *solver);
double solver_bias(const Solver *solver);
/* Positive for bad. The points of the fold that was left out have one too. */
double solver_decision(const Solver *solver, size_t point);
