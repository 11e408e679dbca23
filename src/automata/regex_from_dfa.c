/* State elimination, taking each time the state that lengthens the expressions least. */
#include "automata/regex.h"

constexpr int MAX_STATES = 512;

/* The automaton's states, then a source and a goal, joined by expressions. */
typedef struct {
    RegexPool *pool;
    uint32_t count;
    const Regex **edges;
    bool *removed;
} Graph;

static const Regex **edge(const Graph *graph, uint32_t from, uint32_t to)
{
    return &graph->edges[from * graph->count + to];
}

static void add_edges(const Graph *graph, const Dfa *dfa, uint32_t state)
{
    g_autofree Event *events = g_new(Event, dfa->event_count + 1);
    for (uint32_t first = 0; first < dfa->event_count; first++) {
        uint32_t target = dfa_step(dfa, state, first);
        if (*edge(graph, state, target))
            continue;
        size_t count = 0;
        for (uint32_t event = first; event < dfa->event_count; event++)
            if (dfa_step(dfa, state, event) == target)
                events[count++] = event;
        *edge(graph, state, target) = regex_events(graph->pool, events, count, false);
    }
}

static double size_of(const Regex *regex)
{
    return regex ? regex->size : 0;
}

static double growth_on_removing(const Graph *graph, uint32_t state)
{
    double entries = 0, exits = 0, entry_size = 0, exit_size = 0;
    for (uint32_t other = 0; other < graph->count; other++) {
        if (other == state || graph->removed[other])
            continue;
        entries += *edge(graph, other, state) != nullptr;
        exits += *edge(graph, state, other) != nullptr;
        entry_size += size_of(*edge(graph, other, state));
        exit_size += size_of(*edge(graph, state, other));
    }
    return entry_size * (exits - 1) + exit_size * (entries - 1) +
           size_of(*edge(graph, state, state)) * (entries * exits - 1);
}

static uint32_t cheapest_state(const Graph *graph)
{
    uint32_t cheapest = 0;
    double least = G_MAXDOUBLE;
    for (uint32_t state = 0; state < graph->count - 2; state++) {
        double growth = graph->removed[state] ? G_MAXDOUBLE : growth_on_removing(graph, state);
        if (growth < least) {
            least = growth;
            cheapest = state;
        }
    }
    return cheapest;
}

/* Returns false as soon as an expression is too long. */
static bool remove_state(const Graph *graph, uint32_t state, uint32_t size_limit)
{
    RegexPool *pool = graph->pool;
    const Regex *loop = regex_star(pool, *edge(graph, state, state));
    graph->removed[state] = true;
    for (uint32_t from = 0; from < graph->count; from++) {
        if (graph->removed[from] || !*edge(graph, from, state))
            continue;
        for (uint32_t to = 0; to < graph->count; to++) {
            if (graph->removed[to])
                continue;
            const Regex *onward = regex_sequence(pool, loop, *edge(graph, state, to));
            const Regex *detour = regex_sequence(pool, *edge(graph, from, state), onward);
            *edge(graph, from, to) = regex_either(pool, *edge(graph, from, to), detour);
            if (size_of(*edge(graph, from, to)) > size_limit)
                return false;
        }
    }
    return true;
}

static bool fail_too_long(const Dfa *dfa, uint32_t size_limit, whyseq_error **error)
{
    return fail(error, WHYSEQ_ERROR_LIMIT,
                "the expression of this automaton of %u states is past the limit of %u parts",
                dfa->state_count, size_limit);
}

bool regex_from_dfa(RegexPool *pool, const Dfa *dfa, uint32_t size_limit, const Regex **regex,
                    whyseq_error **error)
{
    if (dfa->state_count > MAX_STATES)
        return fail_too_long(dfa, size_limit, error);
    uint32_t source = dfa->state_count, goal = source + 1, count = goal + 1;
    g_autofree const Regex **edges = g_new0(const Regex *, count *count);
    g_autofree bool *removed = g_new0(bool, count);
    Graph graph = {pool, count, edges, removed};
    *edge(&graph, source, dfa->start) = regex_empty(pool);
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        add_edges(&graph, dfa, state);
        if (verdict_is_bad(dfa->verdicts[state]))
            *edge(&graph, state, goal) = regex_empty(pool);
    }
    for (uint32_t round = 0; round < dfa->state_count; round++)
        if (!remove_state(&graph, cheapest_state(&graph), size_limit))
            return fail_too_long(dfa, size_limit, error);
    *regex = *edge(&graph, source, goal);
    return true;
}
