#include "suite/explore.h"

#include "base/append.h"
#include "base/random.h"
#include "model/spec.h"
#include "runs/spelling.h"
#include "suite/events.h"
#include "suite/planner.h"
#include "suite/runner.h"

/* Beside rules on the panel, unless the user names another. */
#define PANEL_LEARNER "recurrent"

enum {
    SMALLEST_BATCH = 20,
    GROWTH_DIVISOR = 8, /* It relearns when the runs have grown by this share. */
    RUNS_PER_REPEAT = 100,
    CONTRADICTIONS_SHOWN = 10,
};

typedef struct {
    int64_t budget;
    int64_t length;
    const char *events;
    RunnerOptions running;
} ExploreOptions;

const whyseq_option explore_options[] = {
    {"budget", WHYSEQ_OPTION_INTEGER, "N", "1000",
     "Runs in all, those already in the output file included", offsetof(ExploreOptions, budget), 1,
     1e9},
    {"length", WHYSEQ_OPTION_INTEGER, "K", "20", "Longest run; L* is not bound by it",
     offsetof(ExploreOptions, length), 1, 10000},
    EVENTS_OPTION(ExploreOptions),
    JOBS_OPTION(ExploreOptions),
    TIMEOUT_OPTION(ExploreOptions),
    {},
};

typedef struct {
    Oracle oracle;
    const Expedition *expedition;
    ExploreOptions options;
    const Graph *graph;
    Graph *own_graph;
    Dataset *runs; /* Their alphabet starts with the graph's. */
    Logbook *logbook;
    Appender *appender;
    Runner *runner;
    whyseq_explore_report *report;
} Explorer;

static void explorer_clear(Explorer *explorer)
{
    runner_free(explorer->runner);
    appender_free(explorer->appender);
    logbook_free(explorer->logbook);
    whyseq_runs_free(explorer->runs);
    graph_free(explorer->own_graph);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Explorer, explorer_clear)

static size_t budget_left(const Explorer *explorer)
{
    size_t spent = explorer->report->resumed + explorer->report->executed;
    return (size_t)explorer->options.budget - MIN(spent, (size_t)explorer->options.budget);
}

static bool record_result(void *context, const Run *run, whyseq_error **error)
{
    Explorer *explorer = context;
    const Job *job = explorer->expedition->job;
    g_autoptr(GString) line = g_string_new(nullptr);
    run_append_line(line, run, explorer->graph->alphabet);
    if (explorer->appender && !appender_add(explorer->appender, line->str, line->len, error))
        return false;
    explorer->report->executed++;
    explorer->report->verdicts[run->verdict]++;
    if (!logbook_add(explorer->logbook, run) &&
        ++explorer->report->contradictions <= CONTRADICTIONS_SHOWN)
        job_note(job,
                 "the runner answered the same steps two ways; both are kept, but check that it "
                 "resets the system between runs. Its latest answer: %s",
                 g_strchomp(line->str));
    job_progress(job, "exploring",
                 1 - (double)budget_left(explorer) / (double)explorer->options.budget);
    return true;
}

/* The runs are kept in the batch's order, so that what follows does not depend on --jobs. */
static bool execute(Explorer *explorer, Run *runs, size_t count, whyseq_error **error)
{
    if (!runner_execute(explorer->runner, runs, count, record_result, explorer, error))
        return false;
    bool stopped = job_was_stopped(explorer->expedition->job);
    for (size_t index = 0; index < count; index++)
        if ((runs[index].verdict != WHYSEQ_UNKNOWN || !stopped) &&
            !dataset_add(explorer->runs, &runs[index], error))
            return false;
    return true;
}

