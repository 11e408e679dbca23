#include "automata/dfa.h"

/* Leaves room for the few tables of this size that minimising needs. */
constexpr size_t MAX_EDGES = (size_t)1 << 28;

Dfa *dfa_new(size_t state_count, size_t event_count, whyseq_error **error)
{
    if (state_count > MAX_EDGES / MAX(event_count, 1)) {
        fail(error, WHYSEQ_ERROR_LIMIT,
             "an automaton of %zu states and %zu events is past the limit of %zu edges",
             state_count, event_count, MAX_EDGES);
        return nullptr;
    }
    g_autoptr(Dfa) dfa = g_new0(Dfa, 1);
    dfa->state_count = state_count;
    dfa->event_count = event_count;
    dfa->next =
        allocate_large(state_count * event_count + 1, sizeof *dfa->next, "an automaton", error);
    dfa->verdicts = allocate_large(state_count + 1, 1, "an automaton", error);
    if (!dfa->next || !dfa->verdicts)
        return nullptr;
    memset(dfa->verdicts, WHYSEQ_PASS, state_count);
    return g_steal_pointer(&dfa);
}

void dfa_free(Dfa *dfa)
{
    if (!dfa)
        return;
    g_free(dfa->next);
    g_free(dfa->verdicts);
    g_free(dfa->traffic);
    g_free(dfa);
}

bool dfa_count_traffic(Dfa *dfa, const Run *runs, size_t count, whyseq_error **error)
{
    g_free(dfa->traffic);
    dfa->traffic = allocate_large((size_t)dfa->state_count * dfa->event_count + 1,
                                  sizeof *dfa->traffic, "an automaton", error);
    if (!dfa->traffic)
        return false;
    for (size_t index = 0; index < count; index++) {
        const Run *run = &runs[index];
        uint32_t state = dfa->start;
        for (uint32_t step = 0; step < run_tried_length(run); step++) {
            dfa->traffic[(size_t)state * dfa->event_count + run->events[step]]++;
            state = dfa_step(dfa, state, run->events[step]);
        }
    }
    return true;
}

bool dfa_is_sink(const Dfa *dfa, uint32_t state)
{
    for (uint32_t event = 0; event < dfa->event_count; event++)
        if (dfa_step(dfa, state, event) != state)
            return false;
    return true;
}
