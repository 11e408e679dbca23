/* The merging of merger.h for two events, short runs and no wrong labels, several times as fast.
 * Each blue node's tree is a set of bits, so a merge is tried with a few vector instructions. */
#pragma once

#include "learn/edsm/choices.h"

typedef struct DenseMerger DenseMerger;

/* Whether the tree is of that kind, and fills enough of the bits for them to pay. */
bool dense_merger_suits(const PrefixTree *tree);
/* `familiar` is null, or an automaton whose merges are given more merit. */
DenseMerger *dense_merger_new(const PrefixTree *tree, const Evidence *evidence,
                              const Dfa *familiar);
void dense_merger_free(DenseMerger *merger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DenseMerger, dense_merger_free)

/* Goes back to where it stood after `depth` decisions, and makes this one. */
void dense_merger_decide(DenseMerger *merger, size_t depth, Decision decision);
/* Where it stands after `depth` decisions, or null if the last was refused. */
const Hypothesis *dense_merger_at(const DenseMerger *merger, size_t depth);

typedef struct {
    /* How many more blue nodes to score. The merit of every choice gains what they promise. */
    size_t foresight;
    double promotion_odds; /* Against merging into one given state, before any evidence. */
} Outlook;

/* As list_choices, for the heaviest blue node after `depth` decisions. The choices' gains are
 * estimates, and some will yet be refused. Returns the work done, or 0 if no node is blue. */
uint64_t dense_merger_list_choices(DenseMerger *merger, size_t depth, Outlook outlook,
                                   GArray *choices);
