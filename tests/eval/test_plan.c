#include "eval/plan.h"
#include "support/fixtures.h"

static Plan *plan_for(const Dataset *runs, const char *settings)
{
    g_autoptr(whyseq_settings) given = settings_from_text(settings);
    PlanOptions options = {};
    whyseq_error *error = nullptr;
    g_assert_true(whyseq_settings_read(given, plan_options, &options, nullptr));
    Plan *plan = plan_new(runs, nullptr, &options, 0, &error);
    assert_no_error(error);
    return plan;
}

static const Dataset *exam_runs(const Trial *trial, size_t exam)
{
    return g_array_index(trial->exams, Exam, exam).runs;
}

static void test_nothing_is_tested_on_its_training_runs(void)
{
    g_autoptr(Dataset) runs = toy_runs("reqs", 100, 8, 1);
    const char *const plans[] = {"folds=4 repeats=2", "shares=10,50 repeats=2", "transfer=lengths",
                                 "counts=20,40 test-count=30"};
    const size_t trial_counts[] = {8, 4, 1, 2}, first_tested[] = {25, 90, 50, 30};
    for (size_t index = 0; index < G_N_ELEMENTS(plans); index++) {
        g_autoptr(Plan) plan = plan_for(runs, plans[index]);
        const Trial *trials = (Trial *)plan->trials->data;
        g_assert_cmpuint(plan->trials->len, ==, trial_counts[index]);
        g_assert_cmpfloat_with_epsilon(exam_runs(trials, 0)->count, first_tested[index], 1.5);
        for (const Trial *trial = trials; trial < trials + plan->trials->len; trial++)
            for (size_t tested = 0; tested < exam_runs(trial, 0)->count; tested++)
                for (size_t trained = 0; trained < trial->train->count; trained++)
                    g_assert_cmpuint(exam_runs(trial, 0)->runs[tested].line, !=,
                                     trial->train->runs[trained].line);
    }
}

static void test_the_papers_partition(void)
{
    g_autoptr(Dataset) runs =
        runs_from_text("pass: a\npass: b\npass: c\nblocked: !d\npass: e\npass: f\npass: g\n");
    g_autoptr(Plan) plan = plan_for(runs, "shares=30 shuffle=false");
    g_autofree char *train = runs_to_text(g_array_index(plan->trials, Trial, 0).train);
    g_assert_cmpstr(train, ==, "pass: a\npass: b\nblocked: !d\n");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/plan/disjoint", test_nothing_is_tested_on_its_training_runs);
    g_test_add_func("/plan/papers-partition", test_the_papers_partition);
    return g_test_run();
}
