#include "eval/plan.h"

#include <math.h>

#include "base/random.h"
#include "runs/split.h"

#define FIELD(name) offsetof(PlanOptions, name)

const whyseq_option plan_options[] = {
    {"folds", WHYSEQ_OPTION_INTEGER, "N", "5", "Folds of cross-validation", FIELD(folds), 2, 100},
    {"shares", WHYSEQ_OPTION_TEXT, "LIST", nullptr,
     "A learning curve by percent of the runs, such as 10,20,30; with --transfer, one percent",
     FIELD(shares)},
    {"counts", WHYSEQ_OPTION_TEXT, "LIST", nullptr,
     "A learning curve by number of runs, such as 200,400", FIELD(counts)},
    {"test-count", WHYSEQ_OPTION_INTEGER, "N", "0",
     "Test a curve on N of the remaining runs; 0 is all", FIELD(test_count), 0, 1e12},
    {"repeats", WHYSEQ_OPTION_INTEGER, "N", "1", "Repeat with other splits and seeds",
     FIELD(repeats), 1, 1000},
    {"shuffle", WHYSEQ_OPTION_FLAG, nullptr, "true",
     "Train on the first runs of each verdict, as the GUI paper does", FIELD(shuffle)},
    {"transfer", WHYSEQ_OPTION_CHOICE, "none|files|lengths", "none",
     "Train on each file or run length and test on each", FIELD(transfer)},
    {},
};

enum {
    MOST_GROUPS = 32,
    DEFAULT_TRANSFER_PERCENT = 50
};

typedef struct {
    Plan *plan;
    const PlanOptions *options;
    uint64_t seed;
} Planner;

/* The runs of one file or length. */
typedef struct {
    char *name;
    uint32_t length;
    Dataset *runs;
} Group;

static void clear_group(void *group)
{
    g_free(((Group *)group)->name);
}

static void clear_setup(void *data)
{
    Setup *setup = data;
    g_free(setup->train);
    g_free(setup->test);
}

static void clear_trial(void *trial)
{
    g_array_unref(((Trial *)trial)->exams);
}

static GArray *array_of(size_t item_size, GDestroyNotify clear)
{
    GArray *array = g_array_new(false, false, (unsigned)item_size);
    g_array_set_clear_func(array, clear);
    return array;
}

void plan_free(Plan *plan)
{
    g_array_unref(plan->setups);
    g_array_unref(plan->trials);
    g_ptr_array_unref(plan->datasets);
    g_free(plan);
}

static Dataset *keep(Plan *plan, Dataset *view)
{
    g_ptr_array_add(plan->datasets, view);
    return view;
}

static void add_trial(Plan *plan, const Dataset *train, unsigned repeat)
{
    Trial trial = {train, repeat, array_of(sizeof(Exam), nullptr)};
    g_array_append_val(plan->trials, trial);
}

/* Adds an exam to the last trial. */
static void add_exam(Plan *plan, const Dataset *runs, const char *train, const char *test)
{
    Exam exam = {runs};
    for (; exam.setup < plan->setups->len; exam.setup++) {
        const Setup *setup = &g_array_index(plan->setups, Setup, exam.setup);
        if (g_str_equal(setup->train, train) && g_str_equal(setup->test, test))
            break;
    }
    if (exam.setup == plan->setups->len)
        g_array_append_vals(plan->setups, &(Setup){g_strdup(train), g_strdup(test)}, 1);
    g_array_append_val(g_array_index(plan->trials, Trial, plan->trials->len - 1).exams, exam);
}

static int compare_lengths(const void *left, const void *right)
{
    return (int)((const Group *)left)->length - (int)((const Group *)right)->length;
}

/* The labelled runs, in their order; as one group for TRANSFER_NONE. */
static GArray *group_runs(Plan *plan, const Dataset *runs, Transfer by, whyseq_error **error)
{
    g_autoptr(GArray) groups = array_of(sizeof(Group), clear_group);
    for (const Run *run = runs->runs; run < runs->runs + runs->count; run++) {
        if (run->verdict == WHYSEQ_UNKNOWN)
            continue;
        const char *file = run->file ? run->file : "runs";
        uint32_t length = by == TRANSFER_LENGTHS ? run->length : 0;
        Group *group = (Group *)groups->data;
        size_t index = 0;
        while (index < groups->len &&
               (group[index].length != length ||
                (by == TRANSFER_FILES && strcmp(group[index].name, file) != 0)))
            index++;
        if (index == MOST_GROUPS) {
            fail(error, WHYSEQ_ERROR_LIMIT,
                 "there are over %d files or lengths to compare; use fewer", MOST_GROUPS);
            return nullptr;
        }
        if (index == groups->len) {
            char *name =
                by == TRANSFER_LENGTHS ? g_strdup_printf("length %u", length) : g_strdup(file);
            g_array_append_vals(groups, &(Group){name, length, keep(plan, dataset_view(runs))}, 1);
        }
        dataset_borrow(g_array_index(groups, Group, index).runs, run);
    }
    g_array_sort(groups, compare_lengths);
    if (groups->len == 0)
        fail(error, WHYSEQ_ERROR_INPUT, "the test runs have no labels, so nothing can be measured");
    return groups->len ? g_steal_pointer(&groups) : nullptr;
}

