#include "suite/generate.h"

#include "base/table.h"
#include "suite/credit.h"
#include "suite/events.h"
#include "suite/fill.h"
#include "suite/repair.h"

enum {
    USUAL_LENGTH = 10,
    MOST_LENGTH = 1000000,
    MOST_REPAIR_LENGTH = 10000,
    DEAD_ENDS_SHOWN = 8,
};

typedef struct {
    const char *cover;
    int64_t length;
    const char *events;
    double risk;
} GenerateOptions;

const whyseq_option generate_options[] = {
    {"cover", WHYSEQ_OPTION_TEXT, "C", nullptr,
     "events, edges, adjacent:T, order:T, array:T or random:N; otherwise edges of a graph, the "
     "events of a repair, or adjacent:2",
     offsetof(GenerateOptions, cover)},
    {"length", WHYSEQ_OPTION_INTEGER, "K", nullptr,
     "Longest test, exact for array and random; otherwise 10, or what a graph or repair needs",
     offsetof(GenerateOptions, length), 1, MOST_LENGTH},
    EVENTS_OPTION(GenerateOptions),
    {"risk", WHYSEQ_OPTION_REAL, "P", "1",
     "Also avoid steps whose predicted chance of being blocked is above P",
     offsetof(GenerateOptions, risk), 0, 1},
    {},
};

static bool is_exact(Criterion criterion)
{
    return criterion.kind == COVER_ARRAY || criterion.kind == COVER_RANDOM;
}

static const char *find_conflict(const whyseq_suite_sources *sources,
                                 const GenerateOptions *options, Criterion criterion)
{
    if (criterion.kind == COVER_EDGES && !sources->graph)
        return "--cover edges needs --graph; with no graph, adjacent:2 covers every pair";
    if (sources->graph && options->events)
        return EVENTS_TWICE;
    if (sources->repair && !sources->model && !sources->graph)
        return "--repair needs --model or --graph, to tell which tests are blocked";
    if (sources->repair && sources->extend)
        return "give --extend or --repair, not both";
    if (criterion.kind == COVER_RANDOM && (sources->repair || sources->extend))
        return "random tests have no targets to extend or keep; choose another --cover";
    return nullptr;
}

static uint32_t longest_run(const Dataset *runs)
{
    uint32_t longest = 1;
    for (size_t index = 0; index < runs->count; index++)
        longest = MAX(longest, runs->runs[index].length);
    return longest;
}

static uint32_t choose_length(const Graph *graph, const Dataset *repair, Criterion criterion)
{
    if (is_exact(criterion))
        return repair ? longest_run(repair) : USUAL_LENGTH;
    g_autofree uint32_t *depths = graph_depths(graph);
    uint32_t deepest = 0;
    for (uint32_t vertex = 0; vertex < graph->vertices->len; vertex++)
        if (depths[vertex] != NO_INDEX)
            deepest = MAX(deepest, depths[vertex]);
    /* Twice the way to the furthest vertex leaves room to cover something on arrival. */
    uint32_t length = MAX(USUAL_LENGTH, 2 * deepest + criterion.strength);
    return repair ? length + 2 * longest_run(repair) : length;
}

static void note_dead_ends(const Graph *graph, const Job *job)
{
    g_autoptr(GString) names = g_string_new(nullptr);
    size_t count = 0;
    for (uint32_t vertex = 0; vertex < graph->vertices->len; vertex++) {
        ArcRange arcs = graph_arcs_from(graph, vertex);
        bool entered = graph->first_incoming[vertex] < graph->first_incoming[vertex + 1];
        if (arcs.first == arcs.end && (entered || vertex == graph->start) &&
            ++count <= DEAD_ENDS_SHOWN)
            g_string_append_printf(names, "%s%s", count > 1 ? ", " : "",
                                   (const char *)graph->vertices->pdata[vertex]);
    }
    if (count)
        job_note(job, "the graph has %zu dead end%s, where a test must stop: %s%s", count,
                 plural(count), names->str, count > DEAD_ENDS_SHOWN ? ", ..." : "");
}

static void note_idle_runs(const Dataset *runs, const Job *job)
{
    size_t idle = 0;
    for (size_t index = 0; index < runs->count; index++) {
        const Run *run = &runs->runs[index];
        idle += run->verdict == WHYSEQ_UNKNOWN || (run->verdict == WHYSEQ_BLOCKED && !run->mark);
    }
    if (idle)
        job_note(job,
                 "%zu of the runs to extend count for nothing: they have no verdict, or are "
                 "blocked at no marked step",
                 idle);
}

typedef struct {
    const Generation *generation;
    const Dataset *tests;
    const Event *events; /* The graph's, for each of the tests'. */
    Repair *repairs;
} Workshop;

static void repair_one(void *context, size_t index, [[maybe_unused]] int worker)
{
    const Workshop *workshop = context;
    const Generation *generation = workshop->generation;
    const Run *test = &workshop->tests->runs[index];
    g_autofree Event *events = g_new(Event, test->length);
    for (uint32_t step = 0; step < test->length; step++)
        events[step] = workshop->events[test->events[step]];
    if (!job_should_stop(generation->job))
        workshop->repairs[index] =
            repair_test(generation->world, events, test->length, generation->risk);
}

