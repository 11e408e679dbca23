/* The `svm` learner: tune, validate for the scores, then fit all runs. */
#include <math.h>
#include <string.h>

#include "learn/svm/machine.h"

typedef struct {
    bool tune, balance;
    int kernel, scale;
    double c, gamma, weight, tolerance;
    int64_t columns, tune_runs, cache;
} Options;

#define TOLERANCE 0.001 /* LIBSVM's. */
/* Where kernel rows must be computed again and again, the last digits would take most of the time
 * and change hardly a verdict. */
#define ROUGH_TOLERANCE 0.1

#define AT(field) offsetof(Options, field)
static const whyseq_option options_table[] = {
    {"tune", WHYSEQ_OPTION_FLAG, NULL, "true",
     "Search by cross-validation for whichever of c and gamma is not set", AT(tune)},
    {"kernel", WHYSEQ_OPTION_CHOICE, "rbf|linear", "rbf", "The kernel", AT(kernel)},
    {"c", WHYSEQ_OPTION_REAL, "C", NULL, "The cost of a misjudged run; 1 if not tuned", AT(c), 1e-9,
     1e9},
    {"gamma", WHYSEQ_OPTION_REAL, "G", NULL,
     "The sharpness of the RBF kernel; 1 / columns if not tuned", AT(gamma), 1e-12, 1e6},
    {"scale", WHYSEQ_OPTION_CHOICE, SCALE_NAMES, "root", "How columns are scaled", AT(scale)},
    {"weight", WHYSEQ_OPTION_REAL, "W", "1", "How many passing runs a bad run counts for",
     AT(weight), 1e-6, 1e6},
    {"balance", WHYSEQ_OPTION_FLAG, NULL, "false", "Give both classes the same total weight",
     AT(balance)},
    {"tolerance", WHYSEQ_OPTION_REAL, "T", NULL,
     "Where the solver stops: 0.001, or 0.1 if the kernel matrix does not fit the cache",
     AT(tolerance), 1e-6, 0.5},
    {"columns", WHYSEQ_OPTION_INTEGER, "N", "4096", "The most feature columns to keep", AT(columns),
     1, MOST_COLUMNS},
    {"tune-runs", WHYSEQ_OPTION_INTEGER, "N", "2048", "The most distinct runs to search on",
     AT(tune_runs), 10, 16384},
    {"cache", WHYSEQ_OPTION_INTEGER, "MIB", "256", "Memory for the kernel matrix or its rows",
     AT(cache), 1, 1 << 20},
    {0},
};

typedef struct {
    const Training *training;
    Options options;
    const Examples *examples;
    Problem problem;
    Machine *machine;
    const Kernel *kernel;
} Fitting;

static bool choose_parameters(const Fitting *fitting, whyseq_error **error)
{
    const Options *options = &fitting->options;
    bool linear = options->kernel == KERNEL_LINEAR;
    double gamma = options->gamma;
    if (gamma == 0)
        gamma = 1 / (double)MAX(fitting->examples->varying_columns, 1);
    Parameters *chosen = &fitting->machine->parameters;
    *chosen = (Parameters){{options->kernel, (float)gamma}, options->c > 0 ? options->c : 1};
    if (!options->tune || (options->c > 0 && (linear || options->gamma > 0)))
        return true;
    Search search = {{{options->kernel, (float)options->gamma}, options->c},
                     *chosen,
                     fitting->examples->unseen_folds,
                     options->tune_runs,
                     options->tolerance > 0 ? options->tolerance : TOLERANCE};
    /* Where validation cannot tell, as with very few runs, fit the training runs closely. */
    if (options->c == 0)
        search.usual.c = 32;
    return search_parameters(&fitting->problem, &search, fitting->training->job, chosen, error);
}

static bool solve(const Fitting *fitting, Solver *solver, unsigned fold)
{
    size_t count = fitting->problem.points.count;
    double tolerance = fitting->options.tolerance;
    if (tolerance == 0)
        tolerance = fitting->kernel->matrix ? TOLERANCE : ROUGH_TOLERANCE;
    /* The final fit goes on from the last fold's, which need only come close. */
    if (fold != NO_FOLD && !fitting->kernel->matrix)
        tolerance = MAX(tolerance, 5 * ROUGH_TOLERANCE);
    Goal goal = {fitting->machine->parameters.c, fold, tolerance,
                 1000000 + count * MAX(500, count / 200)};
    return solver_solve(solver, &goal);
}

