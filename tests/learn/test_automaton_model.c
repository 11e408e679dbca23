#include "learn/lstar/session.h"
#include "model/automaton_model.h"
#include "model/inquiry.h"
#include "support/fixtures.h"
#include "support/random_automata.h"

enum {
    RUNS = 203
};

/* State 1 fails but can be left, 2 and 3 can never pass again, and 4 is blocked. */
static Model *example_model(const Dataset *runs)
{
    g_autoptr(Dfa) dfa = dfa_new(5, 3, nullptr);
    memcpy(dfa->next, (uint32_t[]){0, 1, 0, 0, 1, 2, 3, 2, 2, 3, 3, 4, 4, 4, 4},
           15 * sizeof(uint32_t));
    memset(dfa->verdicts + 1, WHYSEQ_FAIL, 3);
    dfa->verdicts[4] = WHYSEQ_BLOCKED;
    return automaton_model_new(&lstar_learner, dfa, runs, "A note.", nullptr);
}

static Dataset *example_runs(void)
{
    return runs_from_text("pass: a\nfail: a b\nfail: b b\npass: b\nfail: a b !c b a\n"
                          "blocked: b c a !c a\npass:\n");
}

static void test_steps_and_rules(void)
{
    g_autoptr(Dataset) runs = example_runs();
    g_autoptr(Model) model = example_model(runs);
    Judgement judgements[7];
    automaton_model_predict(model, runs->runs, 7, judgements);
    for (size_t index = 0; index < 7; index++) {
        g_assert_cmpint(judgements[index].verdict, ==,
                        index == 3 ? WHYSEQ_FAIL : runs->runs[index].verdict);
        g_assert_cmpuint(judgements[index].step, ==, runs->runs[index].mark);
        g_assert_cmpint(judgements[index].rule, ==, index >= 1 && index <= 3 ? 0 : NO_RULE);
    }
    g_assert_cmpfloat(judgements[1].score, <, judgements[4].score);

    g_autoptr(Explanation) explanation = model_explain(model);
    g_assert_cmpuint(explanation->rules->len, ==, 1);
    const RuleSummary *rule = (const RuleSummary *)explanation->rules->data;
    g_assert_cmpstr(rule->sentence, ==, "the run ends in the same failing state as the run b");
    g_assert_cmpuint(rule->held, ==, 2);
    g_assert_cmpuint(rule->exceptions, ==, 1);
}

/* With a state that is blocked, and one that fails until it is blocked. */
static Model *random_model(uint64_t seed, Dataset **runs)
{
    g_autoptr(Dfa) target = random_target(50, 12, seed);
    for (uint32_t event = 0; seed % 2 && event < target->event_count; event++) {
        target->next[1 * target->event_count + event] = 1;
        target->next[2 * target->event_count + event] = event < 2 ? 1 : 2;
        target->verdicts[1] = WHYSEQ_BLOCKED;
        target->verdicts[2] = WHYSEQ_FAIL;
    }
    *runs = runs_of_target(target, RUNS, seed < 2 ? 2 : 30, seed);
    return automaton_model_new(&lstar_learner, target, *runs, "", nullptr);
}

/* The first step that the stepper says settles a run with this verdict. */
static uint32_t slow_step(const Model *model, const Run *run)
{
    uint32_t state;
    automaton_model_stepper.start(model, &state);
    for (uint32_t step = 0; step < run->length; step++) {
        whyseq_verdict verdict =
            automaton_model_stepper.judge(model, &state, run->events[step]).verdict;
        if (verdict != WHYSEQ_PASS && verdict == run->verdict)
            return step + 1;
        automaton_model_stepper.advance(model, &state, run->events[step]);
    }
    return 0;
}

static void test_lanes_match_a_plain_walk(void)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        g_autoptr(Dataset) runs = nullptr;
        g_autoptr(Model) model = random_model(seed, &runs);
        Judgement judgements[RUNS];
        automaton_model_predict(model, runs->runs, RUNS, judgements);
        for (size_t index = 0; index < RUNS; index++) {
            g_assert_cmpint(judgements[index].verdict, ==, runs->runs[index].verdict);
            g_assert_cmpuint(judgements[index].step, ==, slow_step(model, &runs->runs[index]));
        }
    }
}

static void test_culprits_match_predicting_again(void)
{
    unsigned outcomes[3] = {}; /* One suspect, all of them, and none. */
    for (uint64_t seed = 0; seed < 10; seed++) {
        g_autoptr(Dataset) runs = nullptr;
        g_autoptr(Model) model = random_model(seed, &runs);
        Learner plain = lstar_learner;
        plain.find_culprit = nullptr;
        for (const Run *run = runs->runs; run < runs->runs + RUNS; run++) {
            if (run->verdict == WHYSEQ_PASS)
                continue;
            g_autofree Inquiry *opened = inquiries_open(
                model, run, &(Judgement){.step = slow_step(model, run)}, &(size_t){}, 1);
            Inquiry fast = *opened, slow = *opened;
            model->learner = &plain;
            inquiries_answer(model, &slow, 1, 1);
            model->learner = &lstar_learner;
            inquiries_answer(model, &fast, 1, 1);
            g_assert_cmpuint(fast.culprit, ==, slow.culprit);
            outcomes[(fast.culprit >= fast.suspect_count) + (fast.culprit == NO_CULPRIT)]++;
        }
    }
    for (size_t outcome = 0; outcome < G_N_ELEMENTS(outcomes); outcome++)
        g_assert_cmpuint(outcomes[outcome], >, 0);
}

static void test_damaged_files(void)
{
    const char *const damages[][2] = {
        {"states", "6"},
        {"next", "[0,1,0,0,1,2,3,2,2,3,3,4,4,4,5]"},
        {"verdicts", "[\"blocked\",\"fail\",\"fail\",\"fail\",\"blocked\"]"},
        {"verdicts", "[\"pass\",\"fail\",\"fail\",7,\"blocked\"]"},
        {"bad_runs", "[1]"},
        {"traffic", "\"\""},
        {"note", "null"},
    };
    g_autoptr(Dataset) runs = example_runs();
    g_autoptr(Model) model = example_model(runs);
    for (size_t index = 0; index < G_N_ELEMENTS(damages); index++) {
        g_autoptr(json_t) json = automaton_model_save(model);
        json_object_set_new(json, damages[index][0],
                            json_loads(damages[index][1], JSON_DECODE_ANY, nullptr));
        g_autoptr(whyseq_error) error = nullptr;
        g_assert_null(lstar_learner.load(json, &(Loading){runs->alphabet}, &error));
        assert_error_says(error, damages[index][0]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/automaton-model/steps-and-rules", test_steps_and_rules);
    g_test_add_func("/automaton-model/lanes-match-a-plain-walk", test_lanes_match_a_plain_walk);
    g_test_add_func("/automaton-model/culprits", test_culprits_match_predicting_again);
    g_test_add_func("/automaton-model/damaged-files", test_damaged_files);
    return g_test_run();
}
