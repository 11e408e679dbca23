/* All dot products are computed once, and the kernel once a gamma. Each fold starts every C from
 * the last solution, and its held-out decisions come free with the solver's residuals. */
#include "learn/svm/search.h"

#include <math.h>

enum {
    C_COUNT = 11,       /* 2^-5, 2^-3 ... 2^15 */
    GAMMA_COUNT = 10,   /* 2^-15, 2^-13 ... 2^3 */
    STEPS_A_POINT = 50, /* The solver's budget for one C. */
};

typedef struct {
    const Problem *problem;
    const Search *search;
    const Job *job;
    const float *products;
    size_t c_count, gamma_count;
    double errors[GAMMA_COUNT][C_COUNT]; /* Infinite where the job was stopped first. */
    whyseq_error *failures[GAMMA_COUNT];
} Grid;

static Parameters parameters_at(const Grid *grid, size_t row, size_t column)
{
    Parameters parameters = grid->search->given;
    if (grid->gamma_count > 1)
        parameters.function.gamma = ldexpf(1, -15 + 2 * (int)row);
    if (grid->c_count > 1)
        parameters.c = ldexp(1, -5 + 2 * (int)column);
    return parameters;
}

static double misjudged_weight(const Problem *problem, const Solver *solver, unsigned fold)
{
    double weight = 0;
    for (size_t point = 0; point < problem->points.count; point++)
        if (problem->folds[point] == fold &&
            (solver_decision(solver, point) > 0) != (problem->costs[point] > 0))
            weight += fabsf(problem->costs[point]);
    return weight;
}

static void validate_fold(Grid *grid, const Kernel *kernel, size_t row, unsigned fold)
{
    g_autoptr(Solver) solver = solver_new(grid->problem, kernel, grid->job);
    for (size_t column = 0; column < grid->c_count; column++) {
        if (job_should_stop(grid->job)) {
            grid->errors[row][column] = INFINITY;
            continue;
        }
        Goal goal = {parameters_at(grid, row, column).c, fold, grid->search->tolerance,
                     STEPS_A_POINT * grid->problem->points.count};
        solver_solve(solver, &goal);
        grid->errors[row][column] += misjudged_weight(grid->problem, solver, fold);
    }
}

static void validate_row(void *context, size_t row, [[maybe_unused]] int worker)
{
    Grid *grid = context;
    job_progress(grid->job, "tuning the SVM", (double)row / (double)grid->gamma_count);
    g_autoptr(Kernel) kernel =
        kernel_of_products(parameters_at(grid, row, 0).function, grid->problem->points,
                           grid->products, &grid->failures[row]);
    for (unsigned fold = 0; kernel && fold < grid->search->fold_count; fold++)
        validate_fold(grid, kernel, row, fold);
}

/* The distance on the grid's logarithmic axes. */
static double remoteness(Parameters parameters, Parameters usual)
{
    double across = parameters.function.kind == KERNEL_RBF
                        ? log2f(parameters.function.gamma / usual.function.gamma)
                        : 0;
    return hypot(log2(parameters.c / usual.c), across);
}

static Parameters best_of(const Grid *grid)
{
    Parameters usual = grid->search->usual, best = usual;
    double least = G_MAXDOUBLE;
    for (size_t row = 0; row < grid->gamma_count; row++)
        for (size_t column = 0; column < grid->c_count; column++) {
            Parameters parameters = parameters_at(grid, row, column);
            double errors = grid->errors[row][column];
            if (errors < least ||
                (errors == least && remoteness(parameters, usual) < remoteness(best, usual))) {
                least = errors;
                best = parameters;
            }
        }
    return best;
}

static bool search_grid(const Problem *problem, const Search *search, const Job *job,
                        Parameters *best, whyseq_error **error)
{
    g_autofree float *products = all_products(problem->points, job->threads, error);
    if (!products)
        return false;
    KernelFunction function = search->given.function;
    Grid grid = {.problem = problem,
                 .search = search,
                 .job = job,
                 .products = products,
                 .c_count = search->given.c > 0 ? 1 : C_COUNT,
                 .gamma_count =
                     function.kind == KERNEL_RBF && function.gamma == 0 ? GAMMA_COUNT : 1};
    parallel_for(job->threads, grid.gamma_count, validate_row, &grid);
    *best = best_of(&grid);
    return gather_errors(error, grid.failures, grid.gamma_count);
}

/* The first points of each class, which are as good as random. The rarer class gets up to half of
 * the places, and costs grow so that each class keeps its total. */
static void draw_sample(const Problem *problem, size_t size, uint32_t *members, float *costs)
{
    size_t counts[2] = {}, places[2], taken[2] = {};
    for (size_t point = 0; point < problem->points.count; point++)
        counts[problem->costs[point] > 0]++;
    bool rarer = counts[1] < counts[0];
    places[rarer] = MIN(counts[rarer], size / 2);
    places[!rarer] = size - places[rarer];
    for (size_t point = 0, index = 0; index < size; point++) {
        bool bad = problem->costs[point] > 0;
        if (taken[bad]++ >= places[bad])
            continue;
        members[index] = point;
        costs[index++] = problem->costs[point] * (float)counts[bad] / (float)places[bad];
    }
}

bool search_parameters(const Problem *problem, const Search *search, const Job *job,
                       Parameters *best, whyseq_error **error)
{
    size_t size = search->most_points;
    if (problem->points.count <= size)
        return search_grid(problem, search, job, best, error);
    job_note(job, "tuned the SVM on %zu of %zu distinct runs", size, problem->points.count);
    g_autofree uint32_t *members = g_new(uint32_t, size);
    g_autofree float *costs = g_new(float, size);
    g_autofree uint8_t *folds = g_new(uint8_t, size);
    draw_sample(problem, size, members, costs);
    for (size_t index = 0; index < size; index++)
        folds[index] = problem->folds[members[index]];
    g_autofree float *vectors = gather_vectors(problem->points, members, size);
    Problem sample = {{vectors, size, problem->points.width}, costs, folds};
    return search_grid(&sample, search, job, best, error);
}
