#include "runs/split.h"
#include "runs/survey.h"
#include "support/fixtures.h"

static void test_names_are_normalised_and_sorted(void)
{
    g_autoptr(Dataset) runs = runs_from_text("pass: b 10 caf\u00e9 9 B cafe\u0301\nx y\n");
    g_assert_cmpuint(runs->runs[0].events[2], ==, runs->runs[0].events[5]);
    g_autoptr(Dataset) canonical = dataset_canonical(runs, nullptr);
    const char *const expected[] = {"9", "10", "B", "b", "caf\u00e9"};
    g_assert_cmpuint(alphabet_size(canonical->alphabet), ==, G_N_ELEMENTS(expected));
    for (size_t event = 0; event < G_N_ELEMENTS(expected); event++)
        g_assert_cmpstr(alphabet_name(canonical->alphabet, (Event)event), ==, expected[event]);
}

static void test_adding_checks_the_run(void)
{
    g_autoptr(Dataset) runs = whyseq_runs_new();
    const char *const events[] = {"open", "save as"};
    g_assert_false(whyseq_runs_add(runs, nullptr, WHYSEQ_PASS, events, 2, 1, nullptr));
    g_assert_false(whyseq_runs_add(runs, nullptr, WHYSEQ_FAIL, events, 2, 3, nullptr));
    g_assert_false(whyseq_runs_add(runs, "\xff", WHYSEQ_FAIL, events, 2, 0, nullptr));
    g_assert_true(whyseq_runs_add(runs, "case 1", WHYSEQ_BLOCKED, events, 2, 2, nullptr));
    g_autofree char *text = runs_to_text(runs);
    g_assert_cmpstr(text, ==, "\"case 1\" blocked: open !\"save as\"\n");
}

static void test_folds(void)
{
    g_autoptr(Dataset) runs = toy_runs("2cons", 500, 6, 1);
    g_autofree uint8_t *folds = split_into_folds(runs, 5, 3);
    size_t blocked[5] = {}, counts[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(runs, counts);
    for (size_t index = 0; index < runs->count; index++) {
        blocked[folds[index]] += runs->runs[index].verdict == WHYSEQ_BLOCKED;
        for (size_t other = 0; other < index; other++)
            if (run_same_events(&runs->runs[index], &runs->runs[other]))
                g_assert_cmpuint(folds[index], ==, folds[other]);
    }
    for (size_t fold = 0; fold < 5; fold++)
        g_assert_cmpfloat_with_epsilon(blocked[fold], counts[WHYSEQ_BLOCKED] / 5.0, 5);
}

static void test_survey(void)
{
    g_autoptr(Dataset) runs = runs_from_text("pass: a b\nfail: a b\nfail: a b\n"
                                             "blocked: c !d a\npass: c d b\npass: d\n");
    g_autoptr(Dataset) canonical = dataset_canonical(runs, nullptr);
    g_auto(Survey) survey = survey_runs(canonical);
    g_assert_cmpuint(survey.distinct, ==, 4);
    g_assert_cmpuint(survey.best_right, ==, 5);
    g_assert_cmpuint(survey.majority_right, ==, 3);
    g_assert_false(survey_is_inseparable(&survey));
    g_autoptr(GString) text = g_string_new(nullptr);
    survey_append_contradictions(&survey, 10, text);
    g_assert_cmpstr(text->str, ==,
                    "\n  text:1 is pass but text:3 is fail"
                    "\n  text:4 is blocked at step 2 but text:5 is pass");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/dataset/names", test_names_are_normalised_and_sorted);
    g_test_add_func("/dataset/adding", test_adding_checks_the_run);
    g_test_add_func("/dataset/folds", test_folds);
    g_test_add_func("/dataset/survey", test_survey);
    return g_test_run();
}