/* Calibrates the scores on held-out decisions, and returns the solver of the last fold. */
static Solver *validate(const Fitting *fitting)
{
    const Examples *examples = fitting->examples;
    const Training *training = fitting->training;
    g_autofree double *decisions = g_new(double, examples->count);
    for (size_t index = 0; index < examples->count; index++)
        decisions[index] = NAN;
    Solver *solver = NULL;
    unsigned fold_count = examples_validation_folds(examples);
    for (unsigned fold = 0; fold < fold_count; fold++) {
        job_progress(training->job, "fitting the SVM", fold / (fold_count + 1.0));
        solver_free(solver);
        solver = solver_new(&fitting->problem, fitting->kernel, training->job);
        solve(fitting, solver, fold);
        for (size_t index = 0; index < examples->count; index++)
            if (examples->folds[index] == fold)
                decisions[index] = solver_decision(solver, index);
    }
    fitting->machine->calibration = calibration_fit(
        &(Decisions){examples->runs, examples->weights, decisions, examples->count}, NULL);
    for (size_t run = 0; training->held_out && run < training->runs->count; run++) {
        double decision = decisions[examples->example_of_run[run]];
        if (!isnan(decision))
            training->held_out[run] = machine_judgement(fitting->machine, decision);
    }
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

static bool fit(Fitting *fitting, whyseq_error **error)
{
    const Job *job = fitting->training->job;
    g_autoptr(Kernel) kernel =
        kernel_new(fitting->machine->parameters.function, fitting->problem.points,
                   (size_t)fitting->options.cache << 20, job->threads, error);
    if (!kernel)
        return false;
    fitting->kernel = kernel;
    g_autoptr(Solver) solver = validate(fitting);
    if (!solve(fitting, solver, NO_FOLD) && !job_was_stopped(job))
        job_note(job, "the SVM's solver stopped at its budget, short of the optimum; "
                      "a smaller c converges sooner");
    return keep_support(fitting->machine, fitting->examples, solver, error);
}

static bool fill_machine(Machine *machine, const Training *training, whyseq_error **error)
{
    Options options = {0};
    if (!training_options(training, &svm_learner, &options, error))
        return false;
    ExampleOptions wanted = {options.scale, options.columns, .keep_distances = true};
    g_autoptr(Examples) examples =
        examples_new(training->runs, training->settings, &wanted, training->job, error);
    if (!examples)
        return false;
    machine->map = g_steal_pointer(&examples->map);
    machine->bad_verdict = examples->bad_verdict;
    machine->bad_weight = options.weight * (options.balance ? examples_balance(examples) : 1);
    g_autofree float *costs = g_new(float, examples->count);
    for (size_t index = 0; index < examples->count; index++)
        costs[index] = examples->weights[index] *
                       (example_is_bad(examples, index) ? (float)machine->bad_weight : -1);
    Points points = {examples->vectors, examples->count, machine->map->width};
    Fitting fitting = {training, options, examples, {points, costs, examples->folds}, machine};
    return choose_parameters(&fitting, error) && fit(&fitting, error);
}

static Model *train(const Training *training, whyseq_error **error)
{
    Machine *machine = g_new0(Machine, 1);
    g_autoptr(Model) model = &machine->model;
    *model = (Model){&svm_learner, training->runs->alphabet};
    if (!fill_machine(machine, training, error) || !machine_prepare(machine, error))
        return NULL;
    return g_steal_pointer(&model);
}

static void explain(const Model *model, Explanation *explanation)
{
    const Machine *machine = (const Machine *)model;
    g_autofree char *names = feature_set_names(&machine->map->set);
    char c[G_ASCII_DTOSTR_BUF_SIZE], gamma[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(c, sizeof c, "%g", machine->parameters.c);
    g_ascii_formatd(gamma, sizeof gamma, "%g", machine->parameters.function.gamma);
    bool linear = machine->parameters.function.kind == KERNEL_LINEAR;
    explanation_add_note(explanation,
                         "%s support vector machine (c=%s%s%s) with %zu support runs, on %zu "
                         "columns of %s",
                         linear ? "A linear" : "An RBF", c,
                         linear ? "" : ", gamma=", linear ? "" : gamma, machine->support_count,
                         machine->map->count, names);
}

const Learner svm_learner = {
    .name = "svm",
    .summary = "A support vector machine on feature vectors, tuned by cross-validation",
    .options = options_table,
    .train = train,
    .free = machine_free,
    .save = machine_save,
    .load = machine_load,
    .predict = machine_predict,
    .explain = explain,
};
