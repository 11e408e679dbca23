#include "learn/ensemble/combination.h"
#include "support/held_out.h"

static Judgement vote(float score)
{
    return (Judgement){score > 0.5 ? WHYSEQ_FAIL : WHYSEQ_PASS, score, .rule = NO_RULE};
}

static void test_combiners(void)
{
    const struct {
        Combiner combiner;
        bool by_score;
        float scores[3];
        whyseq_verdict expected;
    } cases[] = {
        {COMBINE_MAX, false, {0.9F, 0.4F, 0.9F}, WHYSEQ_PASS},
        {COMBINE_MAX, false, {0, 0.6F, 0}, WHYSEQ_FAIL},
        {COMBINE_SUM, false, {0.6F, 0, 0.6F}, WHYSEQ_FAIL},
        {COMBINE_SUM, false, {0.4F, 1, 0.4F}, WHYSEQ_PASS},
        {COMBINE_WEIGHTED, false, {0, 0.6F, 0}, WHYSEQ_FAIL},
        {COMBINE_WEIGHTED, true, {0, 0.6F, 0}, WHYSEQ_PASS},
        {COMBINE_WEIGHTED, true, {0.9F, 0.4F, 0.9F}, WHYSEQ_FAIL},
        {COMBINE_PRODUCT, false, {1, 0, 0}, WHYSEQ_FAIL},
        {COMBINE_PRODUCT, false, {1, 1, 0}, WHYSEQ_PASS},
        {COMBINE_PRODUCT, false, {1, 1, 1}, WHYSEQ_FAIL},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        Combination combination = {
            cases[index].combiner, cases[index].by_score, 3, {0.1F, 0.6F, 0.3F}, 0.5, WHYSEQ_FAIL};
        const float *scores = cases[index].scores;
        Judgement votes[] = {vote(scores[0]), vote(scores[1]), vote(scores[2])};
        Judgement judgement = combination_judge(&combination, (Votes){votes, 1}, 0, MOST_MEMBERS);
        g_assert_cmpint(judgement.verdict, ==, cases[index].expected);
    }
}

static void test_only_the_quoted_member_gives_a_rule(void)
{
    Combination combination = {COMBINE_SUM, false, 2, {0.3F, 0.7F}, 0.5, WHYSEQ_FAIL};
    Judgement votes[] = {{WHYSEQ_BLOCKED, 1, 2, 5}, {WHYSEQ_BLOCKED, 1, 4, 7}};
    Judgement quoted = combination_judge(&combination, (Votes){votes, 1}, 0, 0);
    Judgement unquoted = combination_judge(&combination, (Votes){votes, 1}, 0, MOST_MEMBERS);
    g_assert_true(quoted.verdict == WHYSEQ_BLOCKED && quoted.step == 2 && quoted.rule == 5);
    g_assert_true(unquoted.step == 4 && unquoted.rule == NO_RULE);
}

/* One run in twenty fails. One member knows which but is timid, and the other always says pass. */
static void test_rare_failures_set_weights_and_threshold(void)
{
    Run runs[200];
    Judgement votes[2][200];
    for (size_t run = 0; run < 200; run++) {
        runs[run].verdict = run % 20 ? WHYSEQ_PASS : WHYSEQ_FAIL;
        votes[0][run] = vote(0.05F);
        votes[1][run] = vote(run % 20 ? 0.01F : 0.55F);
    }
    Combination combination = {COMBINE_WEIGHTED, true, 2, .bad_verdict = WHYSEQ_FAIL};
    combination_fit(&combination, runs, (Votes){(Judgement *)votes, 200});
    g_assert_cmpfloat(combination.weights[1], >, 0.9);
    for (size_t run = 0; run < 200; run++)
        g_assert_cmpint(
            combination_judge(&combination, (Votes){(Judgement *)votes, 200}, run, 0).verdict, ==,
            runs[run].verdict);
}

static void test_max_follows_the_best_member(void)
{
    g_autoptr(Dataset) runs = toy_runs("3cons", 300, 12, 1);
    g_autoptr(Dataset) fresh = toy_runs("3cons", 300, 12, 2);
    g_autoptr(whyseq_model) best = learn_model(runs, "svm:tune=false:c=32", nullptr);
    g_autoptr(whyseq_model) poor = learn_model(runs, "svm:tune=false:c=0.001", nullptr);
    g_autoptr(whyseq_model) both =
        learn_model(runs, "ensemble", "combine=max members=svm:c=0.001,svm:c=32 svm.tune=false");
    g_assert_cmpfloat(model_accuracy(best, fresh), >, model_accuracy(poor, fresh));
    g_assert_cmpfloat(model_accuracy(both, fresh), ==, model_accuracy(best, fresh));
}

static void test_members_may_be_ensembles_or_not_validate(void)
{
    g_autoptr(Dataset) runs = toy_runs("2cons", 100, 6, 1);
    whyseq_scores scores =
        held_out_scores(runs, "ensemble", "members=ensemble,net:patience=0 net.epochs=10");
    g_assert_cmpuint(scores.runs, ==, runs->count);
    g_assert_cmpfloat(scores.accuracy, >, 0.9);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/ensemble/combiners", test_combiners);
    g_test_add_func("/ensemble/rules", test_only_the_quoted_member_gives_a_rule);
    g_test_add_func("/ensemble/rare-failures", test_rare_failures_set_weights_and_threshold);
    g_test_add_func("/ensemble/max", test_max_follows_the_best_member);
    g_test_add_func("/ensemble/any-members", test_members_may_be_ensembles_or_not_validate);
    return g_test_run();
}
