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
