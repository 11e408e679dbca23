/* Climbing on a guard's rules and tests. */
#include "learn/rules/search/climb.h"

#include <string.h>

static void pool_add(Pool *pool, unsigned index, unsigned level)
{
    pool->tests[pool->count++] = (Test){index, level, false};
    pool->tests[pool->count++] = (Test){index, level, true};
}

static void pool_add_rule(Pool *pool, const DraftRule *rule)
{
    for (unsigned place = 0; place < pool->rule_count; place++)
        if (pool->rules[place].test_count == rule->test_count &&
            !memcmp(pool->rules[place].tests, rule->tests, rule->test_count * sizeof(Test)))
            return;
    if (pool->rule_count < POOL_RULES)
        pool->rules[pool->rule_count++] = *rule;
}

/* Controls in a row, such as the first, second and third item, differ only in a level. */
static void pool_add_variants(Pool *pool, const Draft *draft, const DraftRule *rule,
                              Members registers)
{
    for (unsigned place = 0; rule->test_count > 1 && place < rule->test_count; place++) {
        Test test = rule->tests[place];
        if (!(test_source(test) & registers))
            continue;
        DraftRule variant = *rule;
        for (int level = MAX(test.level - 2, 1);
             level <= MIN(test.level + 2, draft->registers[test.index].top); level++) {
            variant.tests[place].level = level;
            pool_add_rule(pool, &variant);
        }
    }
}

void pool_fill(Pool *pool, const Draft *draft, Members registers, Members previous)
{
    pool->count = pool->rule_count = 0;
    for (const DraftGuard *guard = draft->guards; guard < draft->guards + FOCUS_EVENTS; guard++)
        for (unsigned rule = 0; rule < guard->rule_count; rule++)
            pool_add_variants(pool, draft, &guard->rules[rule], registers);
    FOR_EACH_MEMBER (index, registers)
        for (unsigned level = 1; level <= draft->registers[index].top; level++)
            pool_add(pool, index, level);
    FOR_EACH_MEMBER (event, previous)
        pool_add(pool, PREVIOUS + event, 1);
}

/* One round of a climb: the guard as it stands, and the best of its neighbours so far. */
typedef struct {
    Scorer *scorer;
    unsigned event;
    DraftGuard *edited;
    DraftGuard settled, best;
    double best_gain;
} Round;

/* Judges the edit, and undoes it. */
static void consider(Round *round, GuardEdit edit)
{
    double gain = scorer_guard_gain(round->scorer, round->event, edit);
    if (gain > round->best_gain) {
        round->best_gain = gain;
        round->best = *round->edited;
    }
    *round->edited = round->settled;
}

static void consider_rule(Round *round, const DraftRule *rule)
{
    if (round->edited->rule_count == MAX_RULES)
        return;
    round->edited->rules[round->edited->rule_count++] = *rule;
    consider(round, RULES_IN_PLACE);
}

static void consider_test(Round *round, Test test)
{
    DraftGuard *guard = round->edited;
    consider_rule(round, &(DraftRule){1, {test}});
    for (DraftRule *rule = guard->rules; rule < guard->rules + guard->rule_count; rule++) {
        for (unsigned place = 0; place <= rule->test_count && place < MAX_TESTS; place++) {
            rule->tests[place] = test;
            rule->test_count += place == rule->test_count;
            consider(round, RULES_IN_PLACE);
        }
    }
}

static void consider_removals_and_order(Round *round)
{
    DraftGuard *guard = round->edited;
    for (unsigned rule = 0; rule < guard->rule_count; rule++) {
        draft_remove_rule(guard, rule);
        consider(round, RULES_MOVED);
        unsigned test_count = guard->rules[rule].test_count;
        for (unsigned test = 0; test_count > 1 && test < test_count; test++) {
            draft_remove_test(guard, rule, test);
            consider(round, RULES_IN_PLACE);
        }
        for (unsigned earlier = 0; earlier < rule; earlier++) {
            draft_remove_rule(guard, rule);
            draft_insert_rule(guard, earlier, &round->settled.rules[rule]);
            consider(round, RULES_MOVED);
        }
    }
}

void climb_guard(Scorer *scorer, unsigned event, const Pool *pool)
{
    DraftGuard *guard = &scorer->draft.guards[event];
    while (true) {
        Round round = {.scorer = scorer,
                       .event = event,
                       .edited = guard,
                       .settled = *guard,
                       .best_gain = LEAST_GAIN};
        consider_removals_and_order(&round);
        for (unsigned place = 0; place < pool->count; place++)
            consider_test(&round, pool->tests[place]);
        for (unsigned place = 0; place < pool->rule_count; place++)
            consider_rule(&round, &pool->rules[place]);
        if (round.best_gain <= LEAST_GAIN)
            return;
        *guard = round.best;
        scorer_settle(scorer);
    }
}
