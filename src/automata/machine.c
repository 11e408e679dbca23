#include "automata/machine.h"

#include "automata/state_set.h"

/* While exploring, an edge holds a final verdict, or FIRST_STATE plus the number of a state. The
 * automaton starts with one sink for each verdict to match, and minimising drops those unused. */
#define FIRST_STATE WHYSEQ_VERDICT_COUNT

static Dfa *assemble(const Machine *machine, const StateSet *states, const GArray *edges,
                     whyseq_error **error)
{
    size_t event_count = machine->event_count;
    g_autoptr(Dfa) dfa = dfa_new(FIRST_STATE + states->count, event_count, error);
    if (!dfa)
        return nullptr;
    dfa->start = FIRST_STATE;
    for (uint32_t sink = 0; sink < FIRST_STATE; sink++) {
        dfa->verdicts[sink] = sink;
        for (size_t event = 0; event < event_count; event++)
            dfa->next[sink * event_count + event] = sink;
    }
    if (edges->len)
        memcpy(dfa->next + FIRST_STATE * event_count, edges->data, edges->len * sizeof *dfa->next);
    g_autofree void *state = g_malloc(machine->state_size + 1);
    for (uint32_t number = 0; machine->verdict && number < states->count; number++) {
        memcpy(state, state_set_at(states, number), machine->state_size);
        dfa->verdicts[FIRST_STATE + number] = machine->verdict(machine->context, state);
    }
    return dfa_minimise(dfa, error);
}

Dfa *dfa_explore(const Machine *machine, size_t state_limit, whyseq_error **error)
{
    /* The edges grow in a GArray, which aborts rather than fails. */
    state_limit = MIN(state_limit, ((size_t)1 << 25) / MAX(machine->event_count, 1));
    g_auto(StateSet) states = {machine->state_size};
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(uint32_t));
    g_autofree void *state = g_malloc(machine->state_size + 1);
    if (state_set_add(&states, machine->start, error) == NO_STATE)
        return nullptr;
    for (uint32_t number = 0; number < states.count; number++) {
        for (size_t event = 0; event < machine->event_count; event++) {
            memcpy(state, state_set_at(&states, number), machine->state_size);
            uint32_t edge = machine->step(machine->context, state, event);
            if (edge == WHYSEQ_PASS) {
                uint32_t target = state_set_add(&states, state, error);
                if (target == NO_STATE)
                    return nullptr;
                edge = FIRST_STATE + target;
            }
            g_array_append_val(edges, edge);
        }
        if (states.count > state_limit) {
            fail(error, WHYSEQ_ERROR_LIMIT, "the automaton has more than %zu states", state_limit);
            return nullptr;
        }
    }
    return assemble(machine, &states, edges, error);
}
