#include "automata/graph.h"

Graph *graph_new(void)
{
    Graph *graph = g_new0(Graph, 1);
    graph->alphabet = alphabet_new();
    graph->vertices = g_ptr_array_new();
    graph->edges = g_array_new(false, false, sizeof(Edge));
    graph->arcs = g_array_new(false, false, sizeof(Arc));
    graph->text = g_string_chunk_new(4096);
    return graph;
}

void graph_free(Graph *graph)
{
    if (!graph)
        return;
    alphabet_free(graph->alphabet);
    g_ptr_array_unref(graph->vertices);
    g_array_unref(graph->edges);
    g_array_unref(graph->arcs);
    g_free(graph->first_arc);
    g_free(graph->first_incoming);
    g_free(graph->incoming);
    g_string_chunk_free(graph->text);
    g_free(graph);
}

const char *graph_keep(Graph *graph, const char *text)
{
    return text ? g_string_chunk_insert(graph->text, text) : nullptr;
}

uint32_t graph_add_vertex(Graph *graph, const char *name)
{
    g_ptr_array_add(graph->vertices, (char *)graph_keep(graph, name));
    return graph->vertices->len - 1;
}

void graph_add_arc(Graph *graph, Arc arc)
{
    g_array_append_val(graph->arcs, arc);
}

uint32_t graph_add_edge(Graph *graph, uint32_t from, uint32_t to, const Edge *edge)
{
    uint32_t number = graph->edges->len;
    g_array_append_vals(graph->edges, edge, 1);
    if (!edge->left_out)
        graph_add_arc(graph, (Arc){from, to, number, edge->event});
    return number;
}

void graph_add_follower(Graph *graph, uint32_t from, uint32_t to, Event event)
{
    g_autofree char *label =
        g_strconcat(graph->vertices->pdata[from], " -> ", graph->vertices->pdata[to], nullptr);
    graph_add_edge(graph, from, to, &(Edge){.label = graph_keep(graph, label), .event = event});
}

static int compare_arcs(const void *left_arc, const void *right_arc)
{
    const Arc *left = left_arc, *right = right_arc;
    if (left->from != right->from)
        return left->from < right->from ? -1 : 1;
    return left->event - right->event;
}

void graph_finish(Graph *graph)
{
    uint32_t vertex_count = graph->vertices->len, arc_count = graph->arcs->len;
    g_array_sort(graph->arcs, compare_arcs);
    graph->first_arc = g_new0(uint32_t, vertex_count + 1);
    graph->first_incoming = g_new0(uint32_t, vertex_count + 1);
    graph->incoming = g_new(uint32_t, arc_count);
    for (uint32_t arc = 0; arc < arc_count; arc++) {
        graph->first_arc[graph_arc(graph, arc)->from + 1]++;
        graph->first_incoming[graph_arc(graph, arc)->to]++;
    }
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        graph->first_arc[vertex + 1] += graph->first_arc[vertex];
        graph->first_incoming[vertex + 1] += graph->first_incoming[vertex];
    }
    for (uint32_t arc = arc_count; arc-- > 0;)
        graph->incoming[--graph->first_incoming[graph_arc(graph, arc)->to]] = arc;
}

Graph *graph_complete(const Alphabet *alphabet)
{
    Graph *graph = graph_new();
    alphabet_free(graph->alphabet);
    graph->alphabet = alphabet_copy(alphabet);
    graph_add_vertex(graph, "start");
    for (size_t event = 0; event < alphabet_size(alphabet); event++)
        graph_add_arc(graph, (Arc){.edge = NO_INDEX, .event = (Event)event});
    graph_finish(graph);
    return graph;
}

ArcRange graph_arcs_on(const Graph *graph, uint32_t vertex, Event event)
{
    ArcRange all = graph_arcs_from(graph, vertex), found = all;
    while (found.first < found.end) {
        uint32_t middle = found.first + (found.end - found.first) / 2;
        if (graph_arc(graph, middle)->event < event)
            found.first = middle + 1;
        else
            found.end = middle;
    }
    while (found.end < all.end && graph_arc(graph, found.end)->event == event)
        found.end++;
    return found;
}

static uint32_t *new_unreached(const Graph *graph)
{
    uint32_t *steps = g_new(uint32_t, graph->vertices->len);
    memset(steps, 0xff, graph->vertices->len * sizeof *steps);
    return steps;
}

/* Breadth-first search from the vertices whose `steps` is 0, along the arcs or against them. */
static uint32_t *spread(const Graph *graph, uint32_t *steps, bool backward)
{
    g_autofree uint32_t *queue = g_new(uint32_t, graph->vertices->len);
    uint32_t queued = 0;
    for (uint32_t vertex = 0; vertex < graph->vertices->len; vertex++)
        if (steps[vertex] == 0)
            queue[queued++] = vertex;
    const uint32_t *first = backward ? graph->first_incoming : graph->first_arc;
    for (uint32_t head = 0; head < queued; head++) {
        uint32_t vertex = queue[head];
        for (uint32_t index = first[vertex]; index < first[vertex + 1]; index++) {
            uint32_t next = backward ? graph_arc(graph, graph->incoming[index])->from
                                     : graph_arc(graph, index)->to;
            if (steps[next] == NO_INDEX) {
                steps[next] = steps[vertex] + 1;
                queue[queued++] = next;
            }
        }
    }
    return steps;
}

uint32_t *graph_depths(const Graph *graph)
{
    uint32_t *steps = new_unreached(graph);
    steps[graph->start] = 0;
    return spread(graph, steps, false);
}

uint32_t *graph_distances_to(const Graph *graph, Event event, uint32_t edge)
{
    uint32_t *steps = new_unreached(graph);
    for (uint32_t index = 0; index < graph->arcs->len; index++) {
        const Arc *arc = graph_arc(graph, index);
        if (edge == NO_INDEX ? arc->event == event : arc->edge == edge)
            steps[arc->from] = 0;
    }
    return spread(graph, steps, true);
}

/* Peels off dead ends, shortest walks first. What remains leads to a cycle. */
uint32_t *graph_longest_walks(const Graph *graph)
{
    uint32_t *steps = new_unreached(graph), queued = 0;
    g_autofree uint32_t *exits = g_new(uint32_t, graph->vertices->len);
    g_autofree uint32_t *queue = g_new(uint32_t, graph->vertices->len);
    for (uint32_t vertex = 0; vertex < graph->vertices->len; vertex++) {
        exits[vertex] = graph->first_arc[vertex + 1] - graph->first_arc[vertex];
        if (!exits[vertex])
            steps[queue[queued++] = vertex] = 0;
    }
    const uint32_t *first = graph->first_incoming;
    for (uint32_t head = 0; head < queued; head++) {
        uint32_t vertex = queue[head];
        for (uint32_t index = first[vertex]; index < first[vertex + 1]; index++) {
            uint32_t from = graph_arc(graph, graph->incoming[index])->from;
            if (--exits[from] == 0)
                steps[queue[queued++] = from] = steps[vertex] + 1;
        }
    }
    return steps;
}
