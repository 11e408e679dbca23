/* The automaton that L* has so far, with the words that reach and tell apart its states. */
#pragma once

#include "automata/dfa.h"

typedef GArray Word; /* Of Event. */

/* `prefix`, which may be null, followed by `length` events. */
Word *word_new(const Word *prefix, const Event *events, size_t length);

static inline const Event *word_events(const Word *word)
{
    return (const Event *)word->data;
}

constexpr uint32_t NO_SEPARATOR = UINT32_MAX;

/* A suffix on which some states differ. The chain upwards from a state's last separator tells it
 * from every other state. */
typedef struct {
    Word *suffix;
    uint32_t above;
} Separator;

typedef struct {
    Word *access;
    uint32_t last_separator;
} KnownState;

/* Complete at all times, so that learning can stop anywhere. */
typedef struct {
    Dfa dfa; /* Starts in state 0. */
    KnownState *states;
    size_t capacity;
    size_t state_limit;
    GArray *separators; /* Separator */
} Hypothesis;

Hypothesis hypothesis_new(size_t event_count, size_t state_limit);
void hypothesis_clear(Hypothesis *hypothesis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hypothesis, hypothesis_clear)

/* Takes `access`, and adds a state whose edges all lead back to it. There must be room. */
uint32_t hypothesis_add_state(Hypothesis *hypothesis, Word *access, whyseq_verdict verdict);
void hypothesis_remove_states(Hypothesis *hypothesis);
/* Takes `suffix`. */
uint32_t hypothesis_add_separator(Hypothesis *hypothesis, Word *suffix, uint32_t above);

static inline const Separator *hypothesis_separator(const Hypothesis *hypothesis, uint32_t index)
{
    return &g_array_index(hypothesis->separators, Separator, index);
}
