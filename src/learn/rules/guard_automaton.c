/* Guards as an automaton, whose states are the values of the registers that they read. */
#include "automata/machine.h"
#include "learn/rules/guard_set.h"

/* Some of a set's blocking guards, and the registers that they depend on. */
typedef struct {
    const GuardSet *set;
    int32_t rule;
    bool *needed;
} Part;

static void mark_needed(Part *part)
{
    const GuardSet *set = part->set;
    for (size_t rule = 0; rule < set->blocking_count; rule++)
        for (unsigned test = 0; test < set->guards[rule].test_count; test++)
            if (part->rule == WHOLE_MODEL || (size_t)part->rule == rule)
                part->needed[set->guards[rule].tests[test].index] = true;
    for (size_t index = 0; index < set->register_count; index++) {
        const Register *target = &set->registers[index];
        for (uint32_t place = 0; part->needed[index] && place < target->effect_count; place++)
            if (effect_is_conditional(&target->effects[place]))
                part->needed[target->effects[place].condition.index] = true;
    }
}

static void forget_unneeded(const Part *part, uint8_t *values)
{
    for (size_t index = 0; index < part->set->register_count; index++)
        values[index] *= part->needed[index];
}

static bool blocks(const Part *part, const uint8_t *values, Event event)
{
    if (part->rule == WHOLE_MODEL)
        return guard_set_judge(part->set, values, event).verdict == WHYSEQ_BLOCKED;
    const Guard *guard = &part->set->guards[part->rule];
    return guard->event == event && guard_matches(guard, values);
}

static whyseq_verdict step(const void *context, void *state, Event event)
{
    const Part *part = context;
    if (blocks(part, state, event))
        return WHYSEQ_BLOCKED;
    guard_set_advance(part->set, state, event);
    forget_unneeded(part, state);
    return WHYSEQ_PASS;
}

Dfa *guard_set_automaton(const GuardSet *set, int32_t rule, size_t state_limit,
                         whyseq_error **error)
{
    size_t size = MAX(set->register_count, 1);
    g_autofree bool *needed = g_new0(bool, size);
    g_autofree uint8_t *start = g_malloc0(size);
    Part part = {set, rule, needed};
    mark_needed(&part);
    guard_set_start(set, start);
    forget_unneeded(&part, start);
    Machine machine = {.context = &part,
                       .state_size = size,
                       .event_count = set->event_count,
                       .start = start,
                       .step = step};
    return dfa_explore(&machine, state_limit, error);
}
