/* Each way of running a guard set, against the slow and obvious one. */
#include "base/random.h"
#include "learn/rules/guard_words.h"
#include "support/fixtures.h"

enum {
    EVENTS = 6,
    GUARDS = 8,
    LENGTH = 30
};

static Test random_test(const GuardSet *set, size_t first, Random *random)
{
    unsigned index = first + random_below(random, set->register_count - first);
    return (Test){index, 1 + random_below(random, set->registers[index].top),
                  random_below(random, 2)};
}

static Operation random_operation(const Register *target, Random *random)
{
    Operation operation = random_below(random, OPERATION_COUNT);
    return operation == OPERATION_TOGGLE && target->top > 1 ? OPERATION_RAISE : operation;
}

static void randomise_register(GuardSet *set, size_t index, Random *random)
{
    Register *target = &set->registers[index];
    target->top = random_below(random, 2) ? 1 : 1 + random_below(random, 6);
    target->start = random_below(random, target->top + 1);
    target->usual = random_below(random, 4) ? OPERATION_KEEP : random_operation(target, random);
    target->effects = g_new(Effect, EVENTS);
    for (unsigned event = 0; event < EVENTS; event++) {
        Effect effect = {event, random_operation(target, random), random_operation(target, random)};
        if (index + 1 < set->register_count && random_below(random, set->register_count) < 3)
            effect.condition = random_test(set, index + 1, random);
        else
            effect.otherwise = effect.operation;
        if (random_below(random, 2))
            target->effects[target->effect_count++] = effect;
    }
}

static GuardSet *random_set(size_t register_count, Random *random)
{
    GuardSet *set = guard_set_new(EVENTS, register_count, GUARDS);
    for (size_t index = register_count; index-- > 0;)
        randomise_register(set, index, random);
    for (size_t index = 0; index < GUARDS; index++) {
        Guard *guard = &set->guards[index];
        *guard = (Guard){random_below(random, EVENTS), 1 + random_below(random, MAX_TESTS),
                         .chance = (index < GUARDS / 2 ? 0.6 : 0.1) + 0.3 * random_real(random)};
        for (unsigned test = 0; test < guard->test_count; test++)
            guard->tests[test] = random_test(set, 0, random);
    }
    for (size_t event = 0; event < EVENTS; event++)
        set->base_chances[event] = 0.01 * random_real(random);
    guard_set_index(set);
    return set;
}

static int slow_result(const Register *target, Event event, const uint8_t *values, int value)
{
    Operation operation = target->usual;
    for (const Effect *effect = target->effects; effect < target->effects + target->effect_count;
         effect++)
        if (effect->event == event)
            operation =
                test_holds(effect->condition, values) ? effect->operation : effect->otherwise;
    switch (operation) {
    case OPERATION_SET:
        return target->top;
    case OPERATION_CLEAR:
        return 0;
    case OPERATION_RAISE:
        return MIN(value + 1, target->top);
    case OPERATION_LOWER:
        return MAX(value - 1, 0);
    case OPERATION_TOGGLE:
        return 1 - value;
    case OPERATION_RESET:
        return target->start;
    default:
        return value;
    }
}

static uint32_t slow_blocked_step(const GuardSet *set, int32_t rule, const Run *run)
{
    uint8_t values[MAX_REGISTERS], before[MAX_REGISTERS];
    guard_set_start(set, values);
    for (uint32_t step = 0; step < run->length; step++) {
        for (int32_t index = 0; index < GUARDS / 2; index++)
            if ((rule == WHOLE_MODEL || rule == index) &&
                set->guards[index].event == run->events[step] &&
                guard_matches(&set->guards[index], values))
                return step + 1;
        memcpy(before, values, set->register_count);
        for (size_t index = 0; index < set->register_count; index++)
            values[index] =
                slow_result(&set->registers[index], run->events[step], before, before[index]);
    }
    return 0;
}

static Run random_run(Event *events, Random *random)
{
    Run run = {events, random_below(random, LENGTH)};
    for (uint32_t step = 0; step < run.length; step++)
        events[step] = random_below(random, EVENTS);
    return run;
}

