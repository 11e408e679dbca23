/* Works in rounds. Each hands the points that violate optimality most to SMO, which works in
 * floats, and then brings every residual up to date in doubles. */
#include "learn/svm/solver.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "learn/svm/smo.h"

enum {
    RETAINED = SMO_MOST_POINTS / 2,  /* Members of a round that may be from the last, */
    RECRUITED = SMO_MOST_POINTS / 2, /* and that may be new. */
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
    double bias, gap;

    uint32_t members[SMO_MOST_POINTS];
    size_t member_count;
    uint32_t changed[SMO_MOST_POINTS];
    double changes[SMO_MOST_POINTS];
    /* All null if SMO can take the whole problem. */
    float *block;
    Candidate *candidates;
    bool *enlisted;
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
        solver->block = g_new0(float, SMO_MOST_POINTS *SMO_MOST_POINTS);
        solver->candidates = g_new(Candidate, solver->count);
        solver->enlisted = g_new0(bool, solver->count);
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
    g_free(solver->enlisted);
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

static void enlist(Solver *solver, uint32_t point)
{
    solver->members[solver->member_count++] = point;
    solver->enlisted[point] = true;
}

/* Keeps the newest members that are between their limits. Without them, each round would undo much
 * of the last. */
static void retain_members(Solver *solver)
{
    size_t start = solver->member_count, end = solver->member_count;
    for (size_t index = end; index-- > 0;) {
        uint32_t point = solver->members[index];
        solver->enlisted[point] =
            end - start < RETAINED && can_rise(solver, point) && can_fall(solver, point);
        if (solver->enlisted[point])
            solver->members[--start] = point;
    }
    solver->member_count = end - start;
    memmove(solver->members, solver->members + start, (end - start) * sizeof *solver->members);
}

/* Adds the lowest fallers and the highest risers, of those that are in a violating pair. */
static void recruit_members(Solver *solver, Violation violation)
{
    Candidate *candidates = solver->candidates;
    size_t count = 0;
    for (size_t point = 0; point < solver->count; point++) {
        double residual = solver->residuals[point];
        if (!solver->enlisted[point] &&
            ((can_rise(solver, point) && residual > violation.lowest_faller) ||
             (can_fall(solver, point) && residual < violation.highest_riser)))
            candidates[count++] = (Candidate){residual, point};
    }
    qsort(candidates, count, sizeof *candidates, by_residual);
    size_t half = solver->member_count + RECRUITED / 2, full = half + RECRUITED / 2;
    for (size_t index = 0; index < count && solver->member_count < half; index++)
        if (can_fall(solver, candidates[index].point))
            enlist(solver, candidates[index].point);
    for (size_t index = count; index-- > 0 && solver->member_count < full;)
        if (!solver->enlisted[candidates[index].point] && can_rise(solver, candidates[index].point))
            enlist(solver, candidates[index].point);
}

static void pose_subproblem(Solver *solver, Violation violation)
{
    Subproblem *subproblem = &solver->subproblem;
    if (solver->block) {
        retain_members(solver);
        recruit_members(solver, violation);
        subproblem->count = solver->member_count;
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
        solver->changed[changed] = point;
        solver->changes[changed++] = coefficient - solver->coefficients[point];
        solver->coefficients[point] = coefficient;
    }
    kernel_subtract_rows(solver->kernel, solver->changed, solver->changes, changed,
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
        solver->gap = violation.highest_riser - violation.lowest_faller;
        if (solver->gap < goal->tolerance)
            return true;
        /* One round is always made, so that a stopped job still has a model. */
        if (steps >= goal->most_steps || (steps > 0 && job_should_stop(solver->job)))
            return false;
        pose_subproblem(solver, violation);
        /* A part is not worth solving exactly while the rest is far from its optimum. */
        double tolerance = MAX(0.9 * goal->tolerance, solver->block ? 0.1 * solver->gap : 0);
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

double solver_violation(const Solver *solver)
{
    return solver->gap;
}

double solver_bias(const Solver *solver)
{
    return solver->bias;
}

double solver_decision(const Solver *solver, size_t point)
{
    return label(solver, point) - solver->residuals[point] + solver->bias;
}
