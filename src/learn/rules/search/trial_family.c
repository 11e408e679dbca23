/* Trials that change all the readers of a register at once, for what no single guard could pay for.
 */
#include "learn/rules/search/trial_tools.h"

static Test *find_test(DraftRule *rule, unsigned index)
{
    for (Test *test = rule->tests; test < rule->tests + rule->test_count; test++)
        if (test->index == index)
            return test;
    return nullptr;
}

/* Alternates between the register and its readers, whose levels depend on each other. */
static void climb_together(Trial *trial, unsigned index)
{
    Members readers = draft_readers(trial->draft, trial->scorer->guarded, only(index));
    if (!is_within(trial, 20 * __builtin_popcountll(readers)))
        return;
    refit_guards(trial, readers, only(index), 0);
    if (draft_readers(trial->draft, readers, only(index)))
        climb_register(trial->scorer, index, trial->random);
}

/* Gives all the rules that read a register one more test, or a new one in place of another. */
int extend_family(Trial *trial)
{
    int index = pick_upstream_seldom(trial);
    Test test;
    if (index == NOTHING || !add_seed(trial, &test))
        return NOTHING;
    bool replaces = by_chance(trial, 0.5);
    FOR_EACH_MEMBER (event, trial->scorer->guarded) {
        DraftGuard *guard = &trial->draft->guards[event];
        for (DraftRule *rule = guard->rules; rule < guard->rules + guard->rule_count; rule++) {
            Test *common = find_test(rule, index);
            if (common && replaces && rule->test_count > 1)
                rule->tests[common == rule->tests] = test;
            else if (common && rule->test_count < MAX_TESTS)
                rule->tests[rule->test_count++] = test;
        }
    }
    grow_seed(trial, test.index);
    climb_together(trial, test.index);
    return test.index;
}

/* A copy of a flag that only `entry` turns on: the other events that did now turn it off. */
static DraftRegister narrow_flag(const DraftRegister *flag, unsigned entry)
{
    DraftRegister mode = {.top = 1};
    FOR_EACH_MEMBER (event, flag->events) {
        Effect effect = flag->effects[event];
        Operation operation = event == entry ? OPERATION_SET : OPERATION_CLEAR;
        effect.operation = effect.operation == OPERATION_KEEP ? OPERATION_KEEP : operation;
        effect.otherwise = effect.otherwise == OPERATION_KEEP ? OPERATION_KEEP : operation;
        draft_set_effect(&mode, effect);
    }
    return mode;
}

/* Each reader of the register gains a rule that, in the mode, reads a variant of it. */
static int add_variant(Trial *trial, unsigned index, const DraftRegister *flag)
{
    int mode = draft_add_register(trial->draft, flag);
    int variant = draft_add_register(trial->draft, &trial->draft->registers[index]);
    if (variant == NOTHING)
        return NOTHING;
    FOR_EACH_MEMBER (event, draft_readers(trial->draft, trial->scorer->guarded, only(index))) {
        DraftGuard *guard = &trial->draft->guards[event];
        unsigned place = 0;
        while (!find_test(&guard->rules[place], index))
            place++;
        DraftRule rule = guard->rules[place];
        if (rule.test_count == MAX_TESTS || guard->rule_count == MAX_RULES)
            continue;
        find_test(&rule, index)->index = variant;
        rule.tests[rule.test_count++] = (Test){mode, 1};
        draft_insert_rule(guard, place + 1, &rule);
    }
    grow_seed(trial, variant);
    climb_register(trial->scorer, mode, trial->random);
    return variant;
}

static void remove_rules_reading(Trial *trial, unsigned index)
{
    FOR_EACH_MEMBER (event, trial->scorer->guarded) {
        DraftGuard *guard = &trial->draft->guards[event];
        for (unsigned rule = guard->rule_count; rule-- > 0;)
            if (find_test(&guard->rules[rule], index))
                draft_remove_rule(guard, rule);
    }
}

/* The events that can move a flag away from its start. */
static Members entries_of(const DraftRegister *flag)
{
    Operation away = flag->start ? OPERATION_CLEAR : OPERATION_SET;
    Members entries = 0;
    FOR_EACH_MEMBER (event, flag->events)
        if (flag->effects[event].operation == away || flag->effects[event].otherwise == away)
            entries |= only(event);
    return entries;
}

/* Supposes that a flag stands for a few modes, and that in each the readers of a counter follow a
 * variant of it, as the rows of a list do under its filters. */
int vary_family(Trial *trial)
{
    Members flags = 0, sources = guard_sources(trial->guard);
    FOR_EACH_MEMBER (source, sources)
        flags |= trial->draft->registers[source].top == 1 ? only(source) : 0;
    int index = pick_member(trial, sources & ~flags), old = pick_member(trial, flags);
    if (index == NOTHING || old == NOTHING || by_chance(trial, 0.5))
        return NOTHING;
    DraftRegister flag = trial->draft->registers[old];
    Members entries = entries_of(&flag);
    if (!entries || __builtin_popcountll(entries) > 3)
        return NOTHING;
    if (by_chance(trial, 0.7))
        remove_rules_reading(trial, old);
    else
        entries = only(pick_member(trial, entries));
    Members variants = 0;
    FOR_EACH_MEMBER (entry, entries) {
        DraftRegister mode = narrow_flag(&flag, entry);
        int variant = add_variant(trial, index, &mode);
        variants |= variant == NOTHING ? 0 : only(variant);
    }
    draft_remove_unused(trial->draft, trial->scorer->guarded);
    scorer_settle(trial->scorer);
    FOR_EACH_MEMBER (variant, variants & trial->draft->used)
        climb_together(trial, variant);
    return pick_member(trial, variants);
}
