/* Coverage targets, and which of them are still open.
 *
 * A target is a tuple of `strength` symbols: events, or edges for edge coverage. In an array it
 * also belongs to a group, which is one choice of positions. All tuples form a forest with a root
 * for each group, and each node counts the open targets below it. */
#pragma once

#include "automata/graph.h"

constexpr int MAX_STRENGTH = 8;

typedef enum {
    COVER_EVENTS,
    COVER_EDGES,
    COVER_ADJACENT,
    COVER_ORDER,
    COVER_ARRAY,
    COVER_RANDOM,
} CoverKind;

typedef struct {
    CoverKind kind;
    uint32_t strength;
    uint32_t test_count; /* For COVER_RANDOM. */
} Criterion;

/* Reads "adjacent:2" and the like. */
bool criterion_parse(const char *text, Criterion *criterion, whyseq_error **error);

typedef struct {
    const Graph *graph;
    CoverKind kind;
    uint32_t strength;
    uint32_t symbol_count;
    uint32_t group_count;
    uint32_t *positions; /* For an array, `strength` for each group, from 0. */
    uint32_t first_target, node_count;
    uint32_t *open;
} Cover;

/* With no target open. Fails if there are too many. */
Cover *cover_new(const Graph *graph, Criterion criterion, uint32_t length, whyseq_error **error);
void cover_free(Cover *cover);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cover, cover_free)

/* Opens every target; of adjacent events, only those that the graph has in a row. */
void cover_open_all(Cover *cover);
void cover_set_open(Cover *cover, uint32_t target, bool open);
size_t cover_open_count(const Cover *cover);
/* The open targets in order, as uint32_t. */
GArray *cover_list_open(const Cover *cover);

static inline uint32_t cover_child(const Cover *cover, uint32_t node, uint32_t symbol)
{
    return cover->group_count + node * cover->symbol_count + symbol;
}

/* NO_INDEX for an arc that stands for no edge. */
static inline uint32_t cover_symbol(const Cover *cover, const Arc *arc)
{
    return cover->kind == COVER_EDGES ? arc->edge : arc->event;
}

typedef struct {
    uint32_t nodes[MAX_STRENGTH + 1]; /* From its root, which is its group, down to itself. */
    uint32_t symbols[MAX_STRENGTH];
    Event events[MAX_STRENGTH];
} Target;

Target cover_target(const Cover *cover, uint32_t target);
/* As reports show it: "a b", "a ... b", "a@1 b@4" or an edge's label. */
void cover_append_target(const Cover *cover, uint32_t target, GString *text);
