/* Trials that copy rules, with the registers that they read, from another draft of the focus. */
#include "learn/rules/search/trial_tools.h"

#include <string.h>

typedef struct {
    Draft *draft;
    const Draft *donor;
    uint8_t places[DRAFT_REGISTERS]; /* Of the donor's registers in `draft`, from 1; or 0. */
} Import;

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

/* Makes rules of the donor read registers of the draft, which gains those that it has no equal of.
 * Fails if the draft is full. */
static bool import_rules(Import *import, DraftRule *rules, unsigned count)
{
    for (DraftRule *rule = rules; rule < rules + count; rule++)
        for (unsigned test = 0; test < rule->test_count; test++)
            if (!import_test(import, &rule->tests[test]))
                return false;
    return true;
}

static const Draft *pick_donor(Trial *trial)
{
    return &trial->donors->drafts[random_below(trial->random, trial->donors->count)];
}

/* Takes a donor's guard, and perhaps those that share a register with it. */
int import_guards(Trial *trial)
{
    Import import = {trial->draft, pick_donor(trial)};
    Members guards = only(trial->event);
    int shared = pick_member(trial, guard_sources(&import.donor->guards[trial->event]));
    if (shared != NOTHING && by_chance(trial, 0.6))
        guards = draft_readers(import.donor, trial->scorer->guarded, only(shared));
    FOR_EACH_MEMBER (event, guards) {
        DraftGuard guard = import.donor->guards[event];
        if (!import_rules(&import, guard.rules, guard.rule_count))
            return NOTHING;
        trial->draft->guards[event] = guard;
    }
    draft_remove_unused(trial->draft, trial->scorer->guarded);
    if (scorer_settle(trial->scorer) != trial->before && is_within(trial, 25))
        refit_guards(trial, guards, ALL_MEMBERS, 0);
    return shared == NOTHING ? NOTHING : import.places[shared] - 1;
}

int import_rule(Trial *trial)
{
    Import import = {trial->draft, pick_donor(trial)};
    const DraftGuard *given = &import.donor->guards[trial->event];
    if (!given->rule_count || trial->guard->rule_count == MAX_RULES)
        return NOTHING;
    DraftRule rule = given->rules[random_below(trial->random, given->rule_count)];
    if (!import_rules(&import, &rule, 1))
        return NOTHING;
    Test test = rule.tests[random_below(trial->random, rule.test_count)];
    trial->guard->rules[trial->guard->rule_count++] = rule;
    scorer_settle(trial->scorer);
    if (test.index >= PREVIOUS)
        return NOTHING;
    refit_guards(trial, trial->scorer->guarded, only(test.index), 0);
    if (draft_readers(trial->draft, trial->scorer->guarded, only(test.index)))
        climb_register(trial->scorer, test.index, trial->random);
    return test.index;
}
