#include <math.h>

#include "base/random.h"
#include "model/inquiry.h"
#include "model/quality.h"
#include "model/reason.h"
#include "support/fixtures.h"

/* Has no rules: 2 is blocked after any 0, and 3 unless there was a 1. */
static void predict([[maybe_unused]] const Model *model, const Run *runs, size_t count,
                    Judgement *judgements)
{
    for (size_t index = 0; index < count; index++) {
        bool seen[4] = {false};
        judgements[index] = (Judgement){WHYSEQ_PASS, NAN, 0, NO_RULE};
        for (uint32_t step = 0; step < runs[index].length && !judgements[index].step; step++) {
            Event event = runs[index].events[step];
            if ((event == 2 && seen[0]) || (event == 3 && !seen[1]))
                judgements[index] = (Judgement){WHYSEQ_BLOCKED, NAN, step + 1, NO_RULE};
            seen[event] = true;
        }
    }
}

static void test_reasons_name_what_matters(void)
{
    g_autoptr(Dataset) known = runs_from_text("pass: 0 1 2 3\n");
    g_autoptr(Explanation) explanation = explanation_new();
    whyseq_model trained = {known->alphabet,
                            &(Model){&(Learner){.predict = predict}, known->alphabet}, explanation};
    g_autoptr(Dataset) runs = runs_from_text("1 0 3 0 1 2 3\n3\n2 0 3\n1 2\n1 9 3\n0 2 9\n");
    const char *const expected[] = {
        "2 would be available without the earlier 0",
        "3 is not available at the start",
        "3 lacks something: it is blocked even without the earlier 0 and 2",
        "",
        "the model never saw 9 tried",
        "2 would be available without the earlier 0",
    };
    g_auto(Findings) findings = findings_new(&trained, runs, true, 1);
    for (size_t index = 0; index < G_N_ELEMENTS(expected); index++)
        g_assert_cmpstr(findings_reason(&findings, &trained, index), ==, expected[index]);
}

static void assert_suspects(const Inquiry *inquiry, const Run *run, uint32_t step)
{
    size_t count = 0;
    for (uint32_t place = step ? step - 1 : run->length; place-- > 0 && count < SUSPECTED_EVENTS;) {
        bool recurs = false;
        for (size_t index = 0; index < count; index++)
            recurs |= inquiry->suspects[index] == run->events[place];
        if (!recurs)
            g_assert_cmpuint(inquiry->suspects[count++], ==, run->events[place]);
    }
    g_assert_cmpuint(inquiry->suspect_count, ==, count);
    for (; count < SUSPECTED_EVENTS; count++)
        g_assert_cmpuint(inquiry->suspects[count], ==, NO_EVENT);
}

static void test_suspects_are_the_latest_distinct_events(void)
{
    enum {
        RUNS = 200,
        LENGTH = 20
    };
    g_autoptr(Dataset) known = runs_from_text("pass: a b c d e f g h i j\n");
    Random random = random_new(1, 0);
    Event events[RUNS][LENGTH];
    Run runs[RUNS];
    Judgement judgements[RUNS];
    size_t indexes[RUNS];
    for (size_t index = 0; index < RUNS; index++) {
        for (size_t step = 0; step < LENGTH; step++)
            events[index][step] = random_below(&random, alphabet_size(known->alphabet));
        runs[index] = (Run){events[index], LENGTH};
        judgements[index] = (Judgement){.step = random_below(&random, LENGTH + 1)};
        indexes[index] = RUNS - 1 - index;
    }
    g_autofree Inquiry *inquiries =
        inquiries_open(&(Model){.alphabet = known->alphabet}, runs, judgements, indexes, RUNS);
    for (size_t place = 0; place < RUNS; place++)
        assert_suspects(&inquiries[place], &runs[indexes[place]], judgements[indexes[place]].step);
}

static void test_scores(void)
{
    whyseq_quality quality = {
        .confusion = {
            [WHYSEQ_PASS] = {[WHYSEQ_PASS] = 5, [WHYSEQ_FAIL] = 1},
            [WHYSEQ_FAIL] = {[WHYSEQ_UNKNOWN] = 1, [WHYSEQ_PASS] = 1, [WHYSEQ_FAIL] = 2}}};
    whyseq_scores scores = whyseq_quality_scores(&quality);
    g_assert_cmpuint(scores.runs, ==, 10);
    g_assert_cmpfloat(scores.accuracy, ==, 0.7);
    g_assert_cmpfloat(scores.baseline, ==, 0.6);
    g_assert_cmpfloat(scores.precision, ==, 2.0 / 3);
    g_assert_cmpfloat(scores.recall, ==, 0.5);
    g_assert_cmpfloat(scores.f1, ==, 4.0 / 7);
    g_assert_true(isnan(scores.step_accuracy));
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/reason/names-what-matters", test_reasons_name_what_matters);
    g_test_add_func("/reason/suspects", test_suspects_are_the_latest_distinct_events);
    g_test_add_func("/quality/scores", test_scores);
    return g_test_run();
}
