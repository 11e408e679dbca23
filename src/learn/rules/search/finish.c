#include "learn/rules/search/finish.h"

#include <string.h>

#include "learn/rules/search/climb.h"

static Operation opposite(Operation operation)
{
    static const Operation opposites[OPERATION_COUNT] = {
        [OPERATION_SET] = OPERATION_CLEAR,     [OPERATION_CLEAR] = OPERATION_SET,
        [OPERATION_RAISE] = OPERATION_LOWER,   [OPERATION_LOWER] = OPERATION_RAISE,
        [OPERATION_TOGGLE] = OPERATION_TOGGLE, [OPERATION_RESET] = OPERATION_RESET};
    return opposites[operation];
}

/* Lets the register hold its distance from the top instead. */
static void mirror(Draft *draft, unsigned index, const GPtrArray *tests)
{
    DraftRegister *target = &draft->registers[index];
    target->start = target->top - target->start;
    target->usual = opposite(target->usual);
    FOR_EACH_MEMBER (event, target->events) {
        target->effects[event].operation = opposite(target->effects[event].operation);
        target->effects[event].otherwise = opposite(target->effects[event].otherwise);
    }
    for (unsigned place = 0; place < tests->len; place++) {
        Test *test = tests->pdata[place];
        *test = (Test){index, target->top + 1 - test->level, !test->below};
    }
    draft_respell(draft);
}

static bool is_read_at(const GPtrArray *tests, unsigned level)
{
    for (unsigned place = 0; place < tests->len; place++)
        if (((const Test *)tests->pdata[place])->level == level)
            return true;
    return false;
}

static bool is_upside_down(const DraftRegister *target, const GPtrArray *tests)
{
    if (target->top == 1 && target->usual != OPERATION_KEEP)
        return target->usual == OPERATION_SET;
    return target->start == target->top ||
           (target->start && is_read_at(tests, target->top) && !is_read_at(tests, 1));
}

/* Sharing a register is cheap, so a test may read an intricate one only to learn what came last. */
static void prefer_previous(Scorer *scorer, unsigned event, Test *test)
{
    Test shared = *test;
    Tally before = scorer->guards[event].tally;
    FOR_EACH_MEMBER (previous, scorer->draft.registers[shared.index].events) {
        for (int below = 0; below < 2; below++) {
            *test = (Test){PREVIOUS + previous, 1, below};
            scorer_settle(scorer);
            if (memcmp(&before, &scorer->guards[event].tally, sizeof before) == 0)
                return;
        }
    }
    *test = shared;
    scorer_settle(scorer);
}

static void simplify_tests(Scorer *scorer)
{
    FOR_EACH_MEMBER (event, scorer->guarded) {
        DraftGuard *guard = &scorer->draft.guards[event];
        for (DraftRule *rule = guard->rules; rule < guard->rules + guard->rule_count; rule++)
            for (Test *test = rule->tests; test < rule->tests + rule->test_count; test++)
                if (test->index < PREVIOUS &&
                    scorer->draft.registers[test->index].usual != OPERATION_KEEP)
                    prefer_previous(scorer, event, test);
    }
    draft_remove_unused(&scorer->draft, scorer->guarded);
    scorer_settle(scorer);
}

void finish_draft(Scorer *scorer)
{
    simplify_tests(scorer);
    FOR_EACH_MEMBER (index, scorer->draft.used) {
        const DraftRegister *target = &scorer->draft.registers[index];
        g_autoptr(GPtrArray) tests = draft_tests_of(&scorer->draft, index);
        if (is_upside_down(target, tests))
            mirror(&scorer->draft, index, tests);
        scorer_settle(scorer);
        if (!is_read_at(tests, target->top))
            widen_counter(scorer, index, MIN(target->top + 4, MAX_TOP - target->top));
    }
}
