/* Trials that change one register. */
#include "learn/rules/search/trial_tools.h"

/* Makes an effect, or all that are like it, depend on a new register. */
int invent_condition(Trial *trial)
{
    int index = pick_upstream_seldom(trial);
    Test test;
    if (index == NOTHING || !add_seed(trial, &test))
        return NOTHING;
    DraftRegister *target = &trial->draft->registers[index];
    bool is_new = !target->events || by_chance(trial, 0.25);
    Effect model =
        draft_effect(target, pick_member(trial, is_new ? trial->scorer->events : target->events));
    Operation other = is_new || by_chance(trial, 0.3) ? pick_member(trial, draft_operations(target))
                                                      : target->usual;
    Members events = by_chance(trial, 0.3) ? target->events : only(model.event);
    FOR_EACH_MEMBER (event, events) {
        Effect effect = draft_effect(target, event);
        if (effect.operation != model.operation || effect.otherwise != model.otherwise)
            continue;
        draft_set_effect(target, effect_is_conditional(&effect)
                                     ? (Effect){event, effect.operation, effect.otherwise, test}
                                     : (Effect){event, effect.operation, other, test});
    }
    grow_seed(trial, test.index);
    if (!trial->draft->registers[test.index].events || !is_within(trial, 6))
        return NOTHING;
    pool_fill(&trial->pool, trial->draft, only(test.index), 0);
    climb_conditions(trial->scorer, index, trial->scorer->events, &trial->pool);
    climb_register(trial->scorer, index, trial->random);
    return test.index;
}

/* Tries every condition on one effect, or one register as a condition of every effect. */
int borrow_condition(Trial *trial)
{
    int index = pick_upstream(trial);
    if (index == NOTHING)
        return NOTHING;
    Members events = trial->scorer->events, own = trial->draft->registers[index].events;
    if (own && by_chance(trial, 0.5)) {
        pool_fill(&trial->pool, trial->draft, trial->draft->used, events);
        events = only(pick_member(trial, own));
    } else {
        Test test = pick_test(trial, trial->draft->used);
        trial->pool.count = 2;
        trial->pool.tests[0] = trial->pool.tests[1] = test;
        trial->pool.tests[1].below = !test.below;
    }
    if (!climb_conditions(trial->scorer, index, events, &trial->pool))
        return NOTHING;
    climb_register(trial->scorer, index, trial->random);
    return index;
}

/* Makes the register's readers do with the others. */
int drop_register(Trial *trial)
{
    int index = pick_upstream_seldom(trial);
    if (index == NOTHING)
        return NOTHING;
    Members readers = draft_readers(trial->draft, trial->scorer->guarded, only(index));
    draft_remove_register(trial->draft, index);
    scorer_settle(trial->scorer);
    refit_guards(trial, readers, ALL_MEMBERS, trial->scorer->events);
    FOR_EACH_MEMBER (source, guard_sources(trial->guard))
        climb_register(trial->scorer, source, trial->random);
    return NOTHING;
}

/* Lets another register do the work of this one too. */
int merge_registers(Trial *trial)
{
    int index = pick_upstream(trial);
    int other =
        index == NOTHING
            ? NOTHING
            : pick_member(trial, trial->draft->used & ~draft_downstream(trial->draft, index));
    if (other == NOTHING)
        return NOTHING;
    bool inverted = by_chance(trial, 0.3);
    g_autoptr(GPtrArray) tests = draft_tests_of(trial->draft, index);
    for (unsigned place = 0; place < tests->len; place++) {
        Test *test = tests->pdata[place];
        *test = (Test){other, MIN(test->level, trial->draft->registers[other].top),
                       test->below != inverted};
    }
    trial->draft->used &= ~only(index);
    draft_respell(trial->draft);
    scorer_settle(trial->scorer);
    if (!is_within(trial, 60))
        return NOTHING;
    climb_register(trial->scorer, other, trial->random);
    return other;
}

/* Turns a flag into a counter that the same events raise and lower. */
static void count_instead(Trial *trial, DraftRegister *target)
{
    draft_set_range(target, target->start, 4);
    Operation cleared = by_chance(trial, 0.5) ? OPERATION_LOWER : OPERATION_CLEAR;
    FOR_EACH_MEMBER (event, target->events) {
        Effect effect = target->effects[event];
        if (!effect_is_conditional(&effect))
            draft_set_effect(target, plain_effect(event, effect.operation == OPERATION_CLEAR
                                                             ? cleared
                                                             : OPERATION_RAISE));
    }
}

int shake_register(Trial *trial)
{
    int index = pick_upstream(trial);
    if (index == NOTHING)
        return NOTHING;
    DraftRegister *target = &trial->draft->registers[index];
    if (target->top == 1 && by_chance(trial, 0.4)) {
        count_instead(trial, target);
    } else {
        FOR_EACH_MEMBER (event, target->events)
            if (by_chance(trial, 0.3))
                draft_set_effect(target,
                                 plain_effect(event, pick_member(trial, draft_operations(target))));
    }
    scorer_settle(trial->scorer);
    climb_register(trial->scorer, index, trial->random);
    return index;
}
