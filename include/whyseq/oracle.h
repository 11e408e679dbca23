/* Learning an automaton with L* by putting questions to your own system. */
#ifndef WHYSEQ_ORACLE_H
#define WHYSEQ_ORACLE_H

#include "whyseq/model.h"

/** A run to execute, and room for the answer, which starts as all zeros. */
typedef struct {
    const uint16_t *events; /**< Positions in the oracle's list of events. */
    size_t length;
    whyseq_verdict verdict;
    size_t step; /**< The step that was blocked, or 0. Giving it saves queries. */
    /** Room for `length` verdicts: entry i is that of the run cut after step i + 1. An oracle that
     * sees them on the way may fill them in, which saves queries. */
    uint8_t *prefix_verdicts;
} whyseq_query;

/** The automaton learned so far. It starts in state 0, and a run has the verdict of its last
 * state. Valid only during the call that receives it. */
typedef struct {
    size_t state_count;
    const uint32_t *next;    /**< next[state * event_count + event] */
    const uint8_t *verdicts; /**< A whyseq_verdict for each state. */
} whyseq_hypothesis;

/** A deterministic system. Both functions are called on the thread that learns. */
typedef struct {
    const char *const *events;
    size_t event_count;
    /** Stores the verdict of each query, in any order or in parallel. No run is asked twice.
     * Leaving a verdict WHYSEQ_UNKNOWN ends the learning with the automaton so far, and returning
     * false ends it with an error. */
    bool (*answer)(void *user_data, whyseq_query *queries, size_t count);
    /** Points `events` and `length` of `counterexample` at a run that `hypothesis` misjudges, valid
     * until the next call, and may store its true verdict. Returns false if there is none.
     * If NULL, random conformance tests are put to `answer` instead. */
    bool (*find_counterexample)(void *user_data, const whyseq_hypothesis *hypothesis,
                                whyseq_query *counterexample);
    void *user_data;
} whyseq_oracle;

/** What the learning cost, and why it stopped. */
typedef struct {
    size_t states;
    uint64_t queries; /**< Runs that the oracle answered, conformance tests included. */
    uint64_t steps;   /**< Their total length. */
    uint64_t rounds;  /**< Hypotheses that were examined. */
    bool converged;   /**< No counterexample to the last hypothesis was found. */
    const char *why;  /**< Why it stopped, as a static phrase. */
} whyseq_oracle_report;

/** Learns a model of `oracle`. The keys of `learning` are the options of the learner `lstar`.
 * `report` may be NULL. At a limit of states, queries or time the last hypothesis is kept.
 *
 * Fails with WHYSEQ_ERROR_USAGE on a repeated event name or a counterexample with an event out of
 * range, with WHYSEQ_ERROR_SYSTEM if `answer` fails, and with WHYSEQ_ERROR_LIMIT if learning ends
 * before the first hypothesis. For n states, k events and counterexamples of length m it takes
 * O(k n^2 + n log m) queries at worst, and typically about k n log n. */
WHYSEQ_API whyseq_model *whyseq_learn_from_oracle(const whyseq_oracle *oracle,
                                                  const whyseq_settings *learning,
                                                  const whyseq_control *control,
                                                  whyseq_oracle_report *report,
                                                  whyseq_error **error);

#endif
