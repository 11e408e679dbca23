#include "suite/credit.h"

#include "suite/stems.h"

static size_t mark_symbols(Cover *cover, const uint32_t *symbols, uint32_t length, bool open)
{
    Aim aim = {cover, .everything = open};
    g_autoptr(GArray) stems = stems_start(&aim);
    g_autoptr(GArray) spare = g_array_new(false, false, sizeof(Stem));
    g_autoptr(GArray) targets = g_array_new(false, false, sizeof(uint32_t));
    size_t count = 0;
    for (uint32_t position = 0; position < length && stems->len; position++) {
        stems_complete(&aim, stems_in(stems), position, symbols[position], targets);
        for (uint32_t index = 0; index < targets->len; index++)
            cover_set_open(cover, g_array_index(targets, uint32_t, index), open);
        count += targets->len;
        g_array_set_size(targets, 0);
        stems_step(&aim, &stems, &spare, position, symbols[position]);
    }
    return count;
}

size_t credit_path(Cover *cover, const GArray *path)
{
    g_autofree uint32_t *symbols = g_new(uint32_t, path->len);
    for (uint32_t index = 0; index < path->len; index++)
        symbols[index] =
            cover_symbol(cover, graph_arc(cover->graph, g_array_index(path, uint32_t, index)));
    return mark_symbols(cover, symbols, path->len, false);
}

/* An arc that a run may have taken at one of its steps. */
typedef struct {
    uint32_t step, arc;
} Option;

static void add_options(const Graph *graph, uint32_t vertex, uint32_t step, uint32_t event,
                        GArray *options)
{
    ArcRange arcs = graph_arcs_on(graph, vertex, (Event)event);
    for (uint32_t arc = arcs.first; arc < arcs.end; arc++)
        g_array_append_vals(options, &(Option){step, arc}, 1);
}

static void *place_key(uint32_t step, uint32_t vertex)
{
    return GSIZE_TO_POINTER((uint64_t)vertex * G_MAXINT32 + step + 1);
}

/* In order of their steps, up to where the run leaves the graph. */
static GArray *list_options(const Graph *graph, const uint32_t *events, uint32_t length)
{
    GArray *options = g_array_new(false, false, sizeof(Option));
    g_autoptr(GHashTable) reached = g_hash_table_new(nullptr, nullptr);
    if (length)
        add_options(graph, graph->start, 0, events[0], options);
    for (uint32_t index = 0; index < options->len; index++) {
        Option option = g_array_index(options, Option, index);
        uint32_t step = option.step + 1, vertex = graph_arc(graph, option.arc)->to;
        if (step < length && g_hash_table_add(reached, place_key(step, vertex)))
            add_options(graph, vertex, step, events[step], options);
    }
    return options;
}

/* Replaces events by the edges that they must have taken. Edges may share a name, so where the
 * whole run leaves a choice, none of them counts. */
static void trace_edges(const Graph *graph, uint32_t *symbols, uint32_t length)
{
    g_autoptr(GArray) options = list_options(graph, symbols, length);
    g_autoptr(GHashTable) leads_on = g_hash_table_new(nullptr, nullptr);
    for (uint32_t step = 0; step < length; step++)
        symbols[step] = NO_INDEX;
    uint32_t last_step = options->len ? g_array_index(options, Option, options->len - 1).step : 0;
    uint32_t decided_step = NO_INDEX;
    for (uint32_t index = options->len; index-- > 0;) {
        Option option = g_array_index(options, Option, index);
        const Arc *arc = graph_arc(graph, option.arc);
        if (option.step < last_step &&
            !g_hash_table_contains(leads_on, place_key(option.step + 1, arc->to)))
            continue;
        g_hash_table_add(leads_on, place_key(option.step, arc->from));
        symbols[option.step] = decided_step == option.step ? NO_INDEX : arc->edge;
        decided_step = option.step;
    }
}

static void mark_runs(Cover *cover, const Dataset *runs, bool open)
{
    g_autofree Event *events = alphabet_map(runs->alphabet, cover->graph->alphabet);
    for (size_t index = 0; index < runs->count; index++) {
        const Run *run = &runs->runs[index];
        uint32_t length = open ? run->length : run_available_length(run);
        g_autofree uint32_t *symbols = g_new(uint32_t, length);
        for (uint32_t step = 0; step < length; step++) {
            Event event = events[run->events[step]];
            symbols[step] = event == NO_EVENT ? NO_INDEX : event;
        }
        if (cover->kind == COVER_EDGES)
            trace_edges(cover->graph, symbols, length);
        mark_symbols(cover, symbols, length, open);
    }
}

void credit_executed(Cover *cover, const Dataset *runs)
{
    mark_runs(cover, runs, false);
}

void open_planned(Cover *cover, const Dataset *runs)
{
    mark_runs(cover, runs, true);
}
