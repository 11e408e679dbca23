/* Learning failure patterns from runs with a planted fault. */
#include "base/random.h"
#include "learn/rules/patterns/model.h"
#include "model/machine.h"
#include "support/fixtures.h"

/* The step, from 1, at which a run over the letters a to f fails; or 0. */
typedef size_t (*Fault)(const char *run);

static size_t phrase_fault(const char *run)
{
    const char *found = strstr(run, "abc");
    return found ? found - run + 3 : 0;
}

static size_t stale_fault(const char *run)
{
    bool stale = false;
    for (size_t index = 0; run[index]; index++) {
        if (stale && index && run[index - 1] == 'c' && run[index] == 'd')
            return index + 1;
        stale = run[index] == 'a' || (stale && run[index] != 'b');
    }
    return 0;
}

static size_t overflow_fault(const char *run)
{
    int depth = 0;
    for (size_t index = 0; run[index]; index++) {
        depth += (run[index] == 'a') - (run[index] == 'b' && depth > 0);
        if (depth == 5)
            return index + 1;
    }
    return 0;
}

static size_t leak_fault(const char *run)
{
    const char *opened = strrchr(run, 'a');
    return opened && !strchr(opened, 'b') ? strlen(run) : 0;
}

/* The damage is done by `a b`, and shows at the next f. */
static size_t late_fault(const char *run)
{
    const char *cause = strstr(run, "ab"), *effect = cause ? strchr(cause, 'f') : nullptr;
    return effect ? effect - run + 1 : 0;
}

/* No short list fits: it takes the sum of three counts. */
static size_t diffuse_fault(const char *run)
{
    int lead = 0;
    for (const char *event = run; *event; event++)
        lead += *event < 'd' ? 1 : -1;
    return lead > 3 ? strlen(run) : 0;
}

static Dataset *faulty_runs(Fault fault, int count, uint64_t seed)
{
    Random random = random_new(seed, 0);
    g_autoptr(GString) text = g_string_new(nullptr);
    for (int made = 0; made < count; made++) {
        char run[32] = {};
        for (int index = 10 + random_below(&random, 20); index-- > 0;)
            run[index] = 'a' + random_below(&random, 6);
        size_t step = fault(run);
        g_string_append(text, step ? "fail:" : "pass:");
        for (size_t index = 0; run[index]; index++)
            g_string_append_printf(text, " %s%c", index + 1 == step ? "!" : "", run[index]);
        g_string_append_c(text, '\n');
    }
    return runs_from_text(text->str);
}

static whyseq_model *learn_unmarked(Fault fault, const char *learner, const char *settings)
{
    g_autoptr(Dataset) runs = faulty_runs(fault, 300, 1);
    for (size_t index = 0; index < runs->count; index++)
        runs->runs[index].mark = 0;
    return learn_model(runs, learner, settings);
}

/* On fresh runs, every verdict and step is right, and the automaton and the stepper agree. */
static void assert_exact(const whyseq_model *trained, Fault fault, const char *sentence)
{
    g_assert_cmpuint(trained->explanation->rules->len, ==, 1);
    g_assert_cmpstr(g_array_index(trained->explanation->rules, RuleSummary, 0).sentence, ==,
                    sentence);
    g_autoptr(Dataset) fresh = faulty_runs(fault, 300, 2);
    g_autoptr(Dataset) runs = dataset_canonical(fresh, nullptr);
    const Model *model = trained->model;
    const Stepper *stepper = model->learner->stepper;
    g_autoptr(Dfa) dfa = model_automaton(model, WHOLE_MODEL, 10000, nullptr);
    g_autofree void *state = g_malloc(model_state_size(model));
    for (const Run *run = runs->runs; run < runs->runs + runs->count; run++) {
        Judgement judgement;
        model_predict(model, run, 1, 1, &judgement);
        g_assert_cmpint(judgement.verdict, ==, run->verdict);
        g_assert_cmpuint(judgement.step, ==, run->mark);
        g_assert_cmpint(judgement.rule, ==, run->mark ? 0 : NO_RULE);
        g_assert_cmpint(dfa->verdicts[dfa_walk(dfa, dfa->start, run->events, run->length)], ==,
                        run->verdict);
        stepper->start(model, state);
        for (uint32_t step = 1; step <= run->length; step++) {
            bool certain = fault != leak_fault && run->mark && step >= run->mark;
            g_assert_cmpint(stepper->judge(model, state, run->events[step - 1]).verdict, ==,
                            certain ? WHYSEQ_FAIL : WHYSEQ_PASS);
            stepper->advance(model, state, run->events[step - 1]);
        }
    }
}

typedef struct {
    const char *name;
    Fault fault;
    const char *sentence;
} Case;

static const Case cases[] = {
    {"/patterns/phrase", phrase_fault, "fails when [a b c] occurs"},
    {"/patterns/flag", stale_fault, "fails when [c d] occurs with some a since the last b"},
    {"/patterns/balance", overflow_fault,
     "fails when a occurs with at least 4 a not yet matched by b"},
    {"/patterns/end", leak_fault, "fails when the run ends with some a since the last b"},
};

