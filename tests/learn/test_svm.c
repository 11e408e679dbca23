/* The SVM, with LIBSVM on our own export as the oracle. */
#include <libsvm/svm.h>
#include <math.h>

#include "features/full_map.h"
#include "learn/svm/machine.h"
#include "support/held_out.h"

/* Runs of one program with every tenth label flipped, so that some coefficients reach C. */
static Dataset *noisy_runs(size_t count, uint32_t length, uint64_t seed)
{
    g_autoptr(Dataset) runs = toy_runs("cmpd", count, length, seed);
    for (size_t index = 0; index < count; index += 10) {
        Run *run = &runs->runs[index];
        run->verdict = run->verdict == WHYSEQ_PASS ? WHYSEQ_BLOCKED : WHYSEQ_PASS;
        run->mark = 0;
    }
    return dataset_canonical(runs, nullptr);
}

typedef struct {
    struct svm_node nodes[26]; /* Pairwise over five events, and the end. */
} Vector;

static Vector *export_vectors(const Dataset *runs)
{
    g_autoptr(whyseq_settings) settings = settings_from_text("features=pairwise");
    g_autoptr(FullMap) features = whyseq_features_new(runs, settings, nullptr);
    Vector *vectors = g_new(Vector, runs->count);
    for (size_t run = 0; run < runs->count; run++) {
        int32_t values[25];
        g_assert_true(whyseq_features_extract(features, runs, run, values, nullptr));
        for (int column = 0; column < 25; column++)
            vectors[run].nodes[column] = (struct svm_node){column + 1, values[column]};
        vectors[run].nodes[25].index = -1;
    }
    return vectors;
}

static void say_nothing([[maybe_unused]] const char *text)
{
}

/* The model points into `vectors`. */
static struct svm_model *train_libsvm(const Dataset *runs, Vector *vectors, const Machine *machine)
{
    g_autofree double *labels = g_new(double, runs->count);
    g_autofree struct svm_node **rows = g_new(struct svm_node *, runs->count);
    for (size_t run = 0; run < runs->count; run++) {
        labels[run] = runs->runs[run].verdict == WHYSEQ_PASS ? 1 : -1;
        rows[run] = vectors[run].nodes;
    }
    KernelFunction function = machine->parameters.function;
    struct svm_parameter parameter = {.kernel_type = function.kind == KERNEL_RBF ? RBF : LINEAR,
                                      .gamma = function.gamma,
                                      .cache_size = 50,
                                      .eps = 1e-4,
                                      .C = machine->parameters.c,
                                      .nr_weight = 1,
                                      .weight_label = (int[]){-1},
                                      .weight = (double[]){machine->bad_weight},
                                      .shrinking = 1};
    svm_set_print_string_function(say_nothing);
    return svm_train(&(struct svm_problem){(int)runs->count, labels, rows}, &parameter);
}

static void compare_with_libsvm(size_t count, uint32_t length, const char *options)
{
    g_autoptr(Dataset) runs = noisy_runs(count, length, 1);
    g_autoptr(Dataset) fresh = noisy_runs(100, length, 2);
    g_autofree char *settings =
        g_strconcat("features=pairwise scale=none tolerance=1e-4 ", options, nullptr);
    g_autoptr(whyseq_model) model = learn_model(runs, "svm", settings);
    const Machine *machine = (const Machine *)model->model;
    g_autofree Vector *vectors = export_vectors(runs);
    g_autofree Vector *fresh_vectors = export_vectors(fresh);
    struct svm_model *theirs = train_libsvm(runs, vectors, machine);
    double decisions[100];
    machine_decide(machine, fresh->runs, fresh->count, decisions);
    for (size_t run = 0; run < fresh->count; run++) {
        double for_pass;
        svm_predict_values(theirs, fresh_vectors[run].nodes, &for_pass);
        g_assert_cmpfloat_with_epsilon(decisions[run], -for_pass, 1e-3);
    }
    svm_free_and_destroy_model(&theirs);
}

static void test_agrees_with_libsvm(void)
{
    compare_with_libsvm(300, 7, "tune=false");
    compare_with_libsvm(300, 7, "c=32 gamma=0.1");
    compare_with_libsvm(300, 7, "c=2 gamma=4");
    compare_with_libsvm(300, 7, "c=512 gamma=0.001");
    compare_with_libsvm(300, 7, "c=4 gamma=0.05 weight=3");
    compare_with_libsvm(300, 7, "c=4 gamma=0.05 balance=true");
    compare_with_libsvm(300, 7, "c=0.5 kernel=linear");
    compare_with_libsvm(400, 3, "c=4 gamma=0.2"); /* Mostly duplicates, some contradictory. */
}

static void test_large_problems_agree_with_libsvm(void)
{
    compare_with_libsvm(2300, 9, "c=2 gamma=0.05");
    compare_with_libsvm(1300, 9, "c=2 gamma=0.05 cache=1");
}

static void test_kernel_is_precise(void)
{
    for (int power = -30; power < 8; power++) {
        float distance = ldexpf(1.37F, power), value;
        kernel_from_products((KernelFunction){KERNEL_RBF, 1}, distance, &(float){}, &(float){}, 1,
                             &value);
        g_assert_cmpfloat_with_epsilon(value, expm1f(-distance), -3e-7 * value);
    }
}