static bool add_repaired(const Generation *generation, const Dataset *tests, whyseq_error **error)
{
    Suite *suite = generation->suite;
    g_autofree Event *events = alphabet_map(tests->alphabet, suite->graph->alphabet);
    g_autofree Repair *repairs = g_new0(Repair, tests->count);
    parallel_for(generation->job->threads, tests->count, repair_one,
                 &(Workshop){generation, tests, events, repairs});
    bool added = true;
    size_t missed = 0;
    for (size_t index = 0; index < tests->count; index++) {
        g_autoptr(GArray) path = repairs[index].path;
        suite->coverage.dropped += !path;
        suite->coverage.repaired += repairs[index].edits > 0;
        suite->coverage.edits += repairs[index].edits;
        if (!path || !added)
            continue;
        missed += !repairs[index].edits && tests->runs[index].verdict == WHYSEQ_BLOCKED;
        suite->coverage.covered += credit_path(generation->cover, path);
        added = suite_add_test(suite, path, tests->runs[index].id, error);
    }
    if (missed)
        job_note(generation->job,
                 "%zu tests were recorded as blocked but are predicted to run, and were left as "
                 "they were; learn from them first",
                 missed);
    return added;
}

static bool cover_targets(const Generation *generation, const whyseq_suite_sources *sources,
                          whyseq_error **error)
{
    whyseq_coverage *coverage = &generation->suite->coverage;
    Cover *cover = generation->cover;
    if (sources->repair)
        open_planned(cover, sources->repair);
    else
        cover_open_all(cover);
    coverage->targets = cover_open_count(cover);
    if (!coverage->targets)
        job_note(generation->job, "%s has no targets here", generation->suite->criterion);
    if (sources->extend) {
        note_idle_runs(sources->extend, generation->job);
        credit_executed(cover, sources->extend);
        coverage->covered_before = coverage->targets - cover_open_count(cover);
    }
    if ((sources->repair && !add_repaired(generation, sources->repair, error)) ||
        !fill_cover(generation, error))
        return false;
    coverage->gaps = generation->suite->gaps->len;
    return true;
}

static bool attach_graph(Suite *suite, const whyseq_suite_sources *sources,
                         const GenerateOptions *options, whyseq_error **error)
{
    const Alphabet *alphabets[] = {sources->model ? sources->model->alphabet : nullptr,
                                   sources->repair ? sources->repair->alphabet : nullptr,
                                   sources->extend && !sources->model ? sources->extend->alphabet
                                                                      : nullptr};
    if (!sources->graph)
        suite->own_graph =
            graph_of_events(options->events, alphabets, G_N_ELEMENTS(alphabets), error);
    suite->graph = sources->graph ? sources->graph : suite->own_graph;
    if (suite->graph)
        suite->tests = dataset_new(suite->graph->alphabet);
    return suite->graph;
}

/* Checks the request, and gives the suite its criterion, graph and length. */
static bool prepare(Suite *suite, const whyseq_suite_sources *sources,
                    const GenerateOptions *options, Criterion *criterion, whyseq_error **error)
{
    const char *usual = sources->repair ? "events" : sources->graph ? "edges" : "adjacent:2";
    suite->criterion = g_strdup(options->cover ? options->cover : usual);
    suite->is_repair = sources->repair;
    if (!criterion_parse(suite->criterion, criterion, error))
        return false;
    const char *conflict = find_conflict(sources, options, *criterion);
    if (conflict)
        return fail(error, WHYSEQ_ERROR_USAGE, "%s", conflict);
    if (sources->repair && longest_run(sources->repair) > MOST_REPAIR_LENGTH)
        return fail(error, WHYSEQ_ERROR_LIMIT,
                    "a test to repair may have at most %d steps; split the longer ones",
                    MOST_REPAIR_LENGTH);
    if (!attach_graph(suite, sources, options, error))
        return false;
    suite->length = options->length ? options->length
                                    : choose_length(suite->graph, sources->repair, *criterion);
    return suite->length >= criterion->strength ||
           fail(error, WHYSEQ_ERROR_USAGE, "--cover %s needs a --length of at least %u",
                suite->criterion, criterion->strength);
}

Suite *generate_suite(const whyseq_suite_sources *sources, const whyseq_settings *settings,
                      const Job *job, whyseq_error **error)
{
    GenerateOptions options = {};
    Criterion criterion;
    g_autoptr(Suite) suite = suite_new();
    if (!whyseq_settings_read(settings, generate_options, &options, error) ||
        !prepare(suite, sources, &options, &criterion, error))
        return nullptr;
    g_autoptr(Cover) cover = cover_new(suite->graph, criterion, suite->length, error);
    if (!cover)
        return nullptr;
    note_dead_ends(suite->graph, job);
    g_autoptr(World) world =
        world_new(suite->graph, sources->model, suite->length, is_exact(criterion));
    Generation generation = {
        .suite = suite, .world = world, .cover = cover, .risk = (float)options.risk, .job = job};
    if (criterion.kind == COVER_RANDOM ? !fill_random(&generation, criterion.test_count, error)
                                       : !cover_targets(&generation, sources, error))
        return nullptr;
    if (job_was_stopped(job))
        job_note(job, "stopped early; the suite holds the tests made so far");
    return g_steal_pointer(&suite);
}