/* A few runs are executed again, since nothing else is sure to show up a flaky runner. */
static bool add_repeats(const Explorer *explorer, size_t room, Dataset *batch, whyseq_error **error)
{
    const Dataset *runs = explorer->runs;
    size_t executed = explorer->report->executed;
    Random random = random_new(explorer->expedition->job->seed, executed);
    size_t count = executed && room > 1 ? 1 + room / RUNS_PER_REPEAT : 0;
    for (; count; count--) {
        const Run *run = &runs->runs[runs->count - 1 - random_below(&random, executed)];
        if (run->verdict != WHYSEQ_UNKNOWN && !dataset_add(batch, run, error))
            return false;
    }
    return true;
}

static Recipe recipe_for(const Expedition *expedition, const char *usual_learner)
{
    const whyseq_exploration *request = expedition->request;
    return (Recipe){.spec = request->learner ? request->learner : usual_learner,
                    .settings = request->learning,
                    .catalog = expedition->catalog,
                    .job = expedition->job};
}

/* Relearns, then plans and executes one batch. Sets `*exhausted` if it found no new run. */
static bool explore_once(Explorer *explorer, Panel *panel, bool *exhausted, whyseq_error **error)
{
    g_autoptr(Dataset) batch = dataset_new(explorer->graph->alphabet);
    size_t size =
        MIN(MAX(SMALLEST_BATCH, explorer->runs->count / GROWTH_DIVISOR), budget_left(explorer));
    if (!panel_learn(panel, explorer->runs, error) || !add_repeats(explorer, size, batch, error))
        return false;
    size_t repeats = batch->count;
    Planning planning = {.graph = explorer->graph,
                         .length = explorer->options.length,
                         .runs = explorer->runs,
                         .logbook = explorer->logbook,
                         .panel = panel,
                         .job = explorer->expedition->job};
    if (!plan_runs(&planning, size - repeats, batch, error))
        return false;
    *exhausted = batch->count == repeats;
    return execute(explorer, batch->runs, batch->count, error);
}

static bool explore_by_panel(Explorer *explorer, whyseq_model **model, whyseq_error **error)
{
    const Job *job = explorer->expedition->job;
    Recipe recipe = recipe_for(explorer->expedition, PANEL_LEARNER);
    g_autoptr(Panel) panel = panel_new(explorer->graph, explorer->options.length, &recipe);
    bool exhausted = false;
    while (budget_left(explorer) && !exhausted && !job_should_stop(job))
        if (!explore_once(explorer, panel, &exhausted, error))
            return false;
    if (exhausted && !job_was_stopped(job))
        job_note(job, "no run of at most %u steps was found whose outcome is still open",
                 (unsigned)explorer->options.length);
    if (!model)
        return true;
    recipe = recipe_for(explorer->expedition, nullptr);
    *model = trained_learn(explorer->runs, &recipe, error);
    return *model;
}

static bool answer_queries(Oracle *oracle, Query *queries, size_t count, whyseq_error **error)
{
    Explorer *explorer = (Explorer *)oracle;
    count = MIN(count, budget_left(explorer));
    g_autofree Run *runs = g_new(Run, count);
    for (size_t index = 0; index < count; index++)
        runs[index] = (Run){queries[index].events, queries[index].length};
    if (!execute(explorer, runs, count, error))
        return false;
    for (size_t index = 0; index < count; index++) {
        queries[index].verdict = runs[index].verdict;
        queries[index].step = runs[index].verdict == WHYSEQ_BLOCKED ? runs[index].mark : 0;
    }
    return true;
}

static bool is_within(const Run *run, const Alphabet *alphabet)
{
    for (uint32_t step = 0; step < run->length; step++)
        if (run->events[step] >= alphabet_size(alphabet))
            return false;
    return true;
}

