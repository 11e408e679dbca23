/* The `net` learner. Each fold stops one network early, and their logits are averaged. */
#include <math.h>

#include "base/table.h"
#include "learn/net/descent.h"
#include "model/learner.h"

extern const Learner net_learner;

enum {
    FEWEST_TO_VALIDATE = 50, /* Examples. Fewer are all needed for training. */
    BATCH = 64,              /* Runs that are predicted together. */
};

typedef struct {
    const char *layers;
    Schedule schedule;
    int64_t networks, columns;
    int scale;
    bool balance;
} Options;

#define AT(field) offsetof(Options, field)
static const whyseq_option options_table[] = {
    {"layers", WHYSEQ_OPTION_TEXT, "N,...", "64",
     "The sizes of the hidden layers; the thesis has 3,3,3", AT(layers)},
    {"epochs", WHYSEQ_OPTION_INTEGER, "N", "200", "The most passes over the runs",
     AT(schedule.epochs), 1, 1e6},
    {"patience", WHYSEQ_OPTION_INTEGER, "N", "15",
     "Stop after this many epochs with no gain on held-out runs; 0 holds none out",
     AT(schedule.patience), 0, 1e6},
    {"networks", WHYSEQ_OPTION_INTEGER, "N", "5",
     "The most networks to average, each with its own held-out fold", AT(networks), 1,
     EXAMPLE_FOLDS},
    {"batch", WHYSEQ_OPTION_INTEGER, "N", "64", "Runs in a mini-batch", AT(schedule.batch), 1,
     4096},
    {"rate", WHYSEQ_OPTION_REAL, "R", "0.003", "The learning rate", AT(schedule.rate), 1e-9, 1},
    {"decay", WHYSEQ_OPTION_REAL, "D", "1", "The weight decay", AT(schedule.decay), 0, 100},
    {"scale", WHYSEQ_OPTION_CHOICE, SCALE_NAMES, "root", "How columns are scaled", AT(scale)},
    {"weight", WHYSEQ_OPTION_REAL, "W", "1", "How many passing runs a bad run counts for",
     AT(schedule.bad_weight), 1e-6, 1e6},
    {"balance", WHYSEQ_OPTION_FLAG, nullptr, "false", "Give both classes the same total weight",
     AT(balance)},
    {"columns", WHYSEQ_OPTION_INTEGER, "N", "4096", "The most feature columns to keep", AT(columns),
     1, MOST_COLUMNS},
    {},
};

typedef struct {
    Model model;
    FeatureMap *map;
    char *layers;
    Architecture architecture;
    size_t network_count;
    float *parameters; /* Of one network after another. */
    double threshold;  /* The logit's share that is due to the class weight, and not to chance. */
    whyseq_verdict bad_verdict;
} Net;

static Net *net_new(const Alphabet *alphabet)
{
    Net *net = g_new0(Net, 1);
    net->model = (Model){&net_learner, alphabet};
    return net;
}

static void free_net(Model *model)
{
    Net *net = (Net *)model;
    feature_map_free(net->map);
    g_free(net->layers);
    g_free(net->parameters);
    g_free(net);
}

static float *parameters_of(const Net *net, size_t network)
{
    return net->parameters + network * net->architecture.parameter_count;
}

static Judgement judgement_of(const Net *net, float logit)
{
    return (Judgement){logit > 0 ? net->bad_verdict : WHYSEQ_PASS,
                       (float)(1 / (1 + exp(net->threshold - logit))), .rule = NO_RULE};
}

/* The training of one network for each fold. */
typedef struct {
    Course course;
    Net *net;
    float *logits;
    whyseq_error *failures[EXAMPLE_FOLDS];
} Folds;

static void train_fold(void *context, size_t fold, [[maybe_unused]] int worker)
{
    Folds *folds = context;
    descend(&folds->course, fold, parameters_of(folds->net, fold), folds->logits,
            &folds->failures[fold]);
}

static bool train_networks(Net *net, const Course *course, const Training *training,
                           whyseq_error **error)
{
    const Examples *examples = course->examples;
    g_autofree float *logits = g_new(float, examples->count);
    for (size_t index = 0; index < examples->count; index++)
        logits[index] = NAN;
    Folds folds = {*course, net, logits};
    parallel_for(training->job->threads, net->network_count, train_fold, &folds);
    bool succeeded = gather_errors(error, folds.failures, net->network_count);
    for (size_t run = 0; training->held_out && run < training->runs->count; run++) {
        float logit = logits[examples->example_of_run[run]];
        if (!isnan(logit))
            training->held_out[run] = judgement_of(net, logit);
    }
    return succeeded;
}

