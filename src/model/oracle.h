/* All that an active learner sees of the system that it learns. */
#pragma once

#include "model/trained.h"
#include "whyseq/oracle.h"

typedef whyseq_query Query;

/* The step at which an answered query was blocked, or 0 if it was not or the oracle did not say. */
static inline size_t query_blocked_step(const Query *query)
{
    return query->verdict == WHYSEQ_BLOCKED && query->step <= query->length ? query->step : 0;
}

/* Answers membership queries. The first member of each oracle's own struct. */
typedef struct Oracle Oracle;
struct Oracle {
    /* As whyseq_oracle's `answer`: a verdict left WHYSEQ_UNKNOWN means that a budget is spent. */
    bool (*answer)(Oracle *oracle, Query *queries, size_t count, whyseq_error **error);
};

/* Counts what another oracle answers, and stops answering at a budget or when the job should. */
typedef struct {
    Oracle oracle;
    Oracle *inner;
    const Job *job;
    uint64_t query_limit, step_limit;
    uint64_t queries, steps;
    size_t verdict_counts[WHYSEQ_VERDICT_COUNT];
    EventTally *tallies; /* Null, or one an event, to be added to. */
    const char *spent;   /* Which budget ended, as a phrase; or null. */
} OracleCounter;

OracleCounter oracle_counter(Oracle *inner, uint64_t query_limit, uint64_t step_limit,
                             const Job *job);
/* Adds an answer to the verdict counts and tallies, but not to the queries and steps. */
void oracle_counter_tally(OracleCounter *counter, const Query *query);

/* Answers with a model's predictions. */
typedef struct {
    Oracle oracle;
    const Model *model;
    int threads;
} ModelOracle;

ModelOracle oracle_from_model(const Model *model, int threads);

/* Answers equivalence queries. The first member of each examiner's own struct. */
typedef struct Examiner Examiner;
struct Examiner {
    /* As whyseq_oracle's `find_counterexample`. `hypothesis` starts in state 0. */
    bool (*find_counterexample)(Examiner *examiner, const Dfa *hypothesis, Query *counterexample);
};

/* Everything needed to learn from a live system. The learner adds the cache, the counter and
 * conformance testing. */
typedef struct {
    const Alphabet *alphabet; /* Numbers the events of the queries. */
    Oracle *oracle;
    const Dataset *known;            /* Null, or runs over `alphabet` that need not be asked. */
    const whyseq_settings *settings; /* The options of `lstar`, by their short names. */
    const Job *job;
    Examiner *examiner; /* Null for conformance testing. */
} Lesson;

/* Keeps the last hypothesis when the oracle's budget is spent. Fails with WHYSEQ_ERROR_LIMIT if
 * that comes before the first. */
typedef whyseq_model *(*ActiveLearner)(const Lesson *lesson, whyseq_oracle_report *report,
                                       whyseq_error **error);
