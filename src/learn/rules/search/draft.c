#include "learn/rules/search/draft.h"

#include <string.h>

DraftRegister draft_previous(Test test)
{
    DraftRegister flag = {.top = 1, .usual = OPERATION_CLEAR};
    draft_set_effect(&flag, plain_effect(test.index - PREVIOUS, OPERATION_SET));
    return flag;
}

Effect draft_effect(const DraftRegister *target, unsigned event)
{
    return target->events & only(event) ? target->effects[event]
                                        : plain_effect(event, target->usual);
}

void draft_set_effect(DraftRegister *target, Effect effect)
{
    if (!effect_is_conditional(&effect))
        effect.condition = (Test){};
    else if (effect.condition.below)
        effect = (Effect){effect.event,
                          effect.otherwise,
                          effect.operation,
                          {effect.condition.index, effect.condition.level}};
    target->effects[effect.event] = effect;
    target->events &= ~only(effect.event);
    if (effect.operation != target->usual || effect.otherwise != target->usual)
        target->events |= only(effect.event);
}

static Operation plainest(const DraftRegister *target, Operation operation)
{
    bool is_flag = target->top == 1;
    if (operation == OPERATION_RESET && (target->start == 0 || target->start == target->top))
        return target->start ? OPERATION_SET : OPERATION_CLEAR;
    if (is_flag && (operation == OPERATION_RAISE || operation == OPERATION_LOWER))
        return operation == OPERATION_RAISE ? OPERATION_SET : OPERATION_CLEAR;
    return !is_flag && operation == OPERATION_TOGGLE ? OPERATION_RAISE : operation;
}

void draft_set_range(DraftRegister *target, unsigned start, unsigned top)
{
    target->start = start;
    target->top = top;
    target->usual = plainest(target, target->usual);
    FOR_EACH_MEMBER (event, target->events) {
        Effect effect = target->effects[event];
        effect.operation = plainest(target, effect.operation);
        effect.otherwise = plainest(target, effect.otherwise);
        draft_set_effect(target, effect);
    }
}

void draft_respell(Draft *draft)
{
    FOR_EACH_MEMBER (index, draft->used) {
        DraftRegister *target = &draft->registers[index];
        draft_set_range(target, target->start, target->top);
    }
}

Members draft_operations(const DraftRegister *target)
{
    Members operations = 0;
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++)
        operations |= only(plainest(target, operation));
    return operations;
}

int draft_add_register(Draft *draft, const DraftRegister *added)
{
    if (draft->used == ALL_MEMBERS)
        return -1;
    int index = __builtin_ctzll(~draft->used);
    draft->used |= only(index);
    draft->registers[index] = *added;
    return index;
}

void draft_insert_rule(DraftGuard *guard, unsigned place, const DraftRule *rule)
{
    memmove(&guard->rules[place + 1], &guard->rules[place],
            (guard->rule_count++ - place) * sizeof(DraftRule));
    guard->rules[place] = *rule;
}

void draft_remove_rule(DraftGuard *guard, unsigned rule)
{
    guard->rule_count--;
    memmove(&guard->rules[rule], &guard->rules[rule + 1],
            (guard->rule_count - rule) * sizeof(DraftRule));
}

void draft_remove_test(DraftGuard *guard, unsigned rule, unsigned test)
{
    DraftRule *edited = &guard->rules[rule];
    edited->tests[test] = edited->tests[--edited->test_count];
    if (edited->test_count == 0)
        draft_remove_rule(guard, rule);
}

static void stop_reading(DraftGuard *guard, unsigned index)
{
    for (unsigned rule = guard->rule_count; rule-- > 0;)
        for (unsigned test = guard->rules[rule].test_count; test-- > 0;)
            if (guard->rules[rule].tests[test].index == index)
                draft_remove_test(guard, rule, test);
}

void draft_remove_register(Draft *draft, unsigned index)
{
    draft->used &= ~only(index);
    for (unsigned event = 0; event < FOCUS_EVENTS; event++)
        stop_reading(&draft->guards[event], index);
    FOR_EACH_MEMBER (other, draft->used) {
        DraftRegister *reader = &draft->registers[other];
        FOR_EACH_MEMBER (event, reader->events) {
            Effect effect = reader->effects[event];
            Operation kept =
                effect.operation == reader->usual ? effect.otherwise : effect.operation;
            if (effect_is_conditional(&effect) && effect.condition.index == index)
                draft_set_effect(reader, plain_effect(event, kept));
        }
    }
}

void draft_remove_unused(Draft *draft, Members guarded)
{
    Members read = 0;
    FOR_EACH_MEMBER (event, guarded)
        read |= guard_sources(&draft->guards[event]);
    draft->used = draft_upstream(draft, read);
}

Members register_sources(const DraftRegister *target)
{
    Members sources = 0;
    FOR_EACH_MEMBER (event, target->events)
        if (effect_is_conditional(&target->effects[event]))
            sources |= test_source(target->effects[event].condition);
    return sources;
}

Members guard_sources(const DraftGuard *guard)
{
    Members sources = 0;
    for (unsigned rule = 0; rule < guard->rule_count; rule++)
        for (unsigned test = 0; test < guard->rules[rule].test_count; test++)
            sources |= test_source(guard->rules[rule].tests[test]);
    return sources;
}

Members draft_upstream(const Draft *draft, Members registers)
{
    for (Members visited = 0; visited != registers;) {
        unsigned index = __builtin_ctzll(registers & ~visited);
        visited |= only(index);
        registers |= register_sources(&draft->registers[index]);
    }
    return registers;
}

Members draft_downstream(const Draft *draft, unsigned index)
{
    Members found = only(index);
    for (Members before = 0; before != found;) {
        before = found;
        FOR_EACH_MEMBER (other, draft->used & ~found)
            if (register_sources(&draft->registers[other]) & found)
                found |= only(other);
    }
    return found;
}

Members draft_readers(const Draft *draft, Members guarded, Members registers)
{
    Members readers = 0;
    FOR_EACH_MEMBER (event, guarded)
        if (guard_sources(&draft->guards[event]) & registers)
            readers |= only(event);
    return readers;
}

GPtrArray *draft_tests_of(Draft *draft, unsigned index)
{
    GPtrArray *tests = g_ptr_array_new();
    for (DraftGuard *guard = draft->guards; guard < draft->guards + FOCUS_EVENTS; guard++)
        for (DraftRule *rule = guard->rules; rule < guard->rules + guard->rule_count; rule++)
            for (Test *test = rule->tests; test < rule->tests + rule->test_count; test++)
                if (test->index == index)
                    g_ptr_array_add(tests, test);
    FOR_EACH_MEMBER (other, draft->used)
        FOR_EACH_MEMBER (event, draft->registers[other].events) {
            Effect *effect = &draft->registers[other].effects[event];
            if (effect_is_conditional(effect) && effect->condition.index == index)
                g_ptr_array_add(tests, &effect->condition);
        }
    return tests;
}
