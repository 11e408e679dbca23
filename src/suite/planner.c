/* Each run starts as a random walk or as part of an earlier run, and is improved by small changes
 * for as long as the appraiser values them. */
#include "suite/planner.h"

#include "base/random.h"
#include "suite/appraiser.h"

enum {
    STARTS = 8,
    PLANNING_WORK = 20000, /* Changes to one run, times the panel's step cost. */
    LEAST_CHANGES = 20,
    MOST_CHANGES = 200,
    RUNS_PER_RESCUE = 5,
    MOST_SWARM_EVENTS = 3,
    MOST_SWARM_STEPS = 4,
    MOST_MISSES = 50, /* Searches in a row that find only known runs. */
};

typedef struct {
    Event *events;
    uint32_t length;
    double value; /* Negative if there is no candidate yet. */
} Candidate;

typedef struct {
    const Planning *planning;
    const Experience *experience;
    Appraiser *appraiser;
    Random random;
    GPtrArray *examples; /* For each kind of example, a GArray of Run. */
    Logbook *planned;
    uint32_t length; /* Of the run in hand. */
    Candidate best, trial;
} Planner;

static void add_example(GPtrArray *kinds, GArray **kind, Run example)
{
    if (!*kind)
        g_ptr_array_add(kinds, *kind = g_array_new(false, false, sizeof(Run)));
    g_array_append_val(*kind, example);
}

/* An example is a bad run, or a run up to a success of an event that has also gone wrong. */
static GPtrArray *collect_examples(const Dataset *runs)
{
    GPtrArray *kinds = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree GArray **bad = g_new0(GArray *, alphabet_size(runs->alphabet));
    g_autofree GArray **good = g_new0(GArray *, alphabet_size(runs->alphabet));
    GArray *unmarked = nullptr;
    for (size_t index = 0; index < runs->count; index++) {
        const Run *run = &runs->runs[index];
        if (run->mark)
            add_example(kinds, &bad[run->events[run->mark - 1]], (Run){run->events, run->mark});
        else if (verdict_is_bad(run->verdict) && run->length)
            add_example(kinds, &unmarked, *run);
    }
    for (size_t index = 0; index < runs->count; index++) {
        const Run *run = &runs->runs[index];
        for (uint32_t step = 1; step <= run_available_length(run); step++)
            if (bad[run->events[step - 1]])
                add_example(kinds, &good[run->events[step - 1]], (Run){run->events, step});
    }
    return kinds;
}

/* Each event and outcome is equally likely, however rare. Null if there is none. */
static const Run *pick_example(Planner *planner)
{
    const GPtrArray *kinds = planner->examples;
    if (!kinds->len)
        return nullptr;
    const GArray *examples = kinds->pdata[random_below(&planner->random, kinds->len)];
    return &g_array_index(examples, Run, random_below(&planner->random, examples->len));
}

static Event pick_any_event(Planner *planner)
{
    return (Event)random_below(&planner->random, alphabet_size(planner->planning->graph->alphabet));
}

/* A cause of one of the trial's steps, an event from an example, or any event. */
static Event pick_event(Planner *planner)
{
    Random *random = &planner->random;
    Event step = planner->trial.events[random_below(random, planner->trial.length)];
    const GArray *causes = experience_causes(planner->experience, step);
    if (causes && random_below(random, 2))
        return g_array_index(causes, Event, random_below(random, causes->len));
    const Run *run = random_below(random, 2) ? pick_example(planner) : nullptr;
    if (!run)
        return pick_any_event(planner);
    bool takes_last = random_below(random, 3) == 0; /* The step that it is an example of. */
    return run->events[takes_last ? run->length - 1 : random_below(random, run->length)];
}

static const Arc *pick_arc(Planner *planner, ArcRange arcs)
{
    return graph_arc(planner->planning->graph,
                     arcs.first + random_below(&planner->random, arcs.end - arcs.first));
}

/* Makes the trial a full-length walk of the graph, keeping each event that can come next. */
static void follow_graph(Planner *planner)
{
    const Graph *graph = planner->planning->graph;
    Candidate *trial = &planner->trial;
    uint32_t vertex = graph->start, position = 0;
    for (; position < planner->length; position++) {
        ArcRange arcs = {};
        if (position < trial->length)
            arcs = graph_arcs_on(graph, vertex, trial->events[position]);
        if (arcs.first == arcs.end)
            arcs = graph_arcs_from(graph, vertex);
        if (arcs.first == arcs.end)
            break;
        const Arc *arc = pick_arc(planner, arcs);
        trial->events[position] = arc->event;
        vertex = arc->to;
    }
    trial->length = position;
}

static void consider_trial(Planner *planner)
{
    follow_graph(planner);
    Candidate trial = planner->trial;
    trial.value = appraiser_value(planner->appraiser, trial.events, trial.length);
    Run run = {trial.events, trial.length};
    if (trial.value < planner->best.value || logbook_recall(planner->planning->logbook, &run) ||
        logbook_recall(planner->planned, &run))
        return;
    planner->trial = planner->best;
    planner->best = trial;
}

static void copy_to_trial(Planner *planner, const Event *events, uint32_t length)
{
    planner->trial.length = MIN(length, planner->length);
    memcpy(planner->trial.events, events, planner->trial.length * sizeof *events);
}

typedef enum {
    CHANGE_REPLACE,       /* A new step takes its place. */
    CHANGE_REPLACE_AGAIN, /* The same, which makes that twice as likely as the others. */
    CHANGE_INSERT,        /* A new step goes in elsewhere. */
    CHANGE_MOVE,          /* The step itself does. */
    CHANGE_COPY,          /* A copy of another does. */
    CHANGE_COUNT,
} Change;

