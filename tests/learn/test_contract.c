/* What every learner in the registry must do. */
#include <math.h>

#include "api/registry.h"
#include "base/random.h"
#include "support/fixtures.h"
#include "whyseq/predict.h"

/* Blocked runs of the program `reqs`, and the same with failures in place of blocks. */
static Dataset *sample_runs(whyseq_verdict bad, size_t count, uint64_t seed)
{
    Dataset *runs = toy_runs("reqs", count, 6, seed);
    for (Run *run = runs->runs; bad == WHYSEQ_FAIL && run < runs->runs + count; run++) {
        run->verdict = run->mark ? WHYSEQ_FAIL : WHYSEQ_PASS;
        run->mark = 0;
    }
    return runs;
}

typedef struct {
    const char *learner;
    whyseq_verdict bad;
} Case;

static whyseq_model *learn_with(const Dataset *runs, const Case *test, whyseq_control control)
{
    whyseq_error *error = nullptr;
    whyseq_model *model = whyseq_learn(runs, test->learner, nullptr, &control, nullptr, &error);
    assert_no_error(error);
    return model;
}

static void assert_same_predictions(const whyseq_model *left, const whyseq_model *right,
                                    const Dataset *runs)
{
    whyseq_predictions *lefts = whyseq_predict(left, runs, &(whyseq_control){.threads = 1});
    whyseq_predictions *rights = whyseq_predict(right, runs, &(whyseq_control){.threads = 3});
    for (size_t index = 0; index < runs->count; index++) {
        whyseq_prediction one = whyseq_predictions_at(lefts, index);
        whyseq_prediction other = whyseq_predictions_at(rights, index);
        g_assert_cmpint(one.verdict, ==, other.verdict);
        g_assert_true(one.score == other.score || (isnan(one.score) && isnan(other.score)));
        g_assert_cmpuint(one.step, ==, other.step);
        g_assert_cmpstr(one.reason, ==, other.reason);
        g_assert_false(one.score < 0 || one.score > 1);
        g_assert_cmpuint(one.step, <=, runs->runs[index].length);
        g_assert_cmpint(*one.reason != '\0', ==, one.verdict != WHYSEQ_PASS);
    }
    whyseq_predictions_free(lefts);
    whyseq_predictions_free(rights);
}

/* The same runs in another order, read afresh so that the events are numbered differently too. */
static Dataset *shuffled(const Dataset *runs)
{
    g_autoptr(Dataset) view = dataset_view(runs);
    for (size_t index = 0; index < runs->count; index++)
        dataset_borrow(view, &runs->runs[index]);
    Random random = random_new(5, 0);
    random_shuffle(&random, view->runs, view->count, sizeof(Run));
    g_autofree char *text = runs_to_text(view);
    return runs_from_text(text);
}

static void check_damage_is_refused(const char *text)
{
    size_t length = strlen(text);
    Random random = random_new(1, 0);
    for (int attempt = 0; attempt < 20; attempt++) {
        g_autoptr(whyseq_error) cut = nullptr, changed = nullptr;
        size_t place = random_below(&random, (uint32_t)length - 1);
        g_assert_null(trained_from_text(text, place, learner_catalog(), &cut));
        assert_error_says(cut, "damaged");
        g_autofree char *copy = g_strdup(text);
        char *digit = strpbrk(copy + place, "012345678");
        if (!digit)
            continue;
        ++*digit;
        g_assert_null(trained_from_text(copy, length, learner_catalog(), &changed));
        g_assert_cmpint(whyseq_error_status(changed), ==, WHYSEQ_ERROR_MODEL);
    }
}

static void check_odd_runs(const whyseq_model *model)
{
    g_autoptr(Dataset) runs = runs_from_text("unknown:\n1 never 2\n1 1 0 2 0 2\n");
    whyseq_predictions *predictions = whyseq_predict(model, runs, nullptr);
    g_assert_cmpint(whyseq_predictions_at(predictions, 0).verdict, !=, WHYSEQ_UNKNOWN);
    g_assert_cmpuint(whyseq_predictions_at(predictions, 0).step, ==, 0);
    whyseq_prediction unseen = whyseq_predictions_at(predictions, 1);
    g_assert_cmpint(unseen.verdict, ==, WHYSEQ_UNKNOWN);
    g_assert_cmpstr(unseen.event, ==, "never");
    g_assert_cmpint(whyseq_predictions_at(predictions, 2).verdict, ==, WHYSEQ_PASS);
    whyseq_predictions_free(predictions);
}

static void check_batch_does_not_matter(const whyseq_model *model, const Dataset *runs)
{
    g_autofree Judgement *together = g_new(Judgement, runs->count);
    model_predict(model->model, runs->runs, runs->count, 1, together);
    for (size_t index = 0; index < runs->count; index += 7) {
        Judgement alone;
        model_predict(model->model, &runs->runs[index], 1, 1, &alone);
        g_assert_cmpmem(&alone, sizeof alone, &together[index], sizeof alone);
    }
}

