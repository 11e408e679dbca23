/* The loop of L*: close the hypothesis, have it examined, take in the counterexample. */
#pragma once

#include "learn/lstar/method.h"
#include "model/oracle_cache.h"

typedef enum {
    LSTAR_TREE,
    LSTAR_TABLE,
} LstarMethod;

/* The limits' defaults depend on the teacher, so set them before reading the options. */
typedef struct {
    const char *teacher;
    int method;
    bool repair;
    int64_t states, queries, steps, tests;
} LstarOptions;

extern const whyseq_option lstar_options[];
extern const Learner lstar_learner;

typedef struct {
    OracleCounter counter;
    OracleCache cache;
    Questions questions;
    Hypothesis hypothesis;
    Method *method;
    uint64_t rounds;
    /* Optional: sees each hypothesis that has more states than the last. */
    void (*observe)(void *observer, const Dfa *hypothesis);
    void *observer;
} Session;

/* All limits in `options` must be set. */
Session *session_new(Oracle *oracle, size_t event_count, const LstarOptions *options,
                     const Job *job);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* Learns until `examiner` finds nothing or a limit is reached; it can go on with another examiner.
 * Fails only if the oracle does. The hypothesis has no state if not even one query was answered. */
bool session_learn(Session *session, Examiner *examiner, whyseq_oracle_report *report,
                   whyseq_error **error);