static void test_case(const void *data)
{
    const Case *planted = data;
    g_autoptr(whyseq_model) trained = learn_unmarked(planted->fault, "rules", nullptr);
    assert_exact(trained, planted->fault, planted->sentence);
}

static void test_marks_give_the_step(void)
{
    g_autoptr(Dataset) runs = faulty_runs(late_fault, 60, 1);
    g_autoptr(whyseq_model) trained = learn_model(runs, "rules", nullptr);
    assert_exact(trained, late_fault, "fails when f occurs with some [a b] so far");
}

static void test_exact_list_needs_no_vote(void)
{
    g_autoptr(whyseq_model) trained = learn_unmarked(phrase_fault, "rules", "boost=true");
    assert_exact(trained, phrase_fault, cases[0].sentence);
}

static void test_vote_beats_list(void)
{
    g_autoptr(whyseq_model) list = learn_unmarked(diffuse_fault, "rules", nullptr);
    g_autoptr(whyseq_model) vote = learn_unmarked(diffuse_fault, "rules", "boost=true");
    g_autoptr(Dataset) fresh = faulty_runs(diffuse_fault, 1000, 2);
    g_assert_cmpfloat(model_accuracy(vote, fresh), >, model_accuracy(list, fresh) + 0.02);
    g_assert_false(model_has_automaton(vote->model, WHOLE_MODEL));
}

static void test_vote_quotes_only_rules_that_fired(void)
{
    g_autoptr(Dataset) given = faulty_runs(diffuse_fault, 100, 1);
    g_autoptr(Dataset) runs = dataset_canonical(given, nullptr);
    g_auto(Job) job = job_begin(nullptr);
    g_autoptr(Patterns) patterns =
        patterns_train(&(Training){runs, .job = &job}, &(PatternOptions){.boost = true}, nullptr);
    g_assert_nonnull(patterns->vote);
    g_autofree uint32_t *state = book_new_scratch(patterns->list);
    int quoted = 0;
    for (const Run *run = runs->runs; run < runs->runs + runs->count; run++) {
        Judgement judgement;
        patterns_predict(patterns, run, 1, &judgement);
        if (judgement.rule == NO_RULE)
            continue;
        g_assert_cmpint(judgement.verdict, ==, WHYSEQ_FAIL);
        g_assert_true(pattern_rule_fires(&book_rules(patterns->list)[judgement.rule],
                                         matcher_count(patterns->list->matcher, state, run)));
        quoted++;
    }
    g_assert_cmpint(quoted, >, 0);
}

static size_t random_fault(const char *run)
{
    return mix_bits(g_str_hash(run)) % 10 == 0;
}

static void test_noise_gives_no_rule(void)
{
    g_autoptr(whyseq_model) trained = learn_unmarked(random_fault, "rules", nullptr);
    g_assert_cmpuint(trained->explanation->rules->len, ==, 0);
}

static size_t overlapping_faults(const char *run)
{
    return strstr(run, "ab") || strstr(run, "cd") || strstr(run, "ef") || random_fault(run);
}

static void test_coverage_counts_each_run_once(void)
{
    g_autoptr(Dataset) runs = faulty_runs(overlapping_faults, 300, 1);
    g_autoptr(whyseq_model) trained = learn_unmarked(overlapping_faults, "rules", nullptr);
    Judgement judgements[300];
    trained_judge(trained, runs, 1, judgements);
    double failing = 0, caught = 0, held = 0, coverage = 0;
    for (size_t index = 0; index < runs->count; index++) {
        bool fails = runs->runs[index].verdict == WHYSEQ_FAIL;
        failing += fails;
        caught += fails && judgements[index].rule != NO_RULE;
    }
    const GArray *rules = trained->explanation->rules;
    for (guint rule = 0; rule < rules->len; rule++) {
        held += g_array_index(rules, RuleSummary, rule).held;
        coverage += g_array_index(rules, RuleSummary, rule).coverage;
    }
    g_assert_cmpfloat(held, >, caught);
    g_assert_cmpfloat_with_epsilon(coverage, caught / failing, 1e-9);
}

static void test_two_runs(void)
{
    g_autoptr(Dataset) runs = runs_from_text("pass:\nfail: a\n");
    g_autoptr(whyseq_model) trained = learn_model(runs, "rules", "boost=true");
    g_assert_cmpfloat(model_accuracy(trained, runs), ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++)
        g_test_add_data_func(cases[index].name, &cases[index], test_case);
    g_test_add_func("/patterns/marks-give-the-step", test_marks_give_the_step);
    g_test_add_func("/patterns/exact-list-needs-no-vote", test_exact_list_needs_no_vote);
    g_test_add_func("/patterns/vote-beats-list", test_vote_beats_list);
    g_test_add_func("/patterns/vote-quotes-fired-rules", test_vote_quotes_only_rules_that_fired);
    g_test_add_func("/patterns/noise-gives-no-rule", test_noise_gives_no_rule);
    g_test_add_func("/patterns/coverage", test_coverage_counts_each_run_once);
    g_test_add_func("/patterns/two-runs", test_two_runs);
    return g_test_run();
}
