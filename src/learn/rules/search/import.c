#include "learn/rules/search/import.h"

#include <string.h>

static bool registers_equal(const DraftRegister *left, const DraftRegister *right)
{
    if (left->top != right->top || left->start != right->start || left->usual != right->usual ||
        left->events != right->events)
        return false;
    FOR_EACH_MEMBER (event, left->events)
        if (memcmp(&left->effects[event], &right->effects[event], sizeof(Effect)) != 0)
            return false;
    return true;
}

static int find_or_add(Draft *draft, const DraftRegister *wanted)
{
    FOR_EACH_MEMBER (index, draft->used)
        if (registers_equal(&draft->registers[index], wanted))
            return index;
    return draft_add_register(draft, wanted);
}

static bool import_test(Import *import, Test *test)
{
    if (test->index >= PREVIOUS)
        return true;
    uint8_t *place = &import->places[test->index];
    if (!*place) {
        DraftRegister copy = import->donor->registers[test->index];
        FOR_EACH_MEMBER (event, copy.events)
            if (effect_is_conditional(&copy.effects[event]) &&
                !import_test(import, &copy.effects[event].condition))
                return false;
        *place = 1 + find_or_add(import->draft, &copy);
    }
    test->index = *place - 1;
    return *place;
}

bool import_rules(Import *import, DraftRule *rules, unsigned count)
{
    for (DraftRule *rule = rules; rule < rules + count; rule++)
        for (unsigned test = 0; test < rule->test_count; test++)
            if (!import_test(import, &rule->tests[test]))
                return false;
    return true;
}
