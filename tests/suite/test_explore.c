/* Exploring and shrinking through a callback. tests/cli/explore.sh covers runner processes. */
#include <stdatomic.h>

#include "checker.h"
#include "whyseq/explore.h"

static bool run_compound(void *calls, [[maybe_unused]] int job, const char *const *events,
                         size_t length, whyseq_answer *answer)
{
    ++*(atomic_size_t *)calls;
    answer->step = compound_blocked_step(events, length);
    answer->verdict = answer->step ? WHYSEQ_BLOCKED : WHYSEQ_PASS;
    return true;
}

static Dataset *explore_with(whyseq_exploration exploration, const char *text, whyseq_model **model,
                             whyseq_explore_report *report)
{
    g_autoptr(whyseq_settings) settings = settings_from_text(text);
    g_autoptr(whyseq_error) error = nullptr;
    Dataset *runs = whyseq_explore(&exploration, settings, &(whyseq_control){.threads = 1}, model,
                                   report, &error);
    assert_no_error(error);
    return runs;
}

static void test_learns_the_program(void)
{
    static const struct {
        const char *learner, *settings;
    } cases[] = {{"rules", "events=0,1,2,3,4 budget=300 length=8"},
                 {"lstar", "events=0,1,2,3,4 budget=3000"}};
    g_autoptr(Dataset) fresh = toy_runs("cmpd", 1000, 10, 9);
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        atomic_size_t calls = 0;
        whyseq_exploration exploration = {{nullptr, run_compound, &calls},
                                          .learner = cases[index].learner};
        g_autoptr(whyseq_model) model = nullptr;
        whyseq_explore_report report;
        g_autoptr(Dataset) runs = explore_with(exploration, cases[index].settings, &model, &report);
        g_assert_cmpuint(runs->count, ==, calls);
        g_assert_cmpuint(report.executed, ==, calls);
        g_assert_cmpuint(calls, <=, index ? 3000 : 300);
        g_assert_cmpuint(report.contradictions, ==, 0);
        g_assert_cmpfloat(model_accuracy(model, fresh), ==, 1);
    }
}

static void test_jobs_do_not_matter(void)
{
    atomic_size_t calls = 0;
    whyseq_exploration exploration = {{nullptr, run_compound, &calls}};
    g_autoptr(Dataset) alone =
        explore_with(exploration, "events=0,1,2,3,4 budget=45 length=5", nullptr, nullptr);
    g_autoptr(Dataset) together =
        explore_with(exploration, "events=0,1,2,3,4 budget=45 length=5 jobs=4", nullptr, nullptr);
    g_autofree char *first = runs_to_text(alone), *second = runs_to_text(together);
    g_assert_cmpuint(alone->count, ==, 45);
    g_assert_cmpstr(first, ==, second);
}

static void test_small_system_is_exhausted(void)
{
    atomic_size_t calls = 0;
    whyseq_exploration exploration = {{nullptr, run_compound, &calls}, .learner = "rules"};
    g_autoptr(Dataset) runs = explore_with(exploration, "events=0,1 length=2", nullptr, nullptr);
    g_autoptr(GHashTable) pairs = targets_of(runs, "adjacent:2");
    g_assert_cmpuint(g_hash_table_size(pairs), ==, 4);
    g_assert_cmpuint(calls, <, 10);
}

/* "ship" needs three times "add" since the last of six events that empty the basket. */
static bool run_basket([[maybe_unused]] void *unused, [[maybe_unused]] int job,
                       const char *const *events, size_t length, whyseq_answer *answer)
{
    answer->verdict = WHYSEQ_PASS;
    for (size_t step = 1, items = 0; step <= length && !answer->step; step++) {
        if (g_str_equal(events[step - 1], "ship") && items < 3)
            *answer = (whyseq_answer){WHYSEQ_BLOCKED, step};
        items = g_str_equal(events[step - 1], "add") ? items + 1 : 0;
    }
    return true;
}

static void test_finds_a_rare_success(void)
{
    whyseq_exploration exploration = {{nullptr, run_basket}, .learner = "rules"};
    g_autoptr(Dataset) runs = explore_with(
        exploration, "events=add,ship,a,b,c,d,e,f budget=200 length=6", nullptr, nullptr);
    g_autofree char *text = runs_to_text(runs);
    g_assert_nonnull(strstr(text, "add add add ship"));
}