static void check_monitor(const whyseq_model *model, whyseq_verdict bad)
{
    whyseq_monitor *monitor = whyseq_monitor_new(model);
    if (bad == WHYSEQ_BLOCKED && model_state_size(model->model))
        g_assert_cmpint(whyseq_monitor_check(monitor, "2").verdict, ==, WHYSEQ_BLOCKED);
    for (const char *event = "11020"; *event; event++)
        whyseq_monitor_advance(monitor, (char[]){*event, '\0'});
    g_assert_cmpint(whyseq_monitor_check(monitor, "2").verdict, ==, WHYSEQ_PASS);
    whyseq_monitor_advance(monitor, "never");
    g_assert_cmpint(whyseq_monitor_check(monitor, "1").verdict, ==, WHYSEQ_UNKNOWN);
    whyseq_monitor_reset(monitor);
    g_assert_cmpint(whyseq_monitor_check(monitor, "1").verdict, !=, WHYSEQ_UNKNOWN);
    whyseq_monitor_free(monitor);
}

static void test_model(const void *data)
{
    const Case *test = data;
    g_autoptr(Dataset) runs = sample_runs(test->bad, 200, 1);
    g_autoptr(Dataset) fresh = sample_runs(test->bad, 600, 2);
    g_autoptr(whyseq_model) model = learn_with(runs, test, (whyseq_control){7, .threads = 1});
    g_assert_cmpfloat(model_accuracy(model, fresh), >, 0.75);
    check_odd_runs(model);
    check_batch_does_not_matter(model, fresh);
    check_monitor(model, test->bad);

    g_autofree char *text = trained_to_text(model);
    whyseq_error *error = nullptr;
    g_autoptr(whyseq_model) loaded =
        trained_from_text(text, strlen(text), learner_catalog(), &error);
    assert_no_error(error);
    assert_same_predictions(model, loaded, fresh);
    g_autofree char *text_again = trained_to_text(loaded);
    g_assert_cmpstr(text, ==, text_again);
    check_damage_is_refused(text);

    /* Neither the order of the lines, the threads, nor measuring quality may change the model. */
    g_autoptr(Dataset) reordered = shuffled(runs);
    whyseq_quality quality;
    g_autoptr(whyseq_model) again = whyseq_learn(
        reordered, test->learner, nullptr, &(whyseq_control){7, .threads = 3}, &quality, &error);
    assert_no_error(error);
    assert_same_predictions(model, again, fresh);
    g_assert_cmpuint(whyseq_quality_scores(&quality).runs, >, 0);
}

static void keep_note(void *notes, const char *note)
{
    g_string_append(notes, note);
}

static void test_cancelled(const void *data)
{
    const Case *test = data;
    g_autoptr(Dataset) runs = sample_runs(test->bad, 200, 1);
    g_autoptr(GString) notes = g_string_new(nullptr);
    g_autoptr(whyseq_model) model = learn_with(
        runs, test,
        (whyseq_control){.should_stop = stop_at_once, .on_note = keep_note, .user_data = notes});
    g_assert_nonnull(strstr(notes->str, "stopped early"));
    g_autofree char *text = trained_to_text(model);
    g_autoptr(whyseq_model) loaded =
        trained_from_text(text, strlen(text), learner_catalog(), nullptr);
    g_assert_nonnull(loaded);
    assert_same_predictions(model, loaded, runs);
}

static void test_little_data(const void *learner)
{
    static const char *const learnable[] = {
        "pass:\nfail: a\n",    "pass: a\nfail:\n", "pass:\nfail:\n",
        "pass: a\nblocked:\n", "blocked: a !b\n",  "pass: a b\nblocked: b a\nfail: !a a\n",
    };
    for (size_t index = 0; index < G_N_ELEMENTS(learnable); index++) {
        g_autoptr(Dataset) runs = runs_from_text(learnable[index]);
        g_autoptr(whyseq_model) model = learn_model(runs, learner, nullptr);
        g_autofree char *text = trained_to_text(model);
        whyseq_error *error = nullptr;
        g_autoptr(whyseq_model) loaded =
            trained_from_text(text, strlen(text), learner_catalog(), &error);
        assert_no_error(error);
        assert_same_predictions(model, loaded, runs);
    }
    g_autoptr(Dataset) one_class = runs_from_text("pass: a\npass: b\n");
    g_autoptr(whyseq_error) error = nullptr;
    g_assert_null(whyseq_learn(one_class, learner, nullptr, nullptr, nullptr, &error));
    assert_error_says(error, "one class");

    /* A fold of a larger set may still have one class. */
    g_auto(Job) job = job_begin(nullptr);
    g_autoptr(whyseq_model) model =
        trained_learn(one_class, &(Recipe){learner, nullptr, learner_catalog(), &job}, nullptr);
    g_assert_nonnull(model);
    g_assert_cmpfloat(model_accuracy(model, one_class), ==, 1);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    for (Catalog learner = learner_catalog(); *learner; learner++) {
        const char *name = (*learner)->name;
        for (whyseq_verdict bad = WHYSEQ_FAIL; bad <= WHYSEQ_BLOCKED; bad++) {
            g_autofree char *model =
                g_strdup_printf("/%s/%s/model", name, whyseq_verdict_name(bad));
            g_autofree char *cancelled =
                g_strdup_printf("/%s/%s/cancelled", name, whyseq_verdict_name(bad));
            Case test = {name, bad};
            g_test_add_data_func_full(model, g_memdup2(&test, sizeof test), test_model, g_free);
            g_test_add_data_func_full(cancelled, g_memdup2(&test, sizeof test), test_cancelled,
                                      g_free);
        }
        g_autofree char *little = g_strdup_printf("/%s/little-data", name);
        g_test_add_data_func(little, name, test_little_data);
    }
    return g_test_run();
}
