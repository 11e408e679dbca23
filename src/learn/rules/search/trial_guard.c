/* Trials that change the rules of one guard. */
#include "learn/rules/search/trial_tools.h"

/* Puts the test in a new rule, or adds it to an old one, or lets it replace a test. */
static void place_test(Trial *trial, Test test)
{
    DraftGuard *guard = trial->guard;
    if (guard->rule_count == MAX_RULES || (guard->rule_count && by_chance(trial, 0.55))) {
        DraftRule *rule = pick_rule(trial);
        if (rule->test_count < MAX_TESTS && by_chance(trial, 0.6))
            rule->tests[rule->test_count++] = test;
        else
            rule->tests[random_below(trial->random, rule->test_count)] = test;
        return;
    }
    DraftRule rule = {1, {test}};
    if (trial->draft->used & ~test_source(test) && by_chance(trial, 0.4)) {
        Members among = by_chance(trial, 0.5) ? guard_sources(guard) : trial->draft->used;
        rule.tests[rule.test_count++] = pick_test(trial, among & ~test_source(test));
    }
    guard->rules[guard->rule_count++] = rule;
}

int invent_test(Trial *trial)
{
    if (by_chance(trial, 0.1))
        trial->guard->rule_count = 0;
    Test test;
    if (!add_seed(trial, &test))
        return NOTHING;
    place_test(trial, test);
    grow_seed(trial, test.index);
    return test.index;
}

/* Reads a register that is there already, or a copy that is free to grow apart from it. */
int borrow_test(Trial *trial)
{
    Test test = pick_test(trial, trial->draft->used);
    if (test.index < PREVIOUS && by_chance(trial, 0.6)) {
        int copy = draft_add_register(trial->draft, &trial->draft->registers[test.index]);
        test.index = copy == NOTHING ? test.index : copy;
    }
    place_test(trial, test);
    scorer_settle(trial->scorer);
    if (test.index >= PREVIOUS)
        return NOTHING;
    climb_register(trial->scorer, test.index, trial->random);
    return test.index;
}

/* Gives one test a register of its own, a copy or a flag in place of the previous event, and looks
 * for triggers of two events. */
int fork_register(Trial *trial)
{
    if (!trial->guard->rule_count)
        return NOTHING;
    DraftRule *rule = pick_rule(trial);
    Test *test = &rule->tests[random_below(trial->random, rule->test_count)];
    DraftRegister copy =
        test->index < PREVIOUS ? trial->draft->registers[test->index] : draft_previous(*test);
    int index = draft_add_register(trial->draft, &copy);
    if (index == NOTHING)
        return NOTHING;
    test->index = index;
    if (by_chance(trial, 0.3))
        *rule = (DraftRule){1, {*test}};
    scorer_settle(trial->scorer);
    climb_register(trial->scorer, index, trial->random);
    pool_fill(&trial->pool, trial->draft, 0, trial->scorer->events);
    climb_conditions(trial->scorer, index, trial->draft->registers[index].events, &trial->pool);
    return index;
}

/* Supposes that one register blurs two: each gets a rule, and a share of the effects. */
int split_register(Trial *trial)
{
    DraftGuard *guard = trial->guard;
    if (!guard->rule_count || guard->rule_count == MAX_RULES)
        return NOTHING;
    DraftRule *rule = pick_rule(trial), twin = *rule;
    unsigned place = random_below(trial->random, rule->test_count);
    if (rule->tests[place].index >= PREVIOUS)
        return NOTHING;
    DraftRegister halves[2];
    halves[0] = halves[1] = trial->draft->registers[rule->tests[place].index];
    FOR_EACH_MEMBER (event, halves[0].events)
        if (by_chance(trial, 0.8))
            halves[by_chance(trial, 0.5)].events &= ~only(event);
    int first = draft_add_register(trial->draft, &halves[0]);
    int second = draft_add_register(trial->draft, &halves[1]);
    if (second == NOTHING)
        return NOTHING;
    rule->tests[place].index = first;
    twin.tests[place].index = second;
    guard->rules[guard->rule_count++] = twin;
    scorer_settle(trial->scorer);
    climb_register(trial->scorer, first, trial->random);
    climb_register(trial->scorer, second, trial->random);
    climb_register(trial->scorer, first, trial->random);
    return second;
}

int rebuild_guard(Trial *trial)
{
    if (trial->guard->rule_count && by_chance(trial, 0.5))
        draft_remove_rule(trial->guard, pick_rule(trial) - trial->guard->rules);
    if (by_chance(trial, 0.5))
        place_test(trial, pick_test(trial, trial->draft->used));
    scorer_settle(trial->scorer);
    refit_guards(trial, only(trial->event), ALL_MEMBERS, trial->scorer->events);
    return NOTHING;
}