static bool run_flaky(void *calls, [[maybe_unused]] int job,
                      [[maybe_unused]] const char *const *events, [[maybe_unused]] size_t length,
                      whyseq_answer *answer)
{
    answer->verdict = ++*(size_t *)calls <= 20 ? WHYSEQ_PASS : WHYSEQ_FAIL;
    return true;
}

static void test_flaky_system_is_reported(void)
{
    size_t calls = 0;
    whyseq_explore_report report;
    g_autoptr(Dataset) runs =
        explore_with((whyseq_exploration){{nullptr, run_flaky, &calls}, .learner = "rules"},
                     "events=a,b,c budget=40 length=8", nullptr, &report);
    g_assert_cmpuint(report.contradictions, >, 0);
    g_assert_cmpuint(runs->count, ==, 40);
}

/* Fails, at no particular step, if "a" comes before "b" and the number of "t" is even. */
static bool run_parity(void *calls, [[maybe_unused]] int job, const char *const *events,
                       size_t length, whyseq_answer *answer)
{
    ++*(atomic_size_t *)calls;
    bool has_a = false, has_b = false, even = true;
    for (size_t index = 0; index < length; index++) {
        has_a |= *events[index] == 'a';
        has_b |= has_a && *events[index] == 'b';
        even ^= *events[index] == 't';
    }
    answer->verdict = has_b && even ? WHYSEQ_FAIL : WHYSEQ_PASS;
    return true;
}

static char *shrink_text(whyseq_runner runner, const char *text, const whyseq_model *model,
                         const char *settings_text)
{
    g_autoptr(Dataset) runs = runs_from_text(text);
    g_autoptr(whyseq_settings) settings = settings_from_text(settings_text);
    g_autoptr(whyseq_error) error = nullptr;
    g_autoptr(Dataset) shrunk = whyseq_shrink(&runner, runs, model, settings, nullptr, &error);
    assert_no_error(error);
    return runs_to_text(shrunk);
}

static void test_shrinks_to_the_cause(void)
{
    g_autoptr(GString) text = g_string_new("fail: x t a x x t b x\nfail: a\npass: a b\nlong fail:");
    for (int step = 0; step < 5000; step++)
        g_string_append(text, step == 1234 ? " a" : step == 4321 ? " b" : " x");
    atomic_size_t calls = 0;
    whyseq_runner runner = {nullptr, run_parity, &calls};
    g_autofree char *alone = shrink_text(runner, text->str, nullptr, nullptr);
    g_assert_cmpstr(alone, ==, "fail: a b\nlong fail: a b\n");
    g_assert_cmpuint(calls, <, 100);
    g_autofree char *together = shrink_text(runner, text->str, nullptr, "jobs=3");
    g_assert_cmpstr(together, ==, alone);
    calls = 0;
    g_autofree char *hurried = shrink_text(runner, "fail: x a x x x x x b x", nullptr, "budget=2");
    g_assert_cmpuint(calls, ==, 4);
    g_assert_cmpuint(strlen(hurried), >, strlen("fail: a b\n"));
}

static void test_model_saves_executions(void)
{
    g_autoptr(Dataset) runs = toy_runs("cmpd", 1000, 8, 1);
    g_autoptr(whyseq_model) model = learn_model(runs, "rules", nullptr);
    const char *text = "blocked: 2 4 0 3 3 2 0 0 2 4 1 1 3 4 0 2 2 1 2 !3 4 4";
    atomic_size_t blind = 0, guided = 0;
    g_autofree char *first =
        shrink_text((whyseq_runner){nullptr, run_compound, &blind}, text, nullptr, nullptr);
    g_autofree char *second =
        shrink_text((whyseq_runner){nullptr, run_compound, &guided}, text, model, nullptr);
    g_assert_cmpstr(first, ==, "blocked: 1 2 !3\n");
    g_assert_cmpstr(second, ==, first);
    g_assert_cmpuint(guided, <, blind);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/explore/learns-the-program", test_learns_the_program);
    g_test_add_func("/explore/jobs-do-not-matter", test_jobs_do_not_matter);
    g_test_add_func("/explore/exhausted", test_small_system_is_exhausted);
    g_test_add_func("/explore/rare-success", test_finds_a_rare_success);
    g_test_add_func("/explore/flaky", test_flaky_system_is_reported);
    g_test_add_func("/shrink/to-the-cause", test_shrinks_to_the_cause);
    g_test_add_func("/shrink/model-saves-executions", test_model_saves_executions);
    return g_test_run();
}
