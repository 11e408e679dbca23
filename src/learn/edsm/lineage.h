/* The hypotheses of a beam search. Level n holds those that have made n decisions, in the order of
 * their parents, so a merger gets from one to the next by undoing and redoing only a few. */
#pragma once

#include "learn/edsm/dense_merger.h"

/* The hypothesis at each level on a merger's way to where it stands. */
typedef struct {
    GArray *waypoints;
    size_t depth;
} Path;

/* Each merger is made when it is first needed. */
typedef struct {
    Merger *merger;
    DenseMerger *dense_merger;
    Path path, dense_path;
    whyseq_error *error;
} Walker;

typedef struct {
    const PrefixTree *tree;
    Evidence evidence;
    GPtrArray *levels; /* GArray of Hypothesis */
    Walker *walkers;   /* One a thread. */
    int walker_count;
    const Dfa *familiar; /* For dense mergers. */
    size_t common_level; /* Every walk from now on passes this level's only hypothesis. */
} Lineage;

/* Starts with level 0. */
Lineage lineage_new(const PrefixTree *tree, double noise, int threads);
/* Frees it, and fails if any walker ran out of memory. */
bool lineage_end(Lineage *lineage, whyseq_error **error);

/* Brings a worker's merger to a hypothesis. Null if there is no memory for a merger. */
Merger *lineage_walk(Lineage *lineage, int worker, size_t level, size_t index);
DenseMerger *lineage_walk_densely(Lineage *lineage, int worker, size_t level, size_t index);

static inline size_t lineage_depth(const Lineage *lineage)
{
    return lineage->levels->len - 1;
}

static inline size_t lineage_width(const Lineage *lineage)
{
    return ((const GArray *)lineage->levels->pdata[lineage_depth(lineage)])->len;
}

static inline const Hypothesis *lineage_at(const Lineage *lineage, size_t level, size_t index)
{
    return &g_array_index((const GArray *)lineage->levels->pdata[level], Hypothesis, index);
}

/* Copies `count` hypotheses into a new level. */
void lineage_add_level(Lineage *lineage, const Hypothesis *hypotheses, size_t count);
