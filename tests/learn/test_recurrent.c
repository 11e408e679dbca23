#include "support/stepping.h"

static void learns_a_program_for_longer_runs(void)
{
    g_autoptr(Dataset) runs = toy_runs("cmpd", 400, 10, 1);
    g_autoptr(Dataset) longer = toy_runs("cmpd", 300, 20, 2);
    g_autoptr(whyseq_model) model = learn_model(runs, "recurrent", "networks=2 epochs=20");
    g_assert_cmpfloat(model_accuracy(model, longer), >=, 0.99);
    assert_judges_alike_in_every_way(model, longer);
}

static void finds_the_step_without_marks(void)
{
    g_autoptr(Dataset) runs = toy_runs("2cons", 300, 6, 1);
    g_autoptr(Dataset) fresh = toy_runs("2cons", 200, 6, 2);
    for (size_t index = 0; index < runs->count; index++)
        runs->runs[index].mark = 0;
    g_autoptr(whyseq_model) model = learn_model(runs, "recurrent", "epochs=20");
    Judgement judgements[200];
    trained_judge(model, fresh, 1, judgements);
    size_t right = 0;
    for (size_t index = 0; index < fresh->count; index++)
        right += judgements[index].step == fresh->runs[index].mark;
    g_assert_cmpuint(right, >=, 190);
}

/* A run fails if it ends in event 2, which no single step can show. */
static Dataset *runs_that_fail_by_ending(bool keep_blocked, uint64_t seed)
{
    Dataset *runs = toy_runs("2cons", 300, 5, seed);
    for (Run *run = runs->runs; run < runs->runs + runs->count; run++)
        if (!keep_blocked || !run->mark) {
            run->mark = 0;
            run->verdict = run->events[run->length - 1] == 2 ? WHYSEQ_FAIL : WHYSEQ_PASS;
        }
    return runs;
}

static void judges_the_end_of_a_run(void)
{
    for (int keep_blocked = 0; keep_blocked < 2; keep_blocked++) {
        g_autoptr(Dataset) runs = runs_that_fail_by_ending(keep_blocked, 1);
        g_autoptr(Dataset) fresh = runs_that_fail_by_ending(keep_blocked, 2);
        g_autoptr(whyseq_model) model = learn_model(runs, "recurrent", "epochs=20");
        g_assert_cmpfloat(model_accuracy(model, fresh), >=, 0.99);
    }
}

/* Small chances at each of very many steps must not add up to a verdict. */
static void a_very_long_run_can_pass(void)
{
    g_autoptr(Dataset) runs = toy_runs("2cons", 200, 8, 1);
    g_autoptr(whyseq_model) model = learn_model(runs, "recurrent", "epochs=20 width=16");
    enum {
        LENGTH = 50000
    };
    g_autofree Event *events = g_new(Event, LENGTH);
    for (size_t step = 0; step < LENGTH; step++)
        events[step] = (Event)(2 - step % 3);
    Judgement judgement;
    model_predict(model->model, &(Run){events, LENGTH}, 1, 1, &judgement);
    g_assert_cmpint(judgement.verdict, ==, WHYSEQ_PASS);
    events[LENGTH - 2] = 0;
    events[LENGTH - 1] = 1;
    model_predict(model->model, &(Run){events, LENGTH}, 1, 1, &judgement);
    g_assert_cmpuint(judgement.step, ==, LENGTH);
}

static void refuses_a_damaged_network(void)
{
    g_autoptr(Dataset) runs = toy_runs("reqs", 10, 4, 1);
    g_autoptr(whyseq_model) model = learn_model(runs, "recurrent", "epochs=1 width=16");
    const char *keys[] = {"width", "width", "start", "start"};
    json_t *values[] = {json_integer(17), json_integer(32), json_string(""),
                        json_from_floats((float[16]){1e30F}, 16)};
    for (size_t index = 0; index < G_N_ELEMENTS(keys); index++) {
        g_autoptr(json_t) json = model_save(model->model);
        json_t *networks = json_object_get(json_object_get(json, "parameters"), "networks");
        json_object_set_new(json_array_get(networks, 0), keys[index], values[index]);
        g_autoptr(whyseq_error) error = nullptr;
        g_assert_null(model_load(json, &(Loading){model->alphabet, learner_catalog()}, &error));
        g_assert_cmpint(whyseq_error_status(error), ==, WHYSEQ_ERROR_MODEL);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/recurrent/program", learns_a_program_for_longer_runs);
    g_test_add_func("/recurrent/unmarked", finds_the_step_without_marks);
    g_test_add_func("/recurrent/end", judges_the_end_of_a_run);
    g_test_add_func("/recurrent/long-run", a_very_long_run_can_pass);
    g_test_add_func("/recurrent/damaged", refuses_a_damaged_network);
    return g_test_run();
}
