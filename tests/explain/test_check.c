/* The lazy searches of check and diff are compared with searching whole product automata. */
#include "whyseq/check.h"

#include "automata/regex.h"
#include "base/random.h"
#include "model/machine.h"
#include "support/fixtures.h"

enum {
    MODELS = 8,
    STATE_LIMIT = 1000000
};

/* Runs whose verdicts are partly random give models with many tangled rules of both verdicts. */
static whyseq_model *tangled_model(uint64_t seed)
{
    g_autoptr(Dataset) runs = toy_runs(seed & 1 ? "cmpd" : "3excl", 60, 6, seed);
    Random random = random_new(seed, 1);
    for (size_t index = 0; index < runs->count; index++) {
        Run *run = &runs->runs[index];
        if (run->verdict == WHYSEQ_PASS &&
            (run->events[1] == run->events[4] || !random_below(&random, 8)))
            run->verdict = WHYSEQ_FAIL;
    }
    return learn_model(runs, seed & 2 ? "regex" : "rules", nullptr);
}

static whyseq_verdict passes_and_matches(whyseq_verdict model, whyseq_verdict pattern)
{
    return model == WHYSEQ_PASS && pattern == WHYSEQ_FAIL ? WHYSEQ_FAIL : WHYSEQ_PASS;
}

static whyseq_verdict verdict_on(const whyseq_model *model, const Dataset *runs, size_t index)
{
    g_autofree Judgement *judgements = g_new(Judgement, runs->count);
    trained_judge(model, runs, 1, judgements);
    return judgements[index].verdict;
}

/* Returns whether there was a match. */
static bool assert_check_agrees(const whyseq_model *model, const Dfa *whole, const char *pattern)
{
    g_autoptr(RegexPool) pool = regex_pool_new(whole->event_count);
    const Regex *regex;
    g_assert_true(regex_parse(pool, pattern, model->alphabet, &regex, nullptr));
    g_autoptr(Dfa) target = regex_to_dfa(regex, whole->event_count, STATE_LIMIT, nullptr);
    g_autoptr(Dfa) both = dfa_product(whole, target, passes_and_matches, STATE_LIMIT, nullptr);
    g_autoptr(GArray) expected = dfa_shortest_run(both, WHYSEQ_FAIL);

    g_autoptr(whyseq_error) error = nullptr;
    g_autoptr(Dataset) found = whyseq_check(model, pattern, nullptr, nullptr, &error);
    assert_no_error(error);
    g_assert_cmpuint(found->count, ==, expected != nullptr);
    if (!expected)
        return false;
    const Run *run = &found->runs[0];
    g_assert_cmpuint(run->length, ==, expected->len);
    g_assert_cmpint(verdict_on(model, found, 0), ==, WHYSEQ_PASS);
    g_assert_cmpint(target->verdicts[dfa_walk(target, 0, run->events, run->length)], ==,
                    WHYSEQ_FAIL);
    return true;
}

static void test_check(void)
{
    static const char *const patterns[] = {
        "4",   "0 1",           "^ 4",          "0 1 .* 2",      "1 2 3",
        "^ $", "3 [^2]* 4 4 $", "(0 | 1){3} 2", "^ [^2]* 4 .* 3"};
    size_t matched = 0;
    for (uint64_t seed = 0; seed < MODELS; seed++) {
        g_autoptr(whyseq_model) model = tangled_model(seed);
        g_autoptr(Dfa) whole = model_automaton(model->model, WHOLE_MODEL, STATE_LIMIT, nullptr);
        for (size_t index = 0; index < G_N_ELEMENTS(patterns); index++)
            matched += assert_check_agrees(model, whole, patterns[index]);
    }
    g_assert_cmpuint(matched, >, MODELS);
    g_assert_cmpuint(matched, <, MODELS * (G_N_ELEMENTS(patterns) - 1));
}

