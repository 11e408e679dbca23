/* Hill climbing from one expression, as in Figure 2 of Gove and Faytong's "Identifying infeasible
 * GUI test cases using support vector machines and induced grammars". */
#pragma once

#include "base/job.h"
#include "learn/regex/corpus.h"

typedef struct {
    bool prefixes, widen, prune;
    int64_t plateau;
    double effort;
} RegexOptions;

/* What a climb is after. Only runs outside the stream `covered` count. */
typedef struct {
    const Corpus *corpus;
    const RegexOptions *options;
    const Job *job;
    const Bits *covered;
    double penalty; /* For matching a good run, where matching a bad one earns 1. */
    uint64_t work_limit;
} Quest;

typedef struct {
    Expression expression;
    double objective; /* The paper's equation (1), less its constant factor. */
    double worth;     /* What it earns less its length; without `prune`, the objective. */
} Candidate;

/* Leaves the expression's matches in the stream `matched`. */
void candidate_measure(Candidate *candidate, const Quest *quest, Bits *matched);

/* Both add the blocks that they matched to `work`. */
/* The run's events up to its mark. Of a long run, only a stretch, wherever it occurs. */
Expression seed_from_run(const Run *run, const Quest *quest, uint64_t *work);
/* The worthiest expression that climbing from `seed` meets. */
Candidate climb(const Expression *seed, const Quest *quest, uint64_t *work);
