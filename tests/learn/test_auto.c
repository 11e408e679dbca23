#include <math.h>

#include "base/random.h"
#include "learn/auto/blend.h"
#include "learn/auto/combined.h"
#include "network/chance.h"
#include "support/stepping.h"

static void exact_rules_decide_alone(void)
{
    for (const char *const *program = toy_programs; *program; program++) {
        g_autoptr(Dataset) runs = toy_runs(*program, 400, 10, 1);
        g_autoptr(whyseq_model) model = learn_model(runs, "auto", nullptr);
        g_assert_cmpstr(whyseq_model_learner(model), ==, "rules");
        for (uint32_t length = 5; length <= 20; length += 15) {
            g_autoptr(Dataset) fresh = toy_runs(*program, 500, length, 2);
            g_assert_cmpfloat(model_accuracy(model, fresh), ==, 1);
        }
    }
}

static void wrong_labels_bring_in_no_networks(void)
{
    g_autoptr(Dataset) runs = toy_runs("reqs", 150, 5, 1);
    g_autoptr(Dataset) fresh = toy_runs("reqs", 300, 10, 2);
    for (size_t index = 0; index < runs->count; index += 50) {
        Run *run = &runs->runs[index];
        run->mark = run->mark ? 0 : 3;
        run->verdict = run->mark ? WHYSEQ_BLOCKED : WHYSEQ_PASS;
    }
    g_autoptr(whyseq_model) model = learn_model(runs, "auto", nullptr);
    g_assert_cmpstr(whyseq_model_learner(model), ==, "rules");
    g_assert_cmpfloat(model_accuracy(model, fresh), ==, 1);
}

/* A stack of letters, which a few flags and counters cannot follow: `a` and `b` push, and `A` and
 * `B` pop their own letter. With `failures`, a run that is not blocked fails if it starts with b.
 */
static Dataset *stack_runs(size_t count, bool failures, uint64_t seed)
{
    enum {
        LENGTH = 7
    };
    g_autoptr(GString) text = g_string_new(nullptr);
    Random random = random_new(seed, 0);
    for (size_t index = 0; index < count; index++) {
        char stack[LENGTH + 1] = {'-'}, events[3 * LENGTH + 1] = "", *end = events;
        size_t depth = 0;
        bool blocked = false;
        for (size_t step = 0; step < LENGTH && !blocked;) {
            char event = "abAB"[random_below(&random, 4)];
            bool pops = g_ascii_isupper(event);
            bool refused = pops && stack[depth] != g_ascii_tolower(event);
            if (refused && random_below(&random, 4) > 0)
                continue;
            blocked = refused;
            end += sprintf(end, " %s%c", blocked ? "!" : "", event);
            if (pops)
                depth--;
            else
                stack[++depth] = event;
            step++;
        }
        const char *verdict = blocked ? "blocked" : failures && events[1] == 'b' ? "fail" : "pass";
        g_string_append_printf(text, "%s:%s\n", verdict, events);
    }
    return runs_from_text(text->str);
}

/* Rules that are priced out of most of the stack, so that there is plenty for networks to add. */
#define WEAK_RULES "rules.effort=0.1 rules.simplicity=4"

static void assert_quoted_rules_fired(const whyseq_model *model, const Dataset *runs)
{
    const Model *rules = model->model->learner->readable_part(model->model);
    const Stepper *stepper = rules->learner->stepper;
    g_autofree void *state = g_malloc(model_state_size(rules));
    Translation translation = trained_translate(model, runs);
    size_t quoted = 0;
    for (const Run *run = translation.runs; run < translation.runs + runs->count; run++) {
        Judgement judgement;
        model_predict(model->model, run, 1, 1, &judgement);
        if (judgement.verdict != WHYSEQ_BLOCKED)
            continue;
        stepper->start(rules, state);
        for (uint32_t step = 1; step < judgement.step; step++)
            stepper->advance(rules, state, run->events[step - 1]);
        Judgement own = stepper->judge(rules, state, run->events[judgement.step - 1]);
        g_assert_cmpint(judgement.rule, ==, own.rule);
        quoted += judgement.rule != NO_RULE;
    }
    g_assert_cmpuint(quoted, >, 0);
    g_free(translation.memory);
}

static void networks_catch_what_rules_miss(void)
{
    g_autoptr(Dataset) runs = stack_runs(300, false, 1);
    g_autoptr(Dataset) fresh = stack_runs(500, false, 2);
    g_autoptr(whyseq_model) rules = learn_model(runs, "auto", "networks=0 " WEAK_RULES);
    g_autoptr(whyseq_settings) settings = settings_from_text("networks=1 " WEAK_RULES);
    whyseq_quality held_out;
    g_autoptr(whyseq_model) model =
        whyseq_learn(runs, "auto", settings, nullptr, &held_out, nullptr);
    g_assert_cmpstr(whyseq_model_learner(rules), ==, "rules");
    g_assert_cmpstr(whyseq_model_learner(model), ==, "auto");
    double accuracy = model_accuracy(model, fresh);
    g_assert_cmpfloat(1 - accuracy, <, (1 - model_accuracy(rules, fresh)) / 2);
    g_assert_cmpuint(whyseq_quality_scores(&held_out).runs, ==, runs->count);
    g_assert_cmpfloat_with_epsilon(whyseq_quality_scores(&held_out).accuracy, accuracy, 0.06);
    g_assert_nonnull(
        strstr(g_ptr_array_index(model->explanation->notes, model->explanation->notes->len - 1),
               "1 recurrent network."));
    assert_quoted_rules_fired(model, fresh);
    assert_judges_alike_in_every_way(model, fresh);
}

