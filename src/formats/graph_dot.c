/* Graphviz's DOT, whose events are either its nodes or the labels of its edges. */
#include <cgraph.h>

#include "formats/graph_format.h"
#include "runs/spelling.h"

/* cgraph keeps its parser and its last error in globals. */
static GMutex cgraph_lock;

typedef struct {
    const GraphReading *reading;
    Agraph_t *dot;
    GHashTable *vertices; /* By node. A node that only points at the start has none. */
    GPtrArray *starts;    /* Nodes. */
    GPtrArray *edges;     /* Between nodes that have vertices. */
    bool has_marker;
    int events; /* A DOT_EVENTS value. */
} DotReader;

static const char *attribute(void *object, const char *name)
{
    const char *value = agget(object, (char *)name);
    return value ? value : "";
}

/* By convention an arrow from an invisible node or a point shows the start. */
static bool is_marker(Agraph_t *dot, Agnode_t *node)
{
    const char *shape = attribute(node, "shape");
    if (agfstin(dot, node) || !agfstout(dot, node))
        return false;
    return g_str_has_prefix(agnameof(node), "__start") || !*agnameof(node) ||
           g_str_equal(shape, "point") || g_str_equal(attribute(node, "style"), "invis");
}

static uint32_t vertex_of(const DotReader *reader, Agnode_t *node)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(reader->vertices, node));
}

static void collect(DotReader *reader)
{
    Agraph_t *dot = reader->dot;
    const char *start = reader->reading->options->start;
    for (Agnode_t *node = agfstnode(dot); node; node = agnxtnode(dot, node)) {
        bool marker = is_marker(dot, node);
        reader->has_marker |= marker;
        for (Agedge_t *edge = agfstout(dot, node); edge; edge = agnxtout(dot, edge)) {
            if (!marker)
                g_ptr_array_add(reader->edges, edge);
            else if (!start)
                g_ptr_array_add(reader->starts, aghead(edge));
        }
        if (marker)
            continue;
        uint32_t vertex = graph_add_vertex(reader->reading->graph, agnameof(node));
        g_hash_table_insert(reader->vertices, node, GUINT_TO_POINTER(vertex));
        if (start ? g_str_equal(start, agnameof(node))
                  : g_str_equal(attribute(node, "initial"), "true"))
            g_ptr_array_add(reader->starts, node);
    }
}

/* Where the output begins in a Mealy machine's label, or null. */
static const char *find_output(const char *label)
{
    return *label && aghtmlstr((char *)label) ? strstr(label, "<br") : strchr(label, '/');
}

static int guess_events(const DotReader *reader)
{
    bool all_have_outputs = true;
    for (uint32_t index = 0; index < reader->edges->len; index++) {
        const char *label = attribute(reader->edges->pdata[index], "label");
        if (!*label)
            return DOT_EVENTS_NODES;
        all_have_outputs &= find_output(label) != nullptr;
    }
    if (!reader->edges->len)
        return DOT_EVENTS_NODES;
    return all_have_outputs && reader->has_marker ? DOT_EVENTS_INPUTS : DOT_EVENTS_LABELS;
}

static bool add_step(const DotReader *reader, Agnode_t *tail, Agnode_t *head, const char *name,
                     whyseq_error **error)
{
    Graph *graph = reader->reading->graph;
    Event event = graph_reading_event(reader->reading, name, error);
    if (event == NO_EVENT)
        return false;
    if (reader->events == DOT_EVENTS_NODES) {
        graph_add_follower(graph, vertex_of(reader, tail), vertex_of(reader, head), event);
        return true;
    }
    g_autofree char *label = g_strdup_printf("%s (%s -> %s)", alphabet_word(graph->alphabet, event),
                                             agnameof(tail), agnameof(head));
    graph_add_edge(graph, vertex_of(reader, tail), vertex_of(reader, head),
                   &(Edge){graph_keep(graph, label), event});
    return true;
}

static bool add_edge(const DotReader *reader, Agnode_t *tail, Agnode_t *head, const char *label,
                     whyseq_error **error)
{
    if (reader->events == DOT_EVENTS_NODES)
        return add_step(reader, tail, head, agnameof(head), error);
    const char *output = reader->events == DOT_EVENTS_INPUTS ? find_output(label) : nullptr;
    g_autofree char *input = output ? g_strndup(label, output - label) : g_strdup(label);
    if (!*g_strstrip(input))
        return fail_graph(error, reader->reading,
                          "the edge %s -> %s names no event; label it, or use --dot-events nodes",
                          agnameof(tail), agnameof(head));
    /* LearnLib's drawings list the inputs that share an edge. */
    g_auto(GStrv) names = g_strsplit(input, " | ", output ? -1 : 1);
    for (char **name = names; *name; name++)
        if (!add_step(reader, tail, head, *name, error))
            return false;
    return true;
}

