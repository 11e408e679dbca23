#include "learn/svm/fitting.h"

#include <math.h>
#include <string.h>

#include "learn/svm/smo.h"

/* Where kernel rows must be computed again and again, the last digits would take most of the time
 * and change hardly a verdict. The fit that only validates may be rougher still. */
constexpr double ROUGH_TOLERANCE = 0.1;
constexpr double ROUGHEST_TOLERANCE = 0.5;

/* A solution that violates optimality by more than the whole margin is far from its optimum. */
constexpr int MARGIN_WIDTH = 2;

/* The steps that a fit may take: a fixed allowance, then more for each point as the points grow. */
static size_t step_budget(size_t point_count)
{
    return 1000000 + point_count * MAX(500, point_count / 200);
}

static bool solve(const Fitting *fitting, const Kernel *kernel, Solver *solver, unsigned fold)
{
    double tolerance = fitting->tolerance;
    if (tolerance == 0)
        tolerance = kernel->matrix ? USUAL_TOLERANCE : ROUGH_TOLERANCE;
    if (fold != NO_FOLD && !kernel->matrix)
        tolerance = ROUGHEST_TOLERANCE;
    Goal goal = {.c = fitting->machine->parameters.c,
                 .fold = fold,
                 .tolerance = tolerance,
                 .most_steps = step_budget(fitting->examples.count)};
    return solver_solve(solver, &goal);
}

static void calibrate(const Fitting *fitting, const double *decisions)
{
    const Examples *examples = &fitting->examples;
    const Training *training = fitting->training;
    fitting->machine->calibration = calibration_fit(
        &(Decisions){examples->runs, examples->weights, decisions, examples->count}, nullptr);
    for (size_t run = 0; training->held_out && run < training->runs->count; run++) {
        size_t example = examples->example_of_run[run];
        double decision = example < fitting->skipped ? NAN : decisions[example - fitting->skipped];
        training->held_out[run] =
            isnan(decision) ? (Judgement){} : machine_judgement(fitting->machine, decision);
    }
}

/* Returns the solver of the last fold, from which the final fit goes on. */
static Solver *validate(const Fitting *fitting, const Kernel *kernel)
{
    const Examples *examples = &fitting->examples;
    const Job *job = fitting->training->job;
    g_autofree double *decisions = g_new(double, examples->count);
    for (size_t index = 0; index < examples->count; index++)
        decisions[index] = NAN;
    Solver *solver = nullptr;
    unsigned fold_count = examples_validation_folds(examples);
    for (unsigned fold = 0; fold < fold_count; fold++) {
        job_progress(job, "fitting the SVM", fold / (fold_count + 1.0));
        solver_free(solver);
        solver = solver_new(&fitting->problem, kernel, job);
        solve(fitting, kernel, solver, fold);
        for (size_t index = 0; index < examples->count; index++)
            if (examples->folds[index] == fold)
                decisions[index] = solver_decision(solver, index);
    }
    job_progress(job, "fitting the SVM", fold_count / (fold_count + 1.0));
    calibrate(fitting, decisions);
    return solver;
}

static bool keep_support(Machine *machine, const Examples *examples, const Solver *solver,
                         whyseq_error **error)
{
    size_t total = 0;
    for (size_t index = 0; index < examples->count; index++)
        if (solver_coefficient(solver, index) != 0)
            total += examples->runs[index].length;
    Event *events = allocate_large(total + 1, sizeof *events, "the support runs", error);
    if (!events)
        return false;
    machine->events = events;
    machine->run_lengths = g_new(uint32_t, examples->count);
    machine->coefficients = g_new(float, examples->count);
    machine->bias = solver_bias(solver);
    for (size_t index = 0; index < examples->count; index++) {
        const Run *run = &examples->runs[index];
        if (solver_coefficient(solver, index) == 0)
            continue;
        machine->run_lengths[machine->support_count] = run->length;
        machine->coefficients[machine->support_count++] = (float)solver_coefficient(solver, index);
        if (run->length)
            events = mempcpy(events, run->events, run->length * sizeof *events);
    }
    return true;
}

/* A large problem that is stopped far from its optimum judges little better than chance. A sample
 * of it is solved at once, and does much better. The last examples are as good as random, and where
 * no run passes they are the ones that stand in for both classes. */
static bool fit_sample(Fitting fitting, whyseq_error **error)
{
    Examples *examples = &fitting.examples;
    job_note(fitting.training->job, "fitted the SVM to only %d of %zu distinct runs",
             SMO_MOST_POINTS, examples->count);
    fitting.machine->parameters.c *= (double)examples->count / SMO_MOST_POINTS;
    size_t skipped = fitting.skipped = examples->count - SMO_MOST_POINTS;
    size_t width = fitting.problem.points.width;
    examples->count = SMO_MOST_POINTS;
    examples->runs += skipped;
    examples->weights += skipped;
    examples->folds += skipped;
    examples->vectors += skipped * width;
    fitting.problem = (Problem){.points = {examples->vectors, examples->count, width},
                                .costs = fitting.problem.costs + skipped,
                                .folds = examples->folds};
    return fit_machine(fitting, error);
}

bool fit_machine(Fitting fitting, whyseq_error **error)
{
    const Job *job = fitting.training->job;
    bool large = fitting.examples.count > SMO_MOST_POINTS;
    if (large && job_should_stop(job))
        return fit_sample(fitting, error);
    g_autoptr(Kernel) kernel =
        kernel_new(fitting.machine->parameters.function, fitting.problem.points,
                   fitting.cache_bytes, job->threads, error);
    if (!kernel)
        return false;
    g_autoptr(Solver) solver = validate(&fitting, kernel);
    if (large && job_should_stop(job)) {
        if (solver_violation(solver) > MARGIN_WIDTH)
            return fit_sample(fitting, error);
    } else if (!solve(&fitting, kernel, solver, NO_FOLD) && !job_was_stopped(job)) {
        job_note(job, "the SVM's solver stopped at its budget, short of the optimum; "
                      "a smaller c converges sooner");
    }
    return keep_support(fitting.machine, &fitting.examples, solver, error);
}