static void tells_three_verdicts_apart(void)
{
    g_autoptr(Dataset) runs = stack_runs(300, true, 1);
    g_autoptr(Dataset) fresh = stack_runs(300, true, 2);
    g_autoptr(whyseq_model) model = learn_model(runs, "auto", "networks=1 " WEAK_RULES);
    g_assert_nonnull(((const Combined *)model->model)->failure);
    g_assert_cmpfloat(model_accuracy(model, fresh), >, 0.9);
    assert_judges_alike_in_every_way(model, fresh);
    Judgement judgements[300];
    trained_judge(model, fresh, 1, judgements);
    for (size_t index = 0; index < fresh->count; index++)
        if (judgements[index].rule != NO_RULE)
            g_assert_cmpint(
                g_array_index(model->explanation->rules, RuleSummary, judgements[index].rule)
                    .verdict,
                ==, judgements[index].verdict);
}

static void exact_rules_answer_both_questions(void)
{
    g_autoptr(Dataset) runs = toy_runs("3cons", 400, 8, 1);
    for (Run *run = runs->runs; run < runs->runs + runs->count; run++)
        for (uint32_t step = 1; step < run->length && run->verdict == WHYSEQ_PASS; step++)
            if (run->events[step - 1] == 3 && run->events[step] == 3)
                run->verdict = WHYSEQ_FAIL;
    g_autoptr(whyseq_model) model = learn_model(runs, "auto", nullptr);
    g_assert_cmpstr(whyseq_model_learner(model), ==, "rules");
    g_assert_cmpfloat(model_accuracy(model, runs), ==, 1);
}

/* Event 0 follows the networks, 1 mostly the guide, and 2 the guide without fail; 3 is never tried.
 */
static void blends_follow_the_better_side(void)
{
    g_autoptr(GArray) trials = g_array_new(false, false, sizeof(Trial));
    Random random = random_new(1, 0);
    for (size_t index = 0; index < 15000; index++) {
        Trial trial = {{3 * (float)random_normal(&random), 3 * (float)random_normal(&random)},
                       (Event)(index % 3)};
        float logit = trial.event == 0 ? trial.opinion.networks : trial.opinion.guide;
        trial.blocked =
            trial.event == 2 ? logit > 0 : random_real(&random) < chance_of_logit(logit);
        g_array_append_val(trials, trial);
    }
    g_autofree Blend *blends = blends_fit(trials, 4);
    const Blend expected[] = {{1, 0, 0}, {0, 1, 0}, {0, 1, 0}};
    for (size_t event = 0; event < G_N_ELEMENTS(expected); event++) {
        g_assert_cmpfloat_with_epsilon(blends[event].networks, expected[event].networks, 0.1);
        g_assert_cmpfloat_with_epsilon(blends[event].guide, expected[event].guide, 0.1);
        g_assert_cmpfloat_with_epsilon(blends[event].bias, expected[event].bias, 0.1);
    }
    g_assert_cmpfloat(blends[2].networks, ==, 0);
    g_assert_cmpfloat(blends[3].guide, >, blends[3].networks);
    g_assert_cmpfloat(blends[3].networks, >, 0);
}

static void note_final_training(void *stop, const char *task, double fraction)
{
    *(bool *)stop |= g_str_equal(task, "training networks") && fraction > 0.01;
}

static bool has_stopped(void *stop)
{
    return *(bool *)stop;
}

static void stopping_keeps_the_validated_networks(void)
{
    g_autoptr(Dataset) runs = stack_runs(300, false, 1);
    g_autoptr(whyseq_settings) settings = settings_from_text(WEAK_RULES);
    bool stop = false;
    whyseq_control control = {.threads = 1,
                              .should_stop = has_stopped,
                              .on_progress = note_final_training,
                              .user_data = &stop};
    g_autoptr(whyseq_model) model =
        whyseq_learn(runs, "auto", settings, &control, nullptr, nullptr);
    g_assert_true(stop);
    g_assert_cmpfloat(model_accuracy(model, runs), >, 0.97);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/auto/exact", exact_rules_decide_alone);
    g_test_add_func("/auto/wrong-labels", wrong_labels_bring_in_no_networks);
    g_test_add_func("/auto/networks", networks_catch_what_rules_miss);
    g_test_add_func("/auto/three-verdicts", tells_three_verdicts_apart);
    g_test_add_func("/auto/exact-with-failures", exact_rules_answer_both_questions);
    g_test_add_func("/auto/blends", blends_follow_the_better_side);
    g_test_add_func("/auto/stopping", stopping_keeps_the_validated_networks);
    return g_test_run();
}
