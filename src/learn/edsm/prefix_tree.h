/* The runs as a prefix tree, which merging folds into an automaton. */
#pragma once

#include "runs/dataset.h"

/* What the runs say about a node: votes for minus votes against. A node that both stops runs and
 * is bad is a marked failure; one that stops them and is not bad is blocked. */
enum {
    VOTE_BAD,  /* A run that ends here fails. */
    VOTE_STOP, /* A run that gets here is decided, whatever follows. */
    VOTE_KINDS,
};

typedef union {
    int16_t of[VOTE_KINDS];
    uint32_t all;
} Votes;

static inline int16_t add_votes(int left, int right)
{
    return (int16_t)CLAMP(left + right, -INT16_MAX, INT16_MAX);
}

constexpr int NO_NODE = 0;
constexpr int ROOT = 1;

/* A run, cut where it was decided. */
typedef struct {
    const Event *events;
    uint32_t length;
    uint8_t verdict;
    bool marked;
} CutRun;

/* Nodes from ROOT up to `first_plain` are kept for the automaton's states. A node below
 * `first_listed` has a row of `rows`, one child an event. The children of any other form a list in
 * event order, so that memory does not grow with the alphabet. */
typedef struct {
    uint32_t event_count;
    uint32_t first_plain, first_listed, node_count;
    bool has_stops;     /* Whether any run is blocked or marked. */
    bool failures_stop; /* Whether every failing run is marked. */
    uint32_t nodes_for[VOTE_KINDS], nodes_against[VOTE_KINDS];
    CutRun *runs; /* Sorted. */
    size_t run_count;
    uint32_t *memory; /* Holds all that merging changes. Null if the tree is only a plan. */
    size_t memory_size;
    Votes *votes;
    uint32_t *weights; /* The distinct runs that pass through or end at the node. */
    uint32_t *rows;
    uint32_t *first_child, *next_sibling;
    Event *events; /* The event that leads to a listed node. */
} PrefixTree;

/* Works out all but the nodes, leaving room for at most `state_limit` states. It borrows the runs.
 */
bool prefix_tree_plan(PrefixTree *tree, const Dataset *runs, size_t state_limit,
                      whyseq_error **error);
/* Makes the nodes. Memory: at most 18 bytes each, or 24 for a tiny alphabet. */
bool prefix_tree_grow(PrefixTree *tree, whyseq_error **error);
/* The copy has nodes, even if the original is a plan. It owns its `memory` and borrows the rest. */
bool prefix_tree_copy(PrefixTree *copy, const PrefixTree *tree, whyseq_error **error);
void prefix_tree_clear(PrefixTree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PrefixTree, prefix_tree_clear)

static inline uint32_t *prefix_tree_row(const PrefixTree *tree, uint32_t node)
{
    return &tree->rows[(size_t)node * tree->event_count];
}