typedef struct {
    Dataset *train, *rest;
} Partition;

/* The runs in the order in which they are drawn for training. */
static const Dataset *drawing_order(const Planner *planner, const Dataset *runs, unsigned repeat,
                                    whyseq_error **error)
{
    if (!planner->options->shuffle)
        return runs;
    Dataset *order = keep(planner->plan, dataset_canonical(runs, error));
    Random random = random_new(planner->seed, repeat);
    if (order)
        random_shuffle(&random, order->runs, order->count, sizeof(Run));
    return order;
}

/* Trains on `wanted` runs, with each verdict in proportion and at least one run of each. */
static bool partition(const Planner *planner, const Dataset *runs, double wanted, unsigned repeat,
                      Partition *parts, whyseq_error **error)
{
    runs = drawing_order(planner, runs, repeat, error);
    if (!runs)
        return false;
    size_t quotas[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(runs, quotas);
    for (size_t verdict = 0; verdict < WHYSEQ_VERDICT_COUNT; verdict++)
        quotas[verdict] =
            MAX(1, (size_t)lround((double)quotas[verdict] * wanted / (double)runs->count));
    *parts = (Partition){keep(planner->plan, dataset_view(runs)),
                         keep(planner->plan, dataset_view(runs))};
    size_t most_tested =
        planner->options->test_count ? (size_t)planner->options->test_count : SIZE_MAX;
    g_autofree bool *trains = g_new(bool, runs->count);
    for (size_t index = 0; index < runs->count; index++) {
        trains[index] = quotas[runs->runs[index].verdict] > 0;
        quotas[runs->runs[index].verdict] -= trains[index];
        if (trains[index])
            dataset_borrow(parts->train, &runs->runs[index]);
    }
    /* From the end, so that every point of a curve is tested on the same runs. */
    for (size_t index = runs->count; index-- > 0 && parts->rest->count < most_tested;)
        if (!trains[index])
            dataset_borrow(parts->rest, &runs->runs[index]);
    return true;
}

static void add_test_files(Plan *plan, const GArray *tests, const char *train)
{
    for (size_t index = 0; index < tests->len; index++) {
        const Group *group = &g_array_index(tests, Group, index);
        add_exam(plan, group->runs, train, group->name);
    }
}

static bool parse_size(const char *text, bool is_share, size_t run_count, double *wanted,
                       whyseq_error **error)
{
    char *end = nullptr;
    double number = g_ascii_strtod(text, &end);
    end += is_share && *end == '%';
    *wanted = is_share ? number / 100 * (double)run_count : number;
    if (!*end && number >= 1 && *wanted <= (double)run_count)
        return true;
    return fail(error, WHYSEQ_ERROR_USAGE, "%s must be numbers from 1 to %zu, not '%s'",
                is_share ? "shares" : "counts", is_share ? 100 : run_count, text);
}

static bool plan_curve(const Planner *planner, const Dataset *runs, const GArray *tests,
                       whyseq_error **error)
{
    const PlanOptions *options = planner->options;
    bool by_share = options->shares != nullptr;
    g_auto(GStrv) sizes = g_strsplit(by_share ? options->shares : options->counts, ",", -1);
    if (!sizes[0])
        return fail(error, WHYSEQ_ERROR_USAGE, "%s is empty; give numbers such as 10,20,30",
                    by_share ? "shares" : "counts");
    planner->plan->kind = EVALUATION_CURVE;
    for (char **size = sizes; *size; size++) {
        double wanted;
        if (!parse_size(g_strstrip(*size), by_share, runs->count, &wanted, error))
            return false;
        g_autofree char *name =
            g_strconcat(*size, by_share && !g_str_has_suffix(*size, "%") ? "%" : "", nullptr);
        for (unsigned repeat = 0; repeat < options->repeats; repeat++) {
            Partition parts;
            if (!partition(planner, runs, wanted, repeat, &parts, error))
                return false;
            if (!tests && parts.rest->count == 0)
                return fail(error, WHYSEQ_ERROR_INPUT, "training on %s leaves no run to test",
                            name);
            add_trial(planner->plan, parts.train, repeat);
            if (tests)
                add_test_files(planner->plan, tests, name);
            else
                add_exam(planner->plan, parts.rest, name, "held out");
        }
    }
    return true;
}

static bool plan_transfer(const Planner *planner, const GArray *groups, whyseq_error **error)
{
    const PlanOptions *options = planner->options;
    const Group *group = (const Group *)groups->data;
    double percent = DEFAULT_TRANSFER_PERCENT;
    if (options->shares && !parse_size(options->shares, true, 100, &percent, error))
        return false;
    planner->plan->kind = EVALUATION_MATRIX;
    for (unsigned repeat = 0; repeat < options->repeats; repeat++) {
        Partition parts[MOST_GROUPS];
        size_t tested = 0;
        for (size_t index = 0; index < groups->len; index++) {
            double wanted = percent / 100 * (double)group[index].runs->count;
            if (!partition(planner, group[index].runs, wanted, repeat, &parts[index], error))
                return false;
            tested += parts[index].rest->count;
        }
        if (tested == 0)
            return fail(error, WHYSEQ_ERROR_INPUT,
                        "training on %.0f%% of each file or length leaves no run to test", percent);
        for (size_t from = 0; from < groups->len; from++) {
            add_trial(planner->plan, parts[from].train, repeat);
            for (size_t to = 0; to < groups->len; to++)
                add_exam(planner->plan, parts[to].rest, group[from].name, group[to].name);
        }
    }
    return true;
}

static bool plan_folds(const Planner *planner, const Dataset *runs, whyseq_error **error)
{
    Plan *plan = planner->plan;
    const Dataset *canonical = keep(plan, dataset_canonical(runs, error));
    if (!canonical)
        return false;
    if (dataset_group_end(canonical, 0) == canonical->count)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "every run has the same events, so none can be held out; add other runs");
    unsigned fold_count = (unsigned)planner->options->folds;
    g_autofree char *name = g_strdup_printf("%u folds", fold_count);
    for (unsigned repeat = 0; repeat < planner->options->repeats; repeat++) {
        g_autofree uint8_t *folds = split_into_folds(canonical, fold_count, planner->seed + repeat);
        for (unsigned fold = 0; fold < fold_count; fold++) {
            const Dataset *inside = keep(plan, split_inside(canonical, folds, fold));
            if (inside->count == 0)
                continue;
            add_trial(plan, keep(plan, split_outside(canonical, folds, fold)), repeat);
            add_exam(plan, inside, name, "held out");
        }
    }
    return true;
}

