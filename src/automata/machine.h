/* Automata given by a step function, whose states are found by exploring. */
#pragma once

#include "automata/dfa.h"

/* A state is `state_size` plain bytes, aligned as malloc aligns. Equal bytes must behave alike, so
 * clear padding and whatever no longer matters. */
typedef struct {
    const void *context;
    size_t state_size;
    size_t event_count;
    const void *start;
    /* Advances `state` and returns WHYSEQ_PASS; or returns the bad verdict that the run now has
     * whatever follows, and `state` is dropped. */
    whyseq_verdict (*step)(const void *context, void *state, Event event);
    /* The verdict of a run that ends in `state`. With null all such runs pass. */
    whyseq_verdict (*verdict)(const void *context, const void *state);
} Machine;

/* The machine's minimal automaton. Fails with WHYSEQ_ERROR_LIMIT if it meets more than
 * `state_limit` states before minimising. */
Dfa *dfa_explore(const Machine *machine, size_t state_limit, whyseq_error **error);