static void assert_diff_agrees(const whyseq_model *before, const whyseq_model *after)
{
    g_autoptr(Dfa) left = model_automaton(before->model, WHOLE_MODEL, STATE_LIMIT, nullptr);
    g_autoptr(Dfa) right = model_automaton(after->model, WHOLE_MODEL, STATE_LIMIT, nullptr);
    g_autoptr(GArray) expected = dfa_shortest_difference(left, right);
    g_autoptr(whyseq_error) error = nullptr;
    whyseq_difference *difference = whyseq_diff(before, after, nullptr, nullptr, &error);
    assert_no_error(error);
    const Dataset *runs = whyseq_difference_runs(difference);
    g_assert_cmpint(runs->count ? (int)runs->runs[0].length : -1, ==,
                    expected ? (int)expected->len : -1);
    for (size_t index = 0; index < runs->count; index++) {
        g_assert_cmpint(verdict_on(after, runs, index), ==, runs->runs[index].verdict);
        g_assert_cmpint(verdict_on(before, runs, index), !=, runs->runs[index].verdict);
    }
    whyseq_difference_free(difference);
}

static void test_diff(void)
{
    g_autoptr(GPtrArray) models = g_ptr_array_new_with_free_func((GDestroyNotify)whyseq_model_free);
    for (uint64_t seed = 0; seed < MODELS; seed++)
        g_ptr_array_add(models, tangled_model(seed));
    g_autoptr(Dataset) runs = toy_runs("cmpd", 600, 10, 1);
    g_ptr_array_add(models, learn_model(runs, "regex", nullptr));
    g_ptr_array_add(models, learn_model(runs, "rules", nullptr));
    g_ptr_array_add(models, learn_model(runs, "lstar", "teacher=regex"));
    for (guint before = 0; before < models->len; before++)
        for (guint after = 0; after < models->len; after++)
            assert_diff_agrees(models->pdata[before], models->pdata[after]);
}

/* Each of 40 tools needs its own key, so the whole automaton has 2^40 states. */
static whyseq_model *vast_model(void)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    for (int tool = 0; tool < 40; tool++)
        for (int other = 1; other <= 4; other++)
            g_string_append_printf(
                text,
                "pass: key%1$d tool%1$d\nblocked: !tool%1$d\n"
                "pass: key%1$d key%2$d tool%1$d\npass: key%2$d key%1$d tool%2$d tool%1$d\n"
                "blocked: key%2$d !tool%1$d\n",
                tool, (tool + other) % 40);
    g_autoptr(Dataset) runs = runs_from_text(text->str);
    return learn_model(runs, "regex", nullptr);
}

static void test_vast_product(void)
{
    g_autoptr(whyseq_model) model = vast_model();
    g_assert_null(model_automaton(model->model, WHOLE_MODEL, 1000, nullptr));
    g_autoptr(Dataset) found = whyseq_check(model, "tool7 tool31", nullptr, nullptr, nullptr);
    g_autofree char *text = runs_to_text(found);
    g_assert_cmpstr(text, ==, "pass: key31 key7 tool7 tool31\n");
    g_autoptr(Dataset) none = whyseq_check(model, "^ [^key9]* tool9", nullptr, nullptr, nullptr);
    g_assert_cmpuint(none->count, ==, 0);
}

static void test_bound_is_never_a_no(void)
{
    g_autoptr(Dataset) runs = toy_runs("cmpd", 600, 10, 1);
    g_autoptr(whyseq_model) regex = learn_model(runs, "regex", nullptr);
    g_autoptr(whyseq_model) automaton = learn_model(runs, "lstar", "teacher=regex");
    g_autoptr(whyseq_settings) settings = settings_from_text("states=1");
    g_autoptr(whyseq_error) error = nullptr, other = nullptr;
    g_assert_null(whyseq_check(regex, "1 2 3", settings, nullptr, &error));
    assert_error_says(error, "cannot tell");
    g_assert_null(whyseq_diff(regex, automaton, settings, nullptr, &other));
    g_assert_cmpint(whyseq_error_status(other), ==, WHYSEQ_ERROR_LIMIT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/check/against-product", test_check);
    g_test_add_func("/check/diff-against-product", test_diff);
    g_test_add_func("/check/vast-product", test_vast_product);
    g_test_add_func("/check/bound-is-never-a-no", test_bound_is_never_a_no);
    return g_test_run();
}