static bool check_options(const PlanOptions *options, bool has_test, whyseq_error **error)
{
    bool is_curve = options->shares || options->counts;
    if (options->shares && options->counts)
        return fail(error, WHYSEQ_ERROR_USAGE, "give --shares or --counts, not both");
    if (options->transfer && (has_test || options->counts))
        return fail(error, WHYSEQ_ERROR_USAGE, "--transfer takes neither --test nor --counts");
    if (!is_curve && !options->transfer && (!options->shuffle || options->test_count))
        return fail(error, WHYSEQ_ERROR_USAGE,
                    "--no-shuffle and --test-count go with --shares, --counts or --transfer");
    return true;
}

static bool fill_plan(const Planner *planner, const GArray *groups, const GArray *tests,
                      whyseq_error **error)
{
    const PlanOptions *options = planner->options;
    const Dataset *runs = g_array_index(groups, Group, 0).runs;
    if (options->transfer)
        return plan_transfer(planner, groups, error);
    if (options->shares || options->counts)
        return plan_curve(planner, runs, tests, error);
    if (!tests)
        return plan_folds(planner, runs, error);
    for (unsigned repeat = 0; repeat < options->repeats; repeat++) {
        add_trial(planner->plan, runs, repeat);
        add_test_files(planner->plan, tests, "all");
    }
    return true;
}

Plan *plan_new(const Dataset *runs, const Dataset *test, const PlanOptions *options, uint64_t seed,
               whyseq_error **error)
{
    if (!check_options(options, test != nullptr, error))
        return nullptr;
    g_autoptr(Plan) plan = g_new(Plan, 1);
    *plan = (Plan){EVALUATION_COMPARISON, array_of(sizeof(Setup), clear_setup),
                   array_of(sizeof(Trial), clear_trial),
                   g_ptr_array_new_with_free_func((GDestroyNotify)whyseq_runs_free)};
    g_autoptr(GArray) groups = group_runs(plan, runs, options->transfer, error);
    g_autoptr(GArray) tests = test ? group_runs(plan, test, TRANSFER_FILES, error) : nullptr;
    if (!groups || (test && !tests) ||
        !fill_plan(&(Planner){plan, options, seed}, groups, tests, error))
        return nullptr;
    return g_steal_pointer(&plan);
}
