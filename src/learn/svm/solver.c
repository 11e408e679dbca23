/* Works in rounds. Each hands the points that violate optimality most to SMO, which works in
 * floats, and then brings every residual up to date in doubles. */
#include "learn/svm/solver.h"

#include <math.h>
#include <stdlib.h>

#include "learn/svm/smo.h"

enum {
    WORKING_SET = 1024,
    ROUND_STEPS = 50000, /* Between two looks at the job, and before rounding errors add up. */
};

typedef struct {
    double residual;
    uint32_t point;
} Candidate;

struct Solver {
    Subproblem subproblem;
    const Problem *problem;
    const Kernel *kernel;
    const Job *job;
    size_t count;
    Goal goal;
    double *coefficients;
    double *residuals; /* The label less the decision without its bias. */
    double bias;

    uint32_t members[SMO_MOST_POINTS];
    double changes[SMO_MOST_POINTS];
    /* Both NULL if SMO can take the whole problem. */
    float *block;
    Candidate *candidates;
};

static double label(const Solver *solver, size_t point)
{
    return copysign(1, solver->problem->costs[point]);
}

/* The coefficient lies between 0 and this. */
static double limit(const Solver *solver, size_t point)
{
    const Problem *problem = solver->problem;
    return problem->folds[point] == solver->goal.fold ? 0 : solver->goal.c * problem->costs[point];
}

static bool can_rise(const Solver *solver, size_t point)
{
    return solver->coefficients[point] < MAX(limit(solver, point), 0);
}

static bool can_fall(const Solver *solver, size_t point)
{
    return solver->coefficients[point] > MIN(limit(solver, point), 0);
}

Solver *solver_new(const Problem *problem, const Kernel *kernel, const Job *job)
{
    Solver *solver = g_aligned_alloc0(1, sizeof *solver, _Alignof(Solver));
    solver->problem = problem;
    solver->kernel = kernel;
    solver->job = job;
    solver->count = problem->points.count;
    solver->coefficients = g_new0(double, solver->count);
    solver->residuals = g_new0(double, kernel->stride);
    for (size_t point = 0; point < solver->count; point++)
        solver->residuals[point] = label(solver, point);
    if (!kernel->matrix || solver->count > SMO_MOST_POINTS) {
        solver->block = g_new0(float, WORKING_SET *WORKING_SET);
        solver->candidates = g_new(Candidate, solver->count);
    }
    return solver;
}

void solver_free(Solver *solver)
{
    if (!solver)
        return;
    g_free(solver->coefficients);
    g_free(solver->residuals);
    g_free(solver->block);
    g_free(solver->candidates);
    g_aligned_free(solver);
}

/* At the optimum, the bias separates the residuals of what can rise from those of what can fall. */
typedef struct {
    double highest_riser, lowest_faller;
} Violation;

static Violation update_bias(Solver *solver)
{
    double highest = -INFINITY, lowest = INFINITY, free_sum = 0;
    size_t free_count = 0;
    for (size_t point = 0; point < solver->count; point++) {
        double residual = solver->residuals[point];
        bool rises = can_rise(solver, point), falls = can_fall(solver, point);
        highest = rises ? MAX(highest, residual) : highest;
        lowest = falls ? MIN(lowest, residual) : lowest;
        free_sum += rises && falls ? residual : 0;
        free_count += rises && falls;
    }
    if (free_count)
        solver->bias = free_sum / (double)free_count;
    else if (isfinite(highest) && isfinite(lowest))
        solver->bias = (highest + lowest) / 2;
    else /* One class, or none. */
        solver->bias = isfinite(highest) ? 1 : -1;
    return (Violation){highest, lowest};
}

static int by_residual(const void *left_item, const void *right_item)
{
    const Candidate *left = left_item, *right = right_item;
    if (left->residual != right->residual)
        return left->residual < right->residual ? -1 : 1;
    return left->point < right->point ? -1 : 1;
}

