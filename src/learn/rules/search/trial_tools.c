#include "learn/rules/search/trial_tools.h"

bool by_chance(Trial *trial, double chance)
{
    return random_real(trial->random) < chance;
}

bool is_within(const Trial *trial, double loss)
{
    return trial->scorer->total < trial->before + loss;
}

int pick_member(Trial *trial, Members members)
{
    for (unsigned skip = random_below(trial->random, __builtin_popcountll(members)); skip; skip--)
        members &= members - 1;
    return members ? __builtin_ctzll(members) : NOTHING;
}

int pick_upstream(Trial *trial)
{
    return pick_member(trial, draft_upstream(trial->draft, guard_sources(trial->guard)));
}

int pick_upstream_seldom(Trial *trial)
{
    int index = pick_upstream(trial);
    if (index == NOTHING)
        return NOTHING;
    int readers = __builtin_popcountll(scorer_reach(trial->scorer, index).guards);
    return by_chance(trial, 1.0 / readers) ? index : NOTHING;
}

Test pick_test(Trial *trial, Members registers)
{
    int index = pick_member(trial, registers);
    if (index == NOTHING || by_chance(trial, 0.1))
        return (Test){PREVIOUS + pick_member(trial, trial->scorer->events), 1};
    unsigned levels = trial->draft->registers[index].top;
    if (by_chance(trial, 0.5))
        levels = MIN(levels, 2);
    return (Test){index, 1 + random_below(trial->random, levels), by_chance(trial, 0.5)};
}

DraftRule *pick_rule(Trial *trial)
{
    return &trial->guard->rules[random_below(trial->random, trial->guard->rule_count)];
}

void refit_guards(Trial *trial, Members guards, Members registers, Members previous)
{
    pool_fill(&trial->pool, trial->draft, registers & trial->draft->used, previous);
    FOR_EACH_MEMBER (event, guards)
        climb_guard(trial->scorer, event, &trial->pool);
}

bool add_seed(Trial *trial, Test *test)
{
    DraftRegister seed = {.top = 1, .start = by_chance(trial, 0.5)};
    *test = (Test){.level = 1, .below = by_chance(trial, 0.5)};
    if (by_chance(trial, 0.45)) {
        seed.start = by_chance(trial, 0.6) ? 0 : 1 + random_below(trial->random, 3);
        seed.top = seed.start + 4;
        if (by_chance(trial, 0.5))
            test->level += random_below(trial->random, seed.top - 1);
        test->below = by_chance(trial, test->level == 1 ? 0.8 : 0.5);
    } else if (by_chance(trial, 0.1)) {
        seed.usual = OPERATION_CLEAR;
    }
    if (by_chance(trial, 0.25))
        draft_set_effect(&seed, plain_effect(pick_member(trial, trial->scorer->events),
                                             pick_member(trial, draft_operations(&seed))));
    int index = draft_add_register(trial->draft, &seed);
    test->index = index;
    return index != NOTHING;
}

void grow_seed(Trial *trial, unsigned index)
{
    scorer_settle(trial->scorer);
    /* Setting and clearing gain faster at first, and would make every counter a flag. */
    if (trial->draft->registers[index].top > 1)
        climb_effects(trial->scorer, index,
                      only(OPERATION_KEEP) | only(OPERATION_RAISE) | only(OPERATION_LOWER),
                      trial->random);
    climb_register(trial->scorer, index, trial->random);
}
