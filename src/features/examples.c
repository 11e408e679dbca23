#include "features/examples.h"

#include "features/selection.h"
#include "runs/split.h"

enum {
    PLENTY = 5000, /* Examples, above which one fold validates well enough. */
    BLOCK = 64,    /* Runs that a thread extracts at a time. */
};

static uint32_t add_example(Examples *examples, Run run, uint8_t fold)
{
    examples->runs[examples->count] = run;
    examples->folds[examples->count] = fold;
    return examples->count++;
}

/* With no passing run, the steps before each mark serve as the other class. Each is set against the
 * same steps and the marked one, or length alone would tell the classes apart. */
static void add_prefixes(Examples *examples)
{
    for (size_t index = 0, count = examples->count; index < count; index++) {
        Run run = examples->runs[index];
        if (!run.mark)
            continue;
        Run before = {run.events, run.mark - 1, .verdict = WHYSEQ_PASS};
        Run through = {run.events, run.mark, .verdict = run.verdict};
        uint8_t fold = examples->folds[index];
        examples->weights[add_example(examples, before, fold)] = examples->weights[index];
        examples->weights[add_example(examples, through, fold)] = examples->weights[index];
    }
}

static void merge_runs(Examples *examples, const Dataset *runs, uint64_t seed)
{
    size_t verdicts[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(runs, verdicts);
    size_t room = verdicts[WHYSEQ_PASS] ? runs->count : 3 * runs->count;
    examples->runs = g_new(Run, room);
    examples->weights = g_new0(float, room);
    examples->folds = g_new(uint8_t, room);
    examples->example_of_run = g_new(uint32_t, runs->count);

    g_autofree uint8_t *folds = split_into_folds(runs, EXAMPLE_FOLDS, seed);
    uint32_t twins[2] = {}; /* The passing and the bad example with the current events. */
    for (size_t index = 0; index < runs->count; index++) {
        const Run *run = &runs->runs[index];
        if (index == 0 || !run_same_events(run, run - 1))
            twins[0] = twins[1] = UINT32_MAX;
        uint32_t *twin = &twins[run->verdict != WHYSEQ_PASS];
        if (*twin == UINT32_MAX)
            *twin = add_example(examples, *run, folds[index]);
        examples->weights[*twin]++;
        examples->example_of_run[index] = *twin;
    }
    if (!verdicts[WHYSEQ_PASS])
        add_prefixes(examples);
}

static void extract_block(void *context, size_t block, [[maybe_unused]] int worker)
{
    Examples *examples = context;
    size_t start = block * BLOCK;
    g_autoptr(Profile) profile = feature_map_profile(examples->map);
    feature_map_apply(examples->map, profile, examples->runs + start,
                      MIN(BLOCK, examples->count - start),
                      examples->vectors + start * examples->map->width);
}

Examples *examples_new(const Dataset *runs, const whyseq_settings *settings,
                       const ExampleOptions *options, const Job *job, whyseq_error **error)
{
    FeatureSet set;
    if (!feature_set_read(settings, &set, error))
        return nullptr;
    g_autoptr(Examples) examples = g_new0(Examples, 1);
    examples->bad_verdict = dataset_bad_verdict(runs);
    merge_runs(examples, runs, job->seed);

    size_t affordable = MAX(LANES, MOST_CELLS / MAX(examples->count, 1));
    Selection selection = select_columns(examples, &set, alphabet_size(runs->alphabet),
                                         MIN(options->most_columns, affordable), job);
    g_autofree float *copies = selection.copies;
    examples->map = selection.map;
    examples->varying_columns = selection.varying_columns;
    examples->unseen_folds = selection.used_labels ? 1 : EXAMPLE_FOLDS;

    examples->vectors = allocate_large(MAX(examples->count, 1) * examples->map->width,
                                       sizeof(float), "the feature vectors", error);
    if (!examples->vectors)
        return nullptr;
    parallel_for(job->threads, (examples->count + BLOCK - 1) / BLOCK, extract_block, examples);
    feature_map_fit_scale(examples->map, options->scale, options->keep_distances ? copies : nullptr,
                          examples->vectors, examples->weights, examples->count);
    return g_steal_pointer(&examples);
}

void examples_free(Examples *examples)
{
    if (!examples)
        return;
    g_free(examples->runs);
    g_free(examples->weights);
    g_free(examples->folds);
    g_free(examples->example_of_run);
    feature_map_free(examples->map);
    g_free(examples->vectors);
    g_free(examples);
}

double examples_balance(const Examples *examples)
{
    double totals[2] = {};
    for (size_t index = 0; index < examples->count; index++)
        totals[example_is_bad(examples, index)] += examples->weights[index];
    return totals[0] > 0 && totals[1] > 0 ? totals[0] / totals[1] : 1;
}

unsigned examples_validation_folds(const Examples *examples)
{
    return examples->count > PLENTY ? 1 : examples->unseen_folds;
}