/* Takes the step at `from` out, and puts one in at `to`. */
static void change_trial(Planner *planner)
{
    Random *random = &planner->random;
    Event *events = planner->trial.events, added = pick_event(planner);
    uint32_t length = planner->trial.length;
    Change change = random_below(random, CHANGE_COUNT);
    uint32_t to = random_below(random, length);
    uint32_t from = change < CHANGE_INSERT ? to : random_below(random, length);
    if (change == CHANGE_MOVE)
        added = events[from];
    else if (change == CHANGE_COPY)
        added = events[random_below(random, length)];
    if (from < to)
        memmove(events + from, events + from + 1, (to - from) * sizeof *events);
    else
        memmove(events + to + 1, events + to, (from - to) * sizeof *events);
    events[to] = added;
}

static void plan_by_climbing(Planner *planner)
{
    for (unsigned start = 0; start < STARTS; start++) {
        const Run *run = start % 2 ? pick_example(planner) : nullptr;
        planner->trial.length = 0;
        if (run)
            copy_to_trial(planner, run->events, run->length);
        consider_trial(planner);
    }
    unsigned changes = PLANNING_WORK / panel_step_cost(planner->planning->panel);
    changes = CLAMP(changes, LEAST_CHANGES, MOST_CHANGES);
    for (; changes && planner->best.value >= 0 && planner->best.length; changes--) {
        copy_to_trial(planner, planner->best.events, planner->best.length);
        change_trial(planner);
        consider_trial(planner);
    }
}

/* Steps drawn from a few events, so that counts build up and nothing undoes them, or from all. */
static void start_with_swarm(Planner *planner)
{
    Random *random = &planner->random;
    Event swarm[MOST_SWARM_EVENTS];
    uint32_t size = random_below(random, MOST_SWARM_EVENTS + 1);
    for (uint32_t index = 0; index < size; index++)
        swarm[index] = pick_any_event(planner);
    uint32_t most = MIN(planner->length - 1, size ? MOST_SWARM_STEPS : UINT32_MAX);
    planner->trial.length = most ? 1 + random_below(random, most) : 0;
    for (uint32_t step = 0; step < planner->trial.length; step++)
        planner->trial.events[step] =
            size ? swarm[random_below(random, size)] : pick_any_event(planner);
}

/* A shortest way through the graph to where its `distances` are 0. */
static void start_with_approach(Planner *planner, const uint32_t *distances)
{
    const Graph *graph = planner->planning->graph;
    uint32_t vertex = graph->start;
    for (planner->trial.length = 0; distances[vertex];) {
        const Arc *arc = pick_arc(planner, graph_arcs_from(graph, vertex));
        if (distances[arc->to] < distances[vertex]) {
            planner->trial.events[planner->trial.length++] = arc->event;
            vertex = arc->to;
        }
    }
}

/* Tries to bring about an event that has hardly ever succeeded. The panel is sure that it will
 * be blocked, so left to itself it would not find out. */
static void plan_rescue(Planner *planner, const GArray *starved)
{
    const Graph *graph = planner->planning->graph;
    Event event = g_array_index(starved, Event, random_below(&planner->random, starved->len));
    g_autofree uint32_t *distances = graph_distances_to(graph, event, NO_INDEX);
    uint32_t distance = distances[graph->start];
    for (unsigned start = 0; start < STARTS && distance < planner->length; start++) {
        if (distance)
            start_with_approach(planner, distances);
        else
            start_with_swarm(planner);
        planner->trial.events[planner->trial.length++] = event;
        consider_trial(planner);
    }
}

bool plan_runs(const Planning *planning, size_t count, Dataset *batch, whyseq_error **error)
{
    g_autoptr(Experience) experience =
        experience_new(planning->panel, planning->runs, alphabet_size(planning->graph->alphabet));
    g_autoptr(Appraiser) appraiser = appraiser_new(experience, planning->runs, planning->length);
    g_autoptr(GArray) starved = experience_starved_events(experience);
    g_autoptr(GPtrArray) examples = collect_examples(planning->runs);
    g_autoptr(Logbook) planned = logbook_new();
    g_autofree Event *room = g_new(Event, 2 * (size_t)planning->length);
    Planner planner = {.planning = planning,
                       .experience = experience,
                       .appraiser = appraiser,
                       .random = random_new(planning->job->seed, planning->runs->count),
                       .examples = examples,
                       .planned = planned,
                       .best = {room},
                       .trial = {room + planning->length}};
    for (unsigned misses = 0; count && misses < MOST_MISSES && !job_should_stop(planning->job);) {
        /* Where the end of a run can fail, its length matters too. */
        bool varies = misses || (panel_judges_endings(planning->panel) && count % 2);
        planner.length =
            planning->length - varies * random_below(&planner.random, planning->length);
        planner.best.value = -1;
        if (starved->len && !random_below(&planner.random, RUNS_PER_RESCUE))
            plan_rescue(&planner, starved);
        else
            plan_by_climbing(&planner);
        misses = planner.best.value < 0 ? misses + 1 : 0;
        if (misses)
            continue;
        Run run = {planner.best.events, planner.best.length};
        logbook_add(planned, &run);
        appraiser_expect(appraiser, run.events, run.length);
        if (!dataset_add(batch, &run, error))
            return false;
        count--;
    }
    return true;
}