static bool add_edges(const DotReader *reader, whyseq_error **error)
{
    for (uint32_t index = 0; index < reader->edges->len; index++) {
        Agedge_t *edge = reader->edges->pdata[index];
        Agnode_t *tail = agtail(edge), *head = aghead(edge);
        const char *label = attribute(edge, "label");
        bool both_ways = !agisdirected(reader->dot) || g_str_equal(attribute(edge, "dir"), "both");
        if (!add_edge(reader, tail, head, label, error) ||
            (both_ways && tail != head && !add_edge(reader, head, tail, label, error)))
            return false;
    }
    return true;
}

static bool start_at_events(const DotReader *reader, whyseq_error **error)
{
    const GraphReading *reading = reader->reading;
    for (Agnode_t *node = agfstnode(reader->dot); node; node = agnxtnode(reader->dot, node)) {
        if (!vertex_of(reader, node))
            continue;
        Event event = graph_reading_event(reading, agnameof(node), error);
        if (event == NO_EVENT)
            return false;
        if (!reader->starts->len || g_ptr_array_find(reader->starts, node, nullptr))
            graph_add_arc(reading->graph, (Arc){0, vertex_of(reader, node), NO_INDEX, event});
    }
    if (g_hash_table_size(reader->vertices))
        job_note(reading->job, "%s: the nodes are the events%s", input_name(reading->input),
                 reader->starts->len ? ""
                                     : "; none is marked as the start, so a test may start with "
                                       "any (see --start)");
    return true;
}

static bool start_at_state(const DotReader *reader, whyseq_error **error)
{
    const GraphReading *reading = reader->reading;
    Graph *graph = reading->graph;
    if (reader->starts->len > 1)
        return fail_graph(error, reading, "%u nodes are marked as the start; choose with --start",
                          reader->starts->len);
    if (!reader->edges->len)
        return true;
    graph->start = reader->starts->len ? vertex_of(reader, reader->starts->pdata[0]) : 1;
    job_note(reading->job, "%s: the %s are the events, and tests start at %s",
             input_name(reading->input),
             reader->events == DOT_EVENTS_INPUTS ? "inputs of the edge labels" : "edge labels",
             (const char *)graph->vertices->pdata[graph->start]);
    return true;
}

/* Graphviz takes one for a letter, so it silently makes another node. */
static bool check_spaces(const GraphReading *reading, Agraph_t *dot, whyseq_error **error)
{
    for (Agnode_t *node = agfstnode(dot); node; node = agnxtnode(dot, node))
        if (strstr(agnameof(node), NO_BREAK_SPACE))
            return fail_graph(error, reading,
                              "the node \"%s\" holds a no-break space; use a plain space",
                              agnameof(node));
    return true;
}

static bool convert(const GraphReading *reading, Agraph_t *dot, whyseq_error **error)
{
    g_autoptr(GHashTable) vertices = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GPtrArray) starts = g_ptr_array_new();
    g_autoptr(GPtrArray) edges = g_ptr_array_new();
    DotReader reader = {
        .reading = reading, .dot = dot, .vertices = vertices, .starts = starts, .edges = edges};
    collect(&reader);
    if (reading->options->start && !starts->len)
        return fail_start(error, reading);
    int chosen = reading->options->dot_events;
    reader.events = chosen == DOT_EVENTS_AUTO ? guess_events(&reader) : chosen;
    return (reader.events == DOT_EVENTS_NODES ? start_at_events(&reader, error)
                                              : start_at_state(&reader, error)) &&
           add_edges(&reader, error);
}

static bool parse(const GraphReading *reading, whyseq_error **error)
{
    agreseterrors();
    agreadline(1);
    Agraph_t *dot = agmemread(reading->text);
    if (dot && agerrors() < AGERR) {
        bool converted = check_spaces(reading, dot, error) && convert(reading, dot, error);
        agclose(dot);
        return converted;
    }
    if (dot)
        agclose(dot);
    char *message = agerrors() ? aglasterr() : nullptr;
    g_autofree char *cause = g_utf8_make_valid(message ? message : "no graph found", -1);
    free(message);
    cause[strcspn(cause, "\n")] = '\0';
    return fail_graph(error, reading, "%s; " GRAPH_FORMATS, cause);
}

bool graph_read_dot(const GraphReading *reading, whyseq_error **error)
{
    g_mutex_lock(&cgraph_lock);
    agerrlevel_t printed_level = agseterr(AGMAX);
    bool parsed = parse(reading, error);
    agseterr(printed_level);
    g_mutex_unlock(&cgraph_lock);
    return parsed;
}
