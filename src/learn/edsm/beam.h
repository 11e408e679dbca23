/* Beam search over merging decisions. With a width of 1 it is the greedy algorithm. */
#pragma once

#include "base/job.h"
#include "learn/edsm/merger.h"

typedef struct {
    double noise;
    size_t width;
    /* How many of the heaviest blue nodes to score. The one whose choice is clearest is decided. */
    size_t blues;
    double work;     /* The beam narrows as this is spent. */
    double boldness; /* Bits by which it trusts strong evidence more than usual. */
    /* Whether to use dense_merger.h. It decides the heaviest node, and lets the others foretell. */
    bool dense;
    double last_work; /* What finishing greedily may take after that. */
    double most_bits; /* The search ends once the edges alone take more. */
    /* Null, or an earlier result. It is followed until the evidence for it is overwhelming; a dense
     * beam instead favours its merges throughout. */
    const Dfa *guide;
} Beam;

/* The likeliest automaton found, not minimised. It does not depend on the job's threads.
 * `finished` says whether it got to decide every edge. If a dense beam did not, there is no
 * automaton, and no error. */
Dfa *beam_search(const PrefixTree *tree, const EdgePrior *prior, const Beam *beam, const Job *job,
                 bool *finished, whyseq_error **error);