/* Takes the lowest fallers and the highest risers, of those that are in a violating pair. */
static size_t choose_members(Solver *solver, Violation violation)
{
    Candidate *candidates = solver->candidates;
    size_t end = 0, start = 0, count = 0;
    for (size_t point = 0; point < solver->count; point++) {
        double residual = solver->residuals[point];
        if ((can_rise(solver, point) && residual > violation.lowest_faller) ||
            (can_fall(solver, point) && residual < violation.highest_riser))
            candidates[end++] = (Candidate){residual, point};
    }
    if (end <= WORKING_SET) {
        for (; count < end; count++)
            solver->members[count] = candidates[count].point;
        return count;
    }
    qsort(candidates, end, sizeof *candidates, by_residual);
    for (; start < end && count < WORKING_SET / 2; start++)
        if (can_fall(solver, candidates[start].point)) {
            solver->members[count++] = candidates[start].point;
            candidates[start].point = UINT32_MAX;
        }
    while (end-- > 0 && count < WORKING_SET)
        if (candidates[end].point != UINT32_MAX && can_rise(solver, candidates[end].point))
            solver->members[count++] = candidates[end].point;
    return count;
}

static void pose_subproblem(Solver *solver, Violation violation)
{
    Subproblem *subproblem = &solver->subproblem;
    if (solver->block) {
        subproblem->count = choose_members(solver, violation);
        subproblem->kernel = solver->block;
        kernel_block(solver->kernel, solver->members, subproblem->count, solver->block);
    } else {
        subproblem->count = solver->count;
        subproblem->kernel = solver->kernel->matrix;
        for (size_t point = 0; point < solver->count; point++)
            solver->members[point] = point;
    }
    for (size_t index = 0; index < subproblem->count; index++) {
        size_t point = solver->members[index];
        subproblem->coefficients[index] = solver->coefficients[point];
        subproblem->lower[index] = MIN(limit(solver, point), 0);
        subproblem->upper[index] = MAX(limit(solver, point), 0);
        subproblem->residuals[index] = (float)(solver->residuals[point] - violation.highest_riser);
    }
}

static void adopt_subproblem(Solver *solver)
{
    size_t changed = 0;
    for (size_t index = 0; index < solver->subproblem.count; index++) {
        uint32_t point = solver->members[index];
        double coefficient = solver->subproblem.coefficients[index];
        if (coefficient == solver->coefficients[point])
            continue;
        solver->members[changed] = point;
        solver->changes[changed++] = coefficient - solver->coefficients[point];
        solver->coefficients[point] = coefficient;
    }
    kernel_subtract_rows(solver->kernel, solver->members, solver->changes, changed,
                         solver->residuals);
}

/* When C grows, coefficients at their limit mostly stay there, so all are stretched with it, unless
 * the objective along that line is best much earlier. */
static void stretch(Solver *solver, double growth)
{
    double linear = 0, quadratic = 0;
    for (size_t point = 0; point < solver->count; point++) {
        double coefficient = solver->coefficients[point];
        linear += fabs(coefficient);
        quadratic += coefficient * (label(solver, point) - solver->residuals[point]);
    }
    if (linear < quadratic * 1.5)
        return;
    for (size_t point = 0; point < solver->count; point++) {
        double own = label(solver, point);
        solver->coefficients[point] *= growth;
        solver->residuals[point] = own + growth * (solver->residuals[point] - own);
    }
}

bool solver_solve(Solver *solver, const Goal *goal)
{
    if (solver->goal.c > 0 && goal->c > solver->goal.c)
        stretch(solver, goal->c / solver->goal.c);
    solver->goal = *goal;
    for (size_t steps = 0;;) {
        Violation violation = update_bias(solver);
        double gap = violation.highest_riser - violation.lowest_faller;
        if (gap < goal->tolerance)
            return true;
        /* One round is always made, so that a stopped job still has a model. */
        if (steps >= goal->most_steps || (steps > 0 && job_should_stop(solver->job)))
            return false;
        pose_subproblem(solver, violation);
        /* A part is not worth solving exactly while the rest is far from its optimum. */
        double tolerance = MAX(0.9 * goal->tolerance, solver->block ? 0.1 * gap : 0);
        size_t taken = smo_optimise(&solver->subproblem, (float)tolerance,
                                    MIN(ROUND_STEPS, goal->most_steps - steps));
        adopt_subproblem(solver);
        /* The rest of a round costs about a step a point. */
        steps += taken + solver->count;
    }
}

double solver_coefficient(const Solver *solver, size_t point)
{
    return solver->coefficients[point];
}

double solver_bias(const Solver *solver)
{
    return solver->bias;
}

double solver_decision(const Solver *solver, size_t point)
{
    return label(solver, point) - solver->residuals[point] + solver->bias;
}
