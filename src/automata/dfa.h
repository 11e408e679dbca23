/* Complete deterministic automata whose states carry verdicts. */
#pragma once

#include "runs/run.h"

/* A run's verdict is that of the state in which it ends. A blocked state is never left. */
typedef struct {
    uint32_t state_count;
    uint32_t event_count;
    uint32_t start;
    uint32_t *next;    /* next[state * event_count + event] */
    uint8_t *verdicts; /* A whyseq_verdict for each state. */
    float *traffic;    /* Null, or how often training runs took each edge; indexed as `next`. */
} Dfa;

/* Every state passes and every edge leads to state 0. Fails if the table is too large. */
Dfa *dfa_new(size_t state_count, size_t event_count, whyseq_error **error);
void dfa_free(Dfa *dfa);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dfa, dfa_free)

static inline uint32_t dfa_step(const Dfa *dfa, uint32_t state, Event event)
{
    return dfa->next[(size_t)state * dfa->event_count + event];
}

static inline uint32_t dfa_walk(const Dfa *dfa, uint32_t state, const Event *events, size_t length)
{
    for (size_t index = 0; index < length; index++)
        state = dfa_step(dfa, state, events[index]);
    return state;
}

/* Sets `traffic` from the steps that the runs tried. */
bool dfa_count_traffic(Dfa *dfa, const Run *runs, size_t count, whyseq_error **error);

/* Whether every edge of `state` leads back to it. */
bool dfa_is_sink(const Dfa *dfa, uint32_t state);

/* The smallest equivalent automaton. Its states are numbered breadth first from the start, which
 * is 0, so equivalent automata give equal tables. Merged states add their traffic.
 * Time: states * events * log(states). */
Dfa *dfa_minimise(const Dfa *dfa, whyseq_error **error);

typedef whyseq_verdict (*VerdictJoin)(whyseq_verdict left, whyseq_verdict right);
/* A VerdictJoin: blocked before fail before pass. */
whyseq_verdict verdict_worse(whyseq_verdict left, whyseq_verdict right);
/* Runs two automata over the same events side by side, and minimises the result. Fails with
 * WHYSEQ_ERROR_LIMIT past `state_limit` pairs of states. */
Dfa *dfa_product(const Dfa *left, const Dfa *right, VerdictJoin join, size_t state_limit,
                 whyseq_error **error);

/* The Events of a shortest run with that verdict, or null if there is none. */
GArray *dfa_shortest_run(const Dfa *dfa, whyseq_verdict verdict);
/* The Events of a shortest run on which two automata over the same events give different verdicts,
 * or null if there is none. Time and memory: about linear in the two tables. */
GArray *dfa_shortest_difference(const Dfa *left, const Dfa *right);
bool dfa_equivalent(const Dfa *left, const Dfa *right);