static bool fit(Net *net, Options options, const Examples *examples, const Training *training,
                whyseq_error **error)
{
    if (!architecture_parse(options.layers, examples->map->width, &net->architecture, error))
        return false;
    if (options.balance)
        options.schedule.bad_weight *= examples_balance(examples);
    if (examples->count < FEWEST_TO_VALIDATE)
        options.schedule.patience = 0;
    net->layers = g_strdup(options.layers);
    net->bad_verdict = examples->bad_verdict;
    net->threshold = log(options.schedule.bad_weight);
    net->network_count =
        options.schedule.patience ? MIN(options.networks, examples_validation_folds(examples)) : 1;
    net->parameters = allocate_large(net->network_count * net->architecture.parameter_count,
                                     sizeof(float), "the network", error);
    Course course = {examples, &net->architecture, options.schedule, training->job};
    return net->parameters && train_networks(net, &course, training, error);
}

static Model *train(const Training *training, whyseq_error **error)
{
    Options options = {};
    if (!training_options(training, &net_learner, &options, error))
        return nullptr;
    ExampleOptions wanted = {options.scale, options.columns};
    g_autoptr(Examples) examples =
        examples_new(training->runs, training->settings, &wanted, training->job, error);
    Net *net = net_new(training->runs->alphabet);
    g_autoptr(Model) model = &net->model;
    if (!examples || !fit(net, options, examples, training, error))
        return nullptr;
    net->map = g_steal_pointer(&examples->map);
    return g_steal_pointer(&model);
}

static void predict(const Model *model, const Run *runs, size_t count, Judgement *judgements)
{
    const Net *net = (const Net *)model;
    g_autoptr(Profile) profile = feature_map_profile(net->map);
    g_autoptr(Pass) pass = pass_new(&net->architecture, MIN(BATCH, count));
    g_autofree float *vectors = g_new(float, MIN(BATCH, count) * net->map->width);
    for (size_t start = 0; start < count; start += BATCH) {
        size_t rows = MIN(BATCH, count - start);
        float sums[BATCH] = {};
        feature_map_apply(net->map, profile, runs + start, rows, vectors);
        for (size_t network = 0; network < net->network_count; network++) {
            pass_forward(pass, parameters_of(net, network), vectors, rows);
            for (size_t row = 0; row < rows; row++)
                sums[row] += pass_logit(pass, row);
        }
        for (size_t row = 0; row < rows; row++)
            judgements[start + row] = judgement_of(net, sums[row] / (float)net->network_count);
    }
}

static json_t *save(const Model *model)
{
    const Net *net = (const Net *)model;
    size_t count = net->network_count * net->architecture.parameter_count;
    return json_pack("{so ss si sf sb so}", "features", feature_map_save(net->map), "layers",
                     net->layers, "networks", (int)net->network_count, "threshold", net->threshold,
                     "blocked", net->bad_verdict == WHYSEQ_BLOCKED, "parameters",
                     json_from_floats(net->parameters, count));
}

static bool load_networks(const json_t *json, Net *net, whyseq_error **error)
{
    const json_t *blocked = json_object_get(json, "blocked");
    int64_t count;
    net->layers = g_strdup(json_string_value(json_object_get(json, "layers")));
    if (!net->layers ||
        !architecture_parse(net->layers, net->map->width, &net->architecture, nullptr))
        return fail_field(error, "layers");
    if (!json_is_boolean(blocked))
        return fail_field(error, "blocked");
    if (!field_integer(json, "networks", 1, EXAMPLE_FOLDS, &count, error) ||
        !field_real(json, "threshold", &net->threshold, error))
        return false;
    net->bad_verdict = json_is_true(blocked) ? WHYSEQ_BLOCKED : WHYSEQ_FAIL;
    net->network_count = count;
    net->parameters =
        field_floats(json, "parameters", count * net->architecture.parameter_count, error);
    return net->parameters;
}

static Model *load(const json_t *json, const Loading *loading, whyseq_error **error)
{
    Net *net = net_new(loading->alphabet);
    g_autoptr(Model) model = &net->model;
    net->map = feature_map_load(json_object_get(json, "features"), alphabet_size(loading->alphabet),
                                error);
    return net->map && load_networks(json, net, error) ? g_steal_pointer(&model) : nullptr;
}

static void explain(const Model *model, Explanation *explanation)
{
    const Net *net = (const Net *)model;
    g_autofree char *names = feature_set_names(&net->map->set);
    explanation_add_note(
        explanation, "%zu multilayer perceptron%s with hidden layers of %s, on %zu columns of %s",
        net->network_count, plural(net->network_count), net->layers, net->map->count, names);
}

const Learner net_learner = {
    .name = "net",
    .summary = "A multilayer perceptron on feature vectors",
    .options = options_table,
    .train = train,
    .free = free_net,
    .save = save,
    .load = load,
    .predict = predict,
    .explain = explain,
};
