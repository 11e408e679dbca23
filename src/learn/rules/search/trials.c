/* Choosing a kind of trial, and following it up. The kinds are in trial_*.c. */
#include "learn/rules/search/trial_tools.h"

#include <math.h>

/* A rule that seldom blocks must not shield tries from one that does: in a finished model any
 * blocking rule that matches decides. */
static void put_blocking_rules_first(Scorer *scorer, unsigned event)
{
    DraftGuard *guard = &scorer->draft.guards[event], before = *guard;
    const Tally *tally = &scorer->guards[event].tally;
    guard->rule_count = 0;
    for (int blocking = 1; blocking >= 0; blocking--)
        for (unsigned rule = 0; rule < before.rule_count; rule++)
            if ((2 * tally->blocked[rule] > tally->tried[rule]) == blocking)
                guard->rules[guard->rule_count++] = before.rules[rule];
}

static void tidy(Scorer *scorer)
{
    scorer_settle(scorer);
    FOR_EACH_MEMBER (event, scorer->guarded)
        put_blocking_rules_first(scorer, event);
    draft_remove_unused(&scorer->draft, scorer->guarded);
    scorer_settle(scorer);
}

/* Fits the guard to the changed register. If the trial is then near a gain, offers the register to
 * every guard, since sharing may pay for it. */
static void follow_up(Trial *trial, unsigned changed)
{
    Scorer *scorer = trial->scorer;
    refit_guards(trial, only(trial->event), only(changed), 0);
    tidy(scorer);
    bool is_new = fabs(scorer->total - trial->before) > LEAST_GAIN;
    if (!is_new || !is_within(trial, 3) || !(trial->draft->used & only(changed)))
        return;
    refit_guards(trial, scorer->guarded, only(changed), 0);
    FOR_EACH_MEMBER (index, guard_sources(trial->guard))
        climb_register(scorer, index, trial->random);
    tidy(scorer);
}

static const struct {
    int (*run)(Trial *trial);
    unsigned early_weight, later_weight;
} kinds[] = {
    {invent_test, 5, 5},
    {borrow_test, 2, 2},
    {fork_register, 1, 1},
    {split_register, 1, 1},
    {rebuild_guard, 2, 2},
    {drop_register, 1, 1},
    {merge_registers, 1, 1},
    {shake_register, 1, 1},
    {extend_family, 1, 1},
    {vary_family, 1, 1},
    /* Early on, a condition would patch up a poor register that ought to be replaced. */
    {invent_condition, 0, 1},
    {borrow_condition, 0, 2},
    {import_guards, 0, 2},
    {import_rule, 0, 2},
};

void run_trial(Scorer *scorer, unsigned event, const Donors *donors, Random *random)
{
    size_t chosen = 0;
    for (unsigned kind = 0, sum = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        unsigned weight = donors->count ? kinds[kind].later_weight : kinds[kind].early_weight;
        sum += weight;
        if (random_below(random, sum) < weight)
            chosen = kind;
    }
    Trial trial = {.scorer = scorer,
                   .draft = &scorer->draft,
                   .event = event,
                   .guard = &scorer->draft.guards[event],
                   .random = random,
                   .donors = donors,
                   .before = scorer->total};
    int changed = kinds[chosen].run(&trial);
    tidy(scorer);
    if (changed != NOTHING && trial.draft->used & only(changed))
        follow_up(&trial, changed);
}
