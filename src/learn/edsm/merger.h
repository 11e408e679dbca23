/* Blue-fringe merging with undo.
 *
 * The red nodes are the states found so far. A blue node is any other child of a red one, and the
 * root of a tree. Deciding a blue node merges it into a red one or promotes it. */
#pragma once

#include "automata/dfa.h"
#include "learn/edsm/evidence.h"
#include "learn/edsm/heaviest.h"

/* `edge` is a position in the tree's rows. A target past the last state promotes. */
typedef struct {
    uint32_t edge;
    uint32_t target;
} Decision;

typedef struct {
    uint32_t cell; /* In the tree's memory. */
    uint32_t value;
} Change;

typedef struct {
    uint32_t kept, folded;
} NodePair;

typedef struct {
    PrefixTree tree;
    const Evidence *evidence;
    uint32_t last_state;
    Change *changes;
    size_t change_count, change_capacity;
    NodePair *pending;
    size_t pending_capacity;
    uint64_t work; /* Pairs of nodes visited, and the like. */
} Merger;

/* Works on its own copy of the tree. */
Merger *merger_new(const PrefixTree *tree, const Evidence *evidence, whyseq_error **error);
void merger_free(Merger *merger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Merger, merger_free)

/* Stores the edges to the `most` heaviest blue nodes, heaviest first, and returns how many. */
size_t merger_heaviest(Merger *merger, uint32_t *edges, size_t most);
/* What the decision would gain. */
Tally merger_try(Merger *merger, Decision decision);
/* Makes a decision that would not be refused. It stands until undone. */
void merger_decide(Merger *merger, Decision decision);
/* Returns to when `change_count` was this. */
void merger_undo(Merger *merger, size_t change_count);
/* Makes the decisions so far final, which frees the room that undoing them needs. */
void merger_commit(Merger *merger);

/* The states as an automaton. Edges that no run took, or that are still blue, are loops. */
Dfa *merger_automaton(const Merger *merger, whyseq_error **error);
