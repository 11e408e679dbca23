/* The `svm` learner: tune, validate for the scores, then fit all runs. */
#include "learn/svm/fitting.h"

typedef struct {
    bool tune, balance;
    int kernel, scale;
    double c, gamma, weight, tolerance;
    int64_t columns, tune_runs, cache;
} Options;

#define AT(field) offsetof(Options, field)
static const whyseq_option options_table[] = {
    {"tune", WHYSEQ_OPTION_FLAG, nullptr, "true",
     "Search by cross-validation for whichever of c and gamma is not set", AT(tune)},
    {"kernel", WHYSEQ_OPTION_CHOICE, "rbf|linear", "rbf", "The kernel", AT(kernel)},
    {"c", WHYSEQ_OPTION_REAL, "C", nullptr, "The cost of a misjudged run; 1 if not tuned", AT(c),
     1e-9, 1e9},
    {"gamma", WHYSEQ_OPTION_REAL, "G", nullptr,
     "The sharpness of the RBF kernel; 1 / columns if not tuned", AT(gamma), 1e-12, 1e6},
    {"scale", WHYSEQ_OPTION_CHOICE, SCALE_NAMES, "root", "How columns are scaled", AT(scale)},
    {"weight", WHYSEQ_OPTION_REAL, "W", "1", "How many passing runs a bad run counts for",
     AT(weight), 1e-6, 1e6},
    {"balance", WHYSEQ_OPTION_FLAG, nullptr, "false", "Give both classes the same total weight",
     AT(balance)},
    {"tolerance", WHYSEQ_OPTION_REAL, "T", nullptr,
     "Where the solver stops: 0.001, or 0.1 if the kernel matrix does not fit the cache",
     AT(tolerance), 1e-6, 0.5},
    {"columns", WHYSEQ_OPTION_INTEGER, "N", "4096", "The most feature columns to keep", AT(columns),
     1, MOST_COLUMNS},
    {"tune-runs", WHYSEQ_OPTION_INTEGER, "N", "2048", "The most distinct runs to search on",
     AT(tune_runs), 10, 16384},
    {"cache", WHYSEQ_OPTION_INTEGER, "MIB", "256", "Memory for the kernel matrix or its rows",
     AT(cache), 1, 1 << 20},
    {},
};

static bool choose_parameters(const Fitting *fitting, const Options *options, whyseq_error **error)
{
    bool linear = options->kernel == KERNEL_LINEAR;
    double gamma = options->gamma;
    if (gamma == 0)
        gamma = 1 / (double)MAX(fitting->examples.varying_columns, 1);
    Parameters *chosen = &fitting->machine->parameters;
    *chosen = (Parameters){{options->kernel, (float)gamma}, options->c > 0 ? options->c : 1};
    if (!options->tune || (options->c > 0 && (linear || options->gamma > 0)))
        return true;
    Search search = {.given = {{options->kernel, (float)options->gamma}, options->c},
                     .usual = *chosen,
                     .fold_count = fitting->examples.unseen_folds,
                     .most_points = options->tune_runs,
                     .tolerance = options->tolerance > 0 ? options->tolerance : USUAL_TOLERANCE};
    /* Where validation cannot tell, as with very few runs, fit the training runs closely. */
    if (options->c == 0)
        search.usual.c = 32;
    return search_parameters(&fitting->problem, &search, fitting->training->job, chosen, error);
}

static bool fill_machine(Machine *machine, const Training *training, whyseq_error **error)
{
    Options options = {};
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
    Fitting fitting = {.training = training,
                       .examples = *examples,
                       .problem = {points, costs, examples->folds},
                       .tolerance = options.tolerance,
                       .cache_bytes = (size_t)options.cache << 20,
                       .machine = machine};
    return choose_parameters(&fitting, &options, error) && fit_machine(fitting, error);
}

static Model *train(const Training *training, whyseq_error **error)
{
    Machine *machine = g_new0(Machine, 1);
    g_autoptr(Model) model = &machine->model;
    *model = (Model){&svm_learner, training->runs->alphabet};
    if (!fill_machine(machine, training, error) || !machine_prepare(machine, error))
        return nullptr;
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
