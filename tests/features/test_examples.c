/* The chosen and scaled columns, against the full vectors. */
#include <math.h>

#include "base/random.h"
#include "features/census.h"
#include "features/examples.h"
#include "features/full_map.h"
#include "support/held_out.h"

#define EVERY_FEATURE "features=pairwise,full-pairwise,repeats,x0,x1,x2,x3,x4"

/* Canonical runs of 6 random events. Every fourth fails, and if `planted` it then holds "1 2". */
static Dataset *random_runs(size_t count, uint32_t event_count, bool planted)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    Random random = random_new(2, 0);
    for (size_t run = 0; run < count; run++) {
        g_string_append(text, run % 4 ? "pass:" : "fail:");
        for (int step = 0; step < 6; step++)
            g_string_append_printf(text, " %u", random_below(&random, event_count));
        g_string_append(text, !planted ? "\n" : run % 4 ? " 2 1 0\n" : " 1 2 0\n");
    }
    g_autoptr(Dataset) runs = runs_from_text(text->str);
    return dataset_canonical(runs, nullptr);
}

static Examples *examples_of(const Dataset *runs, ExampleOptions options)
{
    g_autoptr(whyseq_settings) settings = settings_from_text(EVERY_FEATURE);
    g_auto(Job) job = job_begin(nullptr);
    return examples_new(runs, settings, &options, &job, nullptr);
}

static int32_t *full_vectors(const Dataset *runs, const char *settings_text, size_t *width)
{
    g_autoptr(whyseq_settings) settings = settings_from_text(settings_text);
    g_autoptr(FullMap) features = whyseq_features_new(runs, settings, nullptr);
    *width = whyseq_features_count(features);
    int32_t *values = g_new(int32_t, runs->count **width);
    for (size_t run = 0; run < runs->count; run++)
        g_assert_true(whyseq_features_extract(features, runs, run, values + run * *width, nullptr));
    return values;
}

static double naive_distance(const int32_t *values, size_t count, size_t width, Scale scale)
{
    double distance = 0;
    for (size_t column = 0; column < width; column++) {
        double least = INFINITY, most = -INFINITY, sum = 0, squares = 0;
        for (size_t run = 0; run < count; run++) {
            double value = values[run * width + column];
            least = MIN(least, value);
            most = MAX(most, value);
            sum += value;
            squares += value * value;
        }
        double variance = (squares - sum * sum / (double)count) / ((double)count - 1);
        double unit = scale == SCALE_NONE    ? 1
                      : scale == SCALE_RANGE ? most - least
                                             : sqrt(variance);
        if (most > least)
            distance += pow((values[column] - values[width + column]) / unit, 2);
    }
    return distance;
}

static void test_dropping_columns_keeps_distances(void)
{
    g_autoptr(Dataset) runs = random_runs(30, 12, true);
    size_t width;
    g_autofree int32_t *values = full_vectors(runs, EVERY_FEATURE, &width);
    for (Scale scale = SCALE_RANGE; scale <= SCALE_NONE; scale++) {
        g_autoptr(Examples) examples = examples_of(runs, (ExampleOptions){scale, 4096, true});
        g_assert_cmpuint(examples->map->count, <, examples->varying_columns);
        g_assert_cmpuint(examples->varying_columns, <, width);
        double distance = 0;
        for (size_t column = 0; column < examples->map->width; column++)
            distance += pow(
                examples->vectors[column] - examples->vectors[examples->map->width + column], 2);
        g_assert_cmpfloat_with_epsilon(distance, naive_distance(values, runs->count, width, scale),
                                       1e-5 * distance);
    }
}

static void check_relevance(const Dataset *runs, const Census *census, const Extractor *extractor)
{
    size_t width, events = census->event_count;
    g_autofree char *settings = g_strconcat("features=", extractor->name, nullptr);
    g_autofree int32_t *values = full_vectors(runs, settings, &width);
    g_autoptr(GArray) findings = census_take(census, extractor);
    g_assert_cmpuint(findings->len, >, 0);
    for (size_t index = 0; index < findings->len; index++) {
        Finding finding = g_array_index(findings, Finding, index);
        Column column = finding.column;
        size_t place = column.first * (events - 1) + column.second - (column.second > column.first);
        double sum = 0, squares = 0, product = 0;
        for (size_t run = 0; run < runs->count; run++) {
            double value = values[run * width + place];
            sum += value;
            squares += value * value;
            product += value * census->witnesses[run].target;
        }
        g_assert_cmpfloat_with_epsilon(
            finding.relevance, product * product / (squares - sum * sum / (double)runs->count),
            1e-9);
    }
}

static void test_sparse_census_agrees_with_dense(void)
{
    g_autoptr(Dataset) runs = random_runs(40, 9, false);
    Witness witnesses[40];
    for (size_t run = 0; run < 40; run++)
        witnesses[run] =
            (Witness){&runs->runs[run], 1, runs->runs[run].verdict == WHYSEQ_FAIL ? 0.75 : -0.25,
                      mix_bits(run + 1) - mix_bits((run + 1) % 40 + 1)};
    bool paired[9];
    memset(paired, true, sizeof paired);
    Census census = {witnesses, 40, 9, 8, paired};
    const Extractor *extractors[] = {&x1_extractor, &x2_extractor, &x3_extractor, &x4_extractor};
    for (size_t index = 0; index < G_N_ELEMENTS(extractors); index++)
        check_relevance(runs, &census, extractors[index]);
}

static void test_selection_finds_the_pair_among_many_events(void)
{
    g_autoptr(Dataset) runs = random_runs(300, 150, true);
    g_assert_cmpfloat(held_out_scores(runs, "svm", "columns=64").accuracy, >, 0.95);
}

static void test_selection_does_not_flatter_validation(void)
{
    g_autoptr(Dataset) runs = random_runs(400, 150, false);
    whyseq_scores scores = held_out_scores(runs, "svm", "columns=256");
    g_assert_cmpuint(scores.runs, ==, 80);
    g_assert_cmpfloat(scores.accuracy, <, scores.baseline + 0.05);
}

static void test_identical_runs_become_weights(void)
{
    g_autoptr(Dataset) given = runs_from_text("pass: a b\nfail: a b\npass: a b\nfail: b\n");
    g_autoptr(Dataset) runs = dataset_canonical(given, nullptr);
    g_autoptr(Examples) examples = examples_of(runs, (ExampleOptions){SCALE_ROOT, 100});
    g_assert_cmpuint(examples->count, ==, 3);
    for (size_t run = 0; run < runs->count; run++) {
        size_t example = examples->example_of_run[run];
        g_assert_cmpint(examples->runs[example].verdict, ==, runs->runs[run].verdict);
        g_assert_cmpfloat(examples->weights[example], ==,
                          example_is_bad(examples, example) ? 1 : 2);
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/examples/distances", test_dropping_columns_keeps_distances);
    g_test_add_func("/examples/census", test_sparse_census_agrees_with_dense);
    g_test_add_func("/examples/selection", test_selection_finds_the_pair_among_many_events);
    g_test_add_func("/examples/honest-selection", test_selection_does_not_flatter_validation);
    g_test_add_func("/examples/weights", test_identical_runs_become_weights);
    return g_test_run();
}
