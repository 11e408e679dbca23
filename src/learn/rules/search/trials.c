#include "learn/rules/search/trials.h"

#include "learn/rules/search/import.h"

typedef struct {
    Scorer *scorer;
    Draft *draft;
    unsigned event;
    DraftGuard *guard;
    Random *random;
    const Repertoire *repertoire;
    double before; /* The total when the trial began. */
    Pool pool;
} Trial;

#define NOTHING (-1)

static bool by_chance(Trial *trial, double chance)
{
    return random_real(trial->random) < chance;
}

/* Whether more climbing may yet make the trial a gain. */
static bool is_within(const Trial *trial, double loss)
{
    return trial->scorer->total < trial->before + loss;
}

/* A random member, or NOTHING. */
static int pick(Trial *trial, Members members)
{
    for (unsigned skip = random_below(trial->random, __builtin_popcountll(members)); skip; skip--)
        members &= members - 1;
    return members ? __builtin_ctzll(members) : NOTHING;
}

static int pick_upstream(Trial *trial)
{
    return pick(trial, draft_upstream(trial->draft, guard_sources(trial->guard)));
}

/* For slow trials. Every guard that depends on a register gives it turns, and makes each slower. */
static int pick_upstream_seldom(Trial *trial)
{
    int index = pick_upstream(trial);
    if (index == NOTHING)
        return NOTHING;
    int readers = __builtin_popcountll(scorer_reach(trial->scorer, index).guards);
    return by_chance(trial, 1.0 / readers) ? index : NOTHING;
}

static Test pick_test(Trial *trial, Members registers)
{
    int index = pick(trial, registers);
    if (index == NOTHING || by_chance(trial, 0.1))
        return (Test){PREVIOUS + pick(trial, trial->scorer->events), 1};
    unsigned levels = trial->draft->registers[index].top;
    if (by_chance(trial, 0.5))
        levels = MIN(levels, 2);
    return (Test){index, 1 + random_below(trial->random, levels), by_chance(trial, 0.5)};
}

static DraftRule *pick_rule(Trial *trial)
{
    return &trial->guard->rules[random_below(trial->random, trial->guard->rule_count)];
}

static void refit(Trial *trial, Members guards, Members registers, Members previous)
{
    pool_fill(&trial->pool, trial->draft, registers & trial->draft->used, previous);
    FOR_EACH_MEMBER (event, guards)
        climb_guard(trial->scorer, event, &trial->pool);
}

/* Adds a register that does little or nothing yet, and a test of it. */
static bool add_seed(Trial *trial, Test *test)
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
        draft_set_effect(&seed, plain_effect(pick(trial, trial->scorer->events),
                                             pick(trial, draft_operations(&seed))));
    int index = draft_add_register(trial->draft, &seed);
    test->index = index;
    return index != NOTHING;
}

static void grow_seed(Trial *trial, unsigned index)
{
    scorer_settle(trial->scorer);
    /* Setting and clearing gain faster at first, and would make every counter a flag. */
    if (trial->draft->registers[index].top > 1)
        climb_effects(trial->scorer, index,
                      only(OPERATION_KEEP) | only(OPERATION_RAISE) | only(OPERATION_LOWER),
                      trial->random);
    climb_register(trial->scorer, index, trial->random);
}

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

/* Each kind of trial returns the register that it changed most, or NOTHING. */

static int invent_test(Trial *trial)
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
static int borrow_test(Trial *trial)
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
static int fork_register(Trial *trial)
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