static bool teach_pupil(Explorer *explorer, whyseq_model **model, whyseq_error **error)
{
    const Expedition *expedition = explorer->expedition;
    const Alphabet *alphabet = explorer->graph->alphabet;
    g_autoptr(Dataset) known = dataset_new(alphabet);
    for (size_t index = 0; index < explorer->runs->count; index++) {
        const Run *run = &explorer->runs->runs[index];
        if (run->verdict != WHYSEQ_UNKNOWN && is_within(run, alphabet) &&
            !dataset_add(known, run, error))
            return false;
    }
    if (expedition->request->graph)
        job_note(expedition->job, "L* takes the graph's events, but tries them in any order");
    g_autoptr(whyseq_settings) settings = spec_short_settings(
        expedition->request->learner, expedition->request->learning, expedition->catalog, error);
    if (!settings)
        return false;
    explorer->oracle.answer = answer_queries;
    Lesson lesson = {.alphabet = alphabet,
                     .oracle = &explorer->oracle,
                     .known = known,
                     .settings = settings,
                     .job = expedition->job};
    g_autoptr(whyseq_model) learned = expedition->pupil(&lesson, &explorer->report->lesson, error);
    if (!learned)
        return false;
    if (model)
        *model = g_steal_pointer(&learned);
    return true;
}

static bool choose_graph(Explorer *explorer, whyseq_error **error)
{
    const whyseq_exploration *request = explorer->expedition->request;
    const Dataset *resumed = explorer->expedition->resumed;
    if (request->graph && explorer->options.events)
        return fail(error, WHYSEQ_ERROR_USAGE, EVENTS_TWICE);
    const Alphabet *alphabets[] = {request->earlier ? request->earlier->alphabet : nullptr,
                                   resumed ? resumed->alphabet : nullptr};
    if (!request->graph)
        explorer->own_graph =
            graph_of_events(explorer->options.events, alphabets, G_N_ELEMENTS(alphabets), error);
    explorer->graph = request->graph ? request->graph : explorer->own_graph;
    return explorer->graph;
}

/* Before any run is spent. */
static bool check_learner(const Expedition *expedition, whyseq_error **error)
{
    Recipe recipe = recipe_for(expedition, PANEL_LEARNER);
    g_autoptr(whyseq_settings) checked =
        spec_short_settings(recipe.spec, recipe.settings, recipe.catalog, error);
    return checked;
}

static bool set_out(Explorer *explorer, whyseq_error **error)
{
    const Expedition *expedition = explorer->expedition;
    const whyseq_exploration *request = expedition->request;
    if (!whyseq_settings_read(expedition->settings, explore_options, &explorer->options, error) ||
        !choose_graph(explorer, error) || !check_learner(expedition, error))
        return false;
    explorer->runs = dataset_new(explorer->graph->alphabet);
    if ((request->earlier && !dataset_add_all(explorer->runs, request->earlier, error)) ||
        (expedition->resumed && !dataset_add_all(explorer->runs, expedition->resumed, error)))
        return false;
    explorer->report->resumed = expedition->resumed ? expedition->resumed->count : 0;
    explorer->logbook = logbook_new();
    for (size_t index = 0; index < explorer->runs->count; index++)
        logbook_add(explorer->logbook, &explorer->runs->runs[index]);
    explorer->runner = runner_new(&request->runner, explorer->options.running,
                                  explorer->graph->alphabet, expedition->job, error);
    if (explorer->runner && request->path)
        explorer->appender = appender_open(request->path, error);
    return explorer->runner && (explorer->appender || !request->path);
}

Dataset *explore(const Expedition *expedition, whyseq_model **model, whyseq_explore_report *report,
                 whyseq_error **error)
{
    *report = (whyseq_explore_report){};
    g_auto(Explorer) explorer = {.expedition = expedition, .report = report};
    if (!set_out(&explorer, error))
        return nullptr;
    bool explored = expedition->pupil ? teach_pupil(&explorer, model, error)
                                      : explore_by_panel(&explorer, model, error);
    report->mishaps = runner_mishaps(explorer.runner);
    if (explored && job_was_stopped(expedition->job))
        job_note(expedition->job, "stopped early; every result so far is kept");
    return explored ? g_steal_pointer(&explorer.runs) : nullptr;
}