/* A run by itself is walked alone. In a batch it starts in a crowd, which the longest outlast. */
static void test_predict(void)
{
    static const size_t sizes[] = {1, 8, 40}, counts[] = {100, 509, 700, 1030};
    Random random = random_new(1, 0);
    unsigned blocked_count = 0;
    for (unsigned trial = 0; trial < 24; trial++) {
        g_autoptr(GuardSet) made = random_set(sizes[trial % G_N_ELEMENTS(sizes)], &random);
        g_autoptr(json_t) json = guard_set_save(made);
        g_autoptr(GuardSet) set = guard_set_load(json, EVENTS, nullptr);
        size_t count = counts[trial % G_N_ELEMENTS(counts)];
        g_autoptr(Dataset) runs = whyseq_runs_new();
        for (size_t index = 0; index < count; index++) {
            Event events[LENGTH];
            Run run = random_run(events, &random);
            g_assert_true(dataset_add(runs, &run, nullptr));
        }
        g_autofree Judgement *together = g_new(Judgement, count);
        guard_set_predict(set, runs->runs, count, together);
        for (size_t index = 0; index < count; index++) {
            Judgement alone;
            guard_set_predict(set, &runs->runs[index], 1, &alone);
            g_assert_cmpuint(alone.step, ==,
                             slow_blocked_step(made, WHOLE_MODEL, &runs->runs[index]));
            g_assert_cmpmem(&alone, sizeof alone, &together[index], sizeof alone);
            g_assert_cmpint(alone.score > 0.5F, ==, alone.verdict == WHYSEQ_BLOCKED);
            blocked_count += alone.step > 1;
        }
    }
    g_assert_cmpuint(blocked_count, >, 1000);
}

static void test_automata(void)
{
    Random random = random_new(2, 0);
    for (unsigned trial = 0; trial < 30; trial++) {
        g_autoptr(GuardSet) set = random_set(5, &random);
        for (int32_t rule = WHOLE_MODEL; rule < GUARDS / 2; rule++) {
            g_autoptr(Dfa) dfa = guard_set_automaton(set, rule, 100000, nullptr);
            for (unsigned repeat = 0; repeat < 30; repeat++) {
                Event events[LENGTH];
                Run run = random_run(events, &random);
                g_assert_cmpint(dfa->verdicts[dfa_walk(dfa, dfa->start, events, run.length)], ==,
                                slow_blocked_step(set, rule, &run) ? WHYSEQ_BLOCKED : WHYSEQ_PASS);
            }
        }
    }
}

static void assert_refused(const GuardSet *set, const char *field)
{
    g_autoptr(json_t) json = guard_set_save(set);
    g_autoptr(whyseq_error) error = nullptr;
    g_assert_null(guard_set_load(json, EVENTS, &error));
    assert_error_says(error, field);
}

static void test_damage(void)
{
    Random random = random_new(3, 0);
    g_autoptr(GuardSet) set = random_set(3, &random);
    set->base_chances[0] = 0.7F;
    assert_refused(set, "base_chances");
    set->guards[GUARDS - 1].tests[0].level = MAX_TOP + 1;
    assert_refused(set, "level");
    set->guards[0].chance = 0.1F;
    assert_refused(set, "chance");
    set->registers[1].effect_count = 1;
    set->registers[1].effects[0] = (Effect){0, OPERATION_SET, OPERATION_CLEAR, {1, 1}};
    assert_refused(set, "register");
    set->registers[2].start = MAX_TOP;
    assert_refused(set, "start");
}

/* Each label that a sentence or a note mentions has a note of its own. */
static void test_labels(void)
{
    g_autoptr(Dataset) names = runs_from_text("pass: a b c d e f\n");
    g_autoptr(GRegex) label = g_regex_new("(?<=switch |counter )[A-Z][0-9]*", 0, 0, nullptr);
    Random random = random_new(4, 0);
    unsigned mentions = 0;
    for (unsigned trial = 0; trial < 30; trial++) {
        g_autoptr(GuardSet) set = random_set(6, &random);
        g_autoptr(Explanation) explanation = explanation_new();
        guard_set_explain(set, names->alphabet, explanation);
        g_assert_cmpuint(explanation->rules->len, ==, GUARDS / 2);
        GPtrArray *notes = explanation->notes;
        for (unsigned place = 0; place < GUARDS / 2 + notes->len; place++) {
            const char *text =
                place < notes->len
                    ? notes->pdata[place]
                    : g_array_index(explanation->rules, RuleSummary, place - notes->len).sentence;
            g_autoptr(GMatchInfo) match = nullptr;
            for (g_regex_match(label, text, 0, &match); g_match_info_matches(match);
                 g_match_info_next(match, nullptr)) {
                g_autofree char *letter = g_match_info_fetch(match, 0);
                g_assert_cmpuint(*letter - 'A', <, notes->len);
                g_assert_cmpint(strchr(notes->pdata[*letter - 'A'], ' ')[1], ==, *letter);
                mentions++;
            }
        }
    }
    g_assert_cmpuint(mentions, >, 100);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/guard_set/predict", test_predict);
    g_test_add_func("/guard_set/automata", test_automata);
    g_test_add_func("/guard_set/damage", test_damage);
    g_test_add_func("/guard_set/labels", test_labels);
    return g_test_run();
}
