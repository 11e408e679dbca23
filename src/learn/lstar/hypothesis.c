#include "learn/lstar/hypothesis.h"

/* Keeps the table of a large alphabet within memory. */
constexpr int EDGE_LIMIT = 1 << 24;

Word *word_new(const Word *prefix, const Event *events, size_t length)
{
    Word *word = g_array_sized_new(false, false, sizeof(Event), length + 1);
    if (prefix)
        g_array_append_vals(word, prefix->data, prefix->len);
    return g_array_append_vals(word, events, length);
}

Hypothesis hypothesis_new(size_t event_count, size_t state_limit)
{
    return (Hypothesis){.dfa = {.event_count = event_count},
                        .state_limit = MIN(state_limit, EDGE_LIMIT / MAX(event_count, 1)),
                        .separators = g_array_new(false, false, sizeof(Separator))};
}

void hypothesis_remove_states(Hypothesis *hypothesis)
{
    while (hypothesis->dfa.state_count)
        g_array_unref(hypothesis->states[--hypothesis->dfa.state_count].access);
}

void hypothesis_clear(Hypothesis *hypothesis)
{
    hypothesis_remove_states(hypothesis);
    for (uint32_t index = 0; index < hypothesis->separators->len; index++)
        g_array_unref(hypothesis_separator(hypothesis, index)->suffix);
    g_array_unref(hypothesis->separators);
    g_free(hypothesis->states);
    g_free(hypothesis->dfa.next);
    g_free(hypothesis->dfa.verdicts);
}

uint32_t hypothesis_add_state(Hypothesis *hypothesis, Word *access, whyseq_verdict verdict)
{
    Dfa *dfa = &hypothesis->dfa;
    if (dfa->state_count == hypothesis->capacity) {
        hypothesis->capacity = 2 * hypothesis->capacity + 1;
        hypothesis->states = g_renew(KnownState, hypothesis->states, hypothesis->capacity);
        dfa->next = g_renew(uint32_t, dfa->next, hypothesis->capacity * dfa->event_count + 1);
        dfa->verdicts = g_renew(uint8_t, dfa->verdicts, hypothesis->capacity);
    }
    uint32_t state = dfa->state_count++;
    hypothesis->states[state] = (KnownState){access, NO_SEPARATOR};
    dfa->verdicts[state] = verdict;
    for (uint32_t event = 0; event < dfa->event_count; event++)
        dfa->next[(size_t)state * dfa->event_count + event] = state;
    return state;
}

uint32_t hypothesis_add_separator(Hypothesis *hypothesis, Word *suffix, uint32_t above)
{
    Separator separator = {suffix, above};
    g_array_append_val(hypothesis->separators, separator);
    return hypothesis->separators->len - 1;
}
