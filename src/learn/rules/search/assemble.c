#include "learn/rules/search/assemble.h"

#include <stdlib.h>
#include <string.h>

/* While assembling, a register comes after those that it reads; finishing reverses the order. */
struct Assembly {
    size_t event_count;
    GArray *registers, *guards;
};

Assembly *assembly_new(size_t event_count)
{
    Assembly *assembly = g_new(Assembly, 1);
    *assembly = (Assembly){event_count, g_array_new(false, false, sizeof(Register)),
                           g_array_new(false, false, sizeof(Guard))};
    return assembly;
}

static bool registers_equal(const Register *left, const Register *right)
{
    return left->top == right->top && left->start == right->start && left->usual == right->usual &&
           left->effect_count == right->effect_count &&
           !memcmp(left->effects, right->effects, left->effect_count * sizeof(Effect));
}

static int by_event(const void *left, const void *right)
{
    return ((const Effect *)left)->event - ((const Effect *)right)->event;
}

/* Takes the effects. */
static unsigned store(Assembly *assembly, Register added)
{
    qsort(added.effects, added.effect_count, sizeof(Effect), by_event);
    for (unsigned index = 0; index < assembly->registers->len; index++) {
        if (registers_equal(&added, &g_array_index(assembly->registers, Register, index))) {
            g_free(added.effects);
            return index;
        }
    }
    return g_array_append_val(assembly->registers, added)->len - 1;
}

/* The test, reading a stored register in place of the draft's. */
static Test translate(Assembly *assembly, const Focus *focus, const Draft *draft, Test test,
                      uint16_t *stored)
{
    if (!stored[test.index]) {
        DraftRegister source =
            test.index < PREVIOUS ? draft->registers[test.index] : draft_previous(test);
        Register added = {.top = source.top,
                          .start = source.start,
                          .usual = source.usual,
                          .effects = g_new(Effect, 1 + __builtin_popcountll(source.events))};
        FOR_EACH_MEMBER (event, source.events) {
            Effect effect = source.effects[event];
            effect.event = focus->events[event];
            if (effect_is_conditional(&effect))
                effect.condition = translate(assembly, focus, draft, effect.condition, stored);
            added.effects[added.effect_count++] = effect;
        }
        stored[test.index] = 1 + store(assembly, added);
    }
    test.index = stored[test.index] - 1;
    return test;
}

void assembly_add(Assembly *assembly, const Focus *focus, const Draft *draft)
{
    uint16_t stored[PREVIOUS + FOCUS_EVENTS] = {}; /* Positions, from 1. */
    if (assembly->registers->len + G_N_ELEMENTS(stored) > MAX_REGISTERS)
        return;
    FOR_EACH_MEMBER (event, focus->guarded) {
        for (unsigned place = 0; place < draft->guards[event].rule_count; place++) {
            const DraftRule *rule = &draft->guards[event].rules[place];
            Guard guard = {focus->events[event], rule->test_count, .chance = 0.5F / (place + 1)};
            for (unsigned test = 0; test < rule->test_count; test++)
                guard.tests[test] = translate(assembly, focus, draft, rule->tests[test], stored);
            g_array_append_val(assembly->guards, guard);
        }
    }
}

GuardSet *assembly_finish(Assembly *assembly)
{
    GuardSet *set =
        guard_set_new(assembly->event_count, assembly->registers->len, assembly->guards->len);
    size_t last = set->register_count - 1;
    for (size_t index = 0; index < set->register_count; index++) {
        Register *target = &set->registers[index];
        *target = g_array_index(assembly->registers, Register, last - index);
        for (Effect *effect = target->effects; effect < target->effects + target->effect_count;
             effect++)
            if (effect_is_conditional(effect))
                effect->condition.index = last - effect->condition.index;
    }
    for (size_t index = 0; index < set->guard_count; index++) {
        Guard *guard = &set->guards[index];
        *guard = g_array_index(assembly->guards, Guard, index);
        for (unsigned test = 0; test < guard->test_count; test++)
            guard->tests[test].index = last - guard->tests[test].index;
    }
    g_array_unref(assembly->registers);
    g_array_unref(assembly->guards);
    g_free(assembly);
    guard_set_index(set);
    return set;
}