/* The search's warm starts must find what separate fits of the grid's points find. */
static void test_search_finds_the_best_point(void)
{
    g_autoptr(Dataset) runs = noisy_runs(120, 6, 3);
    double best = 0, worst = 1;
    for (int c = -5; c <= 15; c += 2)
        for (int gamma = -15; gamma <= 3; gamma += 2) {
            g_autofree char *settings = g_strdup_printf("features=pairwise c=%.17g gamma=%.17g",
                                                        ldexp(1, c), ldexp(1, gamma));
            double right = held_out_scores(runs, "svm", settings).accuracy;
            best = MAX(best, right);
            worst = MIN(worst, right);
        }
    g_assert_cmpfloat(best, >, worst + 0.05);
    g_assert_cmpfloat(held_out_scores(runs, "svm", "features=pairwise").accuracy, ==, best);
}

static void test_search_keeps_what_is_set(void)
{
    g_autoptr(Dataset) runs = toy_runs("2cons", 400, 8, 1);
    g_autoptr(Dataset) fresh = toy_runs("2cons", 400, 8, 2);
    g_autoptr(whyseq_model) model = learn_model(runs, "svm", "c=40 tune-runs=100");
    g_assert_cmpfloat(((const Machine *)model->model)->parameters.c, ==, 40);
    g_assert_cmpfloat(model_accuracy(model, fresh), >, 0.97);
}

static void test_scores_are_calibrated(void)
{
    g_autoptr(Dataset) runs = toy_runs("cmpd", 800, 7, 4);
    g_autoptr(Dataset) fresh = toy_runs("cmpd", 2000, 7, 5);
    g_autoptr(whyseq_model) model = learn_model(runs, "svm", "features=basic c=8 tune=false");
    g_autofree Judgement *judgements = g_new(Judgement, fresh->count);
    trained_judge(model, fresh, 1, judgements);
    double excess[2] = {}, counts[2] = {};
    for (size_t run = 0; run < fresh->count; run++) {
        bool high = judgements[run].score > 0.5;
        excess[high] += judgements[run].score - (double)verdict_is_bad(fresh->runs[run].verdict);
        counts[high]++;
    }
    g_assert_cmpfloat(fabs(excess[0] / counts[0]), <, 0.06);
    g_assert_cmpfloat(fabs(excess[1] / counts[1]), <, 0.06);
}

static void test_fits_very_few_runs(void)
{
    const char *texts[] = {"pass: a b\nfail: b a\n", "pass:\nfail: a\n",
                           "pass: a\npass: a a\npass: a c\npass: c\nfail: a b\n"};
    for (size_t index = 0; index < G_N_ELEMENTS(texts); index++) {
        g_autoptr(Dataset) runs = runs_from_text(texts[index]);
        g_autoptr(whyseq_model) model = learn_model(runs, "svm", nullptr);
        g_assert_cmpfloat(model_accuracy(model, runs), ==, 1);
    }
}

static whyseq_model *learn_stopped_at_once(const Dataset *runs)
{
    g_autoptr(whyseq_settings) settings = settings_from_text("features=pairwise");
    whyseq_control control = {.should_stop = stop_at_once};
    return whyseq_learn(runs, "svm", settings, &control, &(whyseq_quality){}, nullptr);
}

static void test_stopped_at_once_still_judges_well(void)
{
    g_autoptr(Dataset) runs = toy_runs("3cons", 4000, 12, 1);
    g_autoptr(Dataset) fresh = toy_runs("3cons", 300, 12, 2);
    g_autoptr(whyseq_model) model = learn_stopped_at_once(runs);
    g_assert_cmpfloat(model_accuracy(model, fresh), >, 0.85);
}

static void test_stopped_with_no_passing_run(void)
{
    g_autoptr(Dataset) runs = toy_runs("2cons", 4000, 12, 1);
    g_autoptr(Dataset) blocked = dataset_view(runs);
    for (size_t index = 0; index < runs->count; index++)
        if (runs->runs[index].mark)
            dataset_borrow(blocked, &runs->runs[index]);
    g_autoptr(Dataset) fresh = toy_runs("2cons", 300, 6, 2);
    g_autoptr(whyseq_model) model = learn_stopped_at_once(blocked);
    g_assert_cmpfloat(model_accuracy(model, fresh), >, 0.9);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/svm/libsvm", test_agrees_with_libsvm);
    g_test_add_func("/svm/libsvm-large", test_large_problems_agree_with_libsvm);
    g_test_add_func("/svm/kernel", test_kernel_is_precise);
    g_test_add_func("/svm/search", test_search_finds_the_best_point);
    g_test_add_func("/svm/search-one-axis", test_search_keeps_what_is_set);
    g_test_add_func("/svm/calibration", test_scores_are_calibrated);
    g_test_add_func("/svm/few-runs", test_fits_very_few_runs);
    g_test_add_func("/svm/stopped", test_stopped_at_once_still_judges_well);
    g_test_add_func("/svm/stopped-all-blocked", test_stopped_with_no_passing_run);
    return g_test_run();
}