/* Makes an effect, or all that are like it, depend on a new register. */
static int invent_condition(Trial *trial)
{
    int index = pick_upstream_seldom(trial);
    Test test;
    if (index == NOTHING || !add_seed(trial, &test))
        return NOTHING;
    DraftRegister *target = &trial->draft->registers[index];
    bool is_new = !target->events || by_chance(trial, 0.25);
    Effect model =
        draft_effect(target, pick(trial, is_new ? trial->scorer->events : target->events));
    Operation other =
        is_new || by_chance(trial, 0.3) ? pick(trial, draft_operations(target)) : target->usual;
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
static int borrow_condition(Trial *trial)
{
    int index = pick_upstream(trial);
    if (index == NOTHING)
        return NOTHING;
    Members events = trial->scorer->events, own = trial->draft->registers[index].events;
    if (own && by_chance(trial, 0.5)) {
        pool_fill(&trial->pool, trial->draft, trial->draft->used, events);
        events = only(pick(trial, own));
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
static int drop_register(Trial *trial)
{
    int index = pick_upstream_seldom(trial);
    if (index == NOTHING)
        return NOTHING;
    Members readers = draft_readers(trial->draft, trial->scorer->guarded, only(index));
    draft_remove_register(trial->draft, index);
    scorer_settle(trial->scorer);
    refit(trial, readers, ALL_MEMBERS, trial->scorer->events);
    FOR_EACH_MEMBER (source, guard_sources(trial->guard))
        climb_register(trial->scorer, source, trial->random);
    return NOTHING;
}

static Test *find_test(DraftRule *rule, unsigned index)
{
    for (Test *test = rule->tests; test < rule->tests + rule->test_count; test++)
        if (test->index == index)
            return test;
    return NULL;
}

/* Alternates between the register and its readers, whose levels depend on each other. */
static void climb_together(Trial *trial, unsigned index)
{
    Members readers = draft_readers(trial->draft, trial->scorer->guarded, only(index));
    if (!is_within(trial, 8 * __builtin_popcountll(readers)))
        return;
    refit(trial, readers, only(index), 0);
    if (draft_readers(trial->draft, readers, only(index)))
        climb_register(trial->scorer, index, trial->random);
}

/* Gives all the rules that read a register one more test, or a new one in place of their last. */
static int extend_family(Trial *trial)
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

/* A mode that one event enters, and that the others which bear on an old flag leave. */
static int add_mode(Trial *trial)
{
    int old = pick_upstream(trial);
    Members events = trial->draft->registers[old].events;
    if (!events || by_chance(trial, 0.2))
        events = only(pick(trial, trial->scorer->events));
    DraftRegister mode = {.top = 1};
    FOR_EACH_MEMBER (event, events)
        draft_set_effect(&mode, plain_effect(event, OPERATION_CLEAR));
    draft_set_effect(&mode, plain_effect(pick(trial, events), OPERATION_SET));
    return draft_add_register(trial->draft, &mode);
}

/* Supposes that in some mode the readers of a register follow a variant of it, as the rows of a
 * list do under a filter. */
static int vary_family(Trial *trial)
{
    int index = pick(trial, guard_sources(trial->guard));
    if (index == NOTHING || !by_chance(trial, 0.3))
        return NOTHING;
    int mode = add_mode(trial);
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
    climb_together(trial, variant);
    return variant;
}

/* Lets another register do the work of this one too. */
static int merge_registers(Trial *trial)
{
    int index = pick_upstream(trial);
    int other = index == NOTHING
                    ? NOTHING
                    : pick(trial, trial->draft->used & ~draft_downstream(trial->draft, index));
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

static int shake_register(Trial *trial)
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
                                 plain_effect(event, pick(trial, draft_operations(target))));
    }
    scorer_settle(trial->scorer);
    climb_register(trial->scorer, index, trial->random);
    return index;
}

static int refit_guard(Trial *trial)
{
    if (trial->guard->rule_count && by_chance(trial, 0.5))
        draft_remove_rule(trial->guard, pick_rule(trial) - trial->guard->rules);
    if (by_chance(trial, 0.5))
        place_test(trial, pick_test(trial, trial->draft->used));
    scorer_settle(trial->scorer);
    refit(trial, only(trial->event), ALL_MEMBERS, trial->scorer->events);
    return NOTHING;
}

static const Draft *pick_donor(Trial *trial)
{
    const Repertoire *repertoire = trial->repertoire;
    return &repertoire->donors[random_below(trial->random, repertoire->donor_count)];
}

/* Takes a donor's guard, and perhaps those that share a register with it. */
static int import_guards(Trial *trial)
{
    Import import = {trial->draft, pick_donor(trial)};
    Members guards = only(trial->event);
    int shared = pick(trial, guard_sources(&import.donor->guards[trial->event]));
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
        refit(trial, guards, ALL_MEMBERS, 0);
    return shared == NOTHING ? NOTHING : import.places[shared] - 1;
}

static int import_rule(Trial *trial)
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
    refit(trial, trial->scorer->guarded, only(test.index), 0);
    if (draft_readers(trial->draft, trial->scorer->guarded, only(test.index)))
        climb_register(trial->scorer, test.index, trial->random);
    return test.index;
}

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

void run_trial(Scorer *scorer, unsigned event, const Repertoire *repertoire, Random *random)
{
    enum {
        PLAIN_KINDS = 15
    };
    static int (*const kinds[])(Trial *) = {
        invent_test,      invent_test,      invent_test,      invent_test,   invent_test,
        borrow_test,      borrow_test,      fork_register,    drop_register, merge_registers,
        shake_register,   refit_guard,      refit_guard,      extend_family, vary_family,
        invent_condition, borrow_condition, borrow_condition, import_guards, import_guards,
        import_rule,      import_rule};
    Trial trial = {scorer, &scorer->draft, event, &scorer->draft.guards[event], random, repertoire};
    double before = trial.before = scorer->total;
    unsigned kind =
        random_below(random, repertoire->conditions ? G_N_ELEMENTS(kinds) : PLAIN_KINDS);
    int changed = kinds[kind](&trial);
    tidy(scorer);
    if (changed != NOTHING && trial.draft->used & only(changed)) {
        refit(&trial, only(event), only(changed), 0);
        tidy(scorer);
        bool is_new = scorer->total > before + LEAST_GAIN || scorer->total < before - LEAST_GAIN;
        if (is_new && scorer->total < before + 3 && trial.draft->used & only(changed)) {
            refit(&trial, scorer->guarded, only(changed), 0);
            FOR_EACH_MEMBER (index, guard_sources(trial.guard))
                climb_register(scorer, index, random);
            tidy(scorer);
        }
    }
}
