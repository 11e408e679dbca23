/* An application's event-flow graph. Whatever the file called events, here they label arcs. */
#pragma once

#include "runs/alphabet.h"

constexpr uint32_t NO_INDEX = UINT32_MAX;

/* A vertex or edge as a GraphWalker model names it. All null in other graphs. */
typedef struct {
    const char *id, *name, *model;
} GraphElement;

/* An edge of the file: what edge coverage counts. */
typedef struct {
    const char *label; /* For reports. */
    Event event;
    const char *left_out; /* Why it has no arc, or null. */
    GraphElement source, self, target;
} Edge;

/* One step that a test can take. */
typedef struct {
    uint32_t from, to;
    uint32_t edge; /* NO_INDEX for the way into an initial event. */
    Event event;
} Arc;

typedef struct whyseq_graph Graph;
struct whyseq_graph {
    Alphabet *alphabet;
    GPtrArray *vertices; /* Their names. */
    GArray *edges;
    GArray *arcs; /* Once finished, in order of `from` and then of `event`. */
    uint32_t start;
    uint32_t *first_arc;                 /* For each vertex, and one past the last. */
    uint32_t *first_incoming, *incoming; /* Likewise, the arcs in order of `to`. */
    GStringChunk *text;
};

Graph *graph_new(void);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

/* A copy of `text`, which may be null, that lives as long as the graph. */
const char *graph_keep(Graph *graph, const char *text);
uint32_t graph_add_vertex(Graph *graph, const char *name);
/* Adds the edge and, unless it is left out, its arc. Returns the edge's number. */
uint32_t graph_add_edge(Graph *graph, uint32_t from, uint32_t to, const Edge *edge);
void graph_add_arc(Graph *graph, Arc arc);
/* For graphs whose vertices are events: the edge "FROM -> TO", on which `event` happens. */
void graph_add_follower(Graph *graph, uint32_t from, uint32_t to, Event event);
/* Call it once, after the last addition. */
void graph_finish(Graph *graph);

/* The finished graph in which any event may follow any other. It has no edges to cover. */
Graph *graph_complete(const Alphabet *alphabet);

static inline const Arc *graph_arc(const Graph *graph, uint32_t arc)
{
    return &g_array_index(graph->arcs, Arc, arc);
}

static inline const Edge *graph_edge(const Graph *graph, uint32_t edge)
{
    return &g_array_index(graph->edges, Edge, edge);
}

typedef struct {
    uint32_t first, end;
} ArcRange;

static inline ArcRange graph_arcs_from(const Graph *graph, uint32_t vertex)
{
    return (ArcRange){graph->first_arc[vertex], graph->first_arc[vertex + 1]};
}

ArcRange graph_arcs_on(const Graph *graph, uint32_t vertex, Event event);

/* Each of these gives a number of steps for every vertex, to be released with g_free. */

/* From the start; NO_INDEX where no path leads. */
uint32_t *graph_depths(const Graph *graph);
/* To a vertex that has an arc of `edge`, or with NO_INDEX any arc on `event`. */
uint32_t *graph_distances_to(const Graph *graph, Event event, uint32_t edge);
/* The longest walk from it; NO_INDEX where walks need never end. */
uint32_t *graph_longest_walks(const Graph *graph);
