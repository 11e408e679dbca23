#include <math.h>

#include "learn/net/network.h"
#include "support/held_out.h"

enum {
    ROWS = 3
};

static const float slopes[ROWS] = {1, -0.5F, 2};

static double weighted_logits(Pass *pass, const float *parameters, const float *inputs)
{
    pass_forward(pass, parameters, inputs, ROWS);
    double sum = 0;
    for (size_t row = 0; row < ROWS; row++)
        sum += (double)slopes[row] * pass_logit(pass, row);
    return sum;
}

static void check_gradient(const char *layers)
{
    Architecture architecture;
    g_assert_true(architecture_parse(layers, LANES, &architecture, nullptr));
    Random random = random_new(1, 0);
    float inputs[ROWS * LANES];
    for (size_t index = 0; index < G_N_ELEMENTS(inputs); index++)
        inputs[index] = (float)random_normal(&random);
    g_autofree float *parameters = g_new0(float, architecture.parameter_count);
    g_autofree float *gradient = g_new0(float, architecture.parameter_count);
    network_initialise(&architecture, LANES, &random, parameters);
    g_autoptr(Pass) pass = pass_new(&architecture, ROWS);
    pass_forward(pass, parameters, inputs, ROWS);
    pass_backward(pass, parameters, inputs, ROWS, slopes, gradient);
    for (size_t index = 0; index < architecture.parameter_count; index++) {
        const float nudge = 2e-4F, value = parameters[index];
        parameters[index] = value + nudge;
        double above = weighted_logits(pass, parameters, inputs);
        parameters[index] = value - nudge;
        double below = weighted_logits(pass, parameters, inputs);
        parameters[index] = value;
        g_assert_cmpfloat_with_epsilon(gradient[index], (above - below) / (2 * nudge), 0.01);
    }
}

static void test_gradient_matches_differences(void)
{
    check_gradient("0");
    check_gradient("3,3,3");
    check_gradient("20-5");
}

static void test_learns_what_no_line_separates(void)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    for (int index = 0; index < 4 * 20; index++) {
        bool first = index & 1, second = index & 2;
        g_string_append_printf(text, "%s:%s%s", first != second ? "fail" : "pass",
                               first ? " a" : "", second ? " b" : "");
        for (int filler = 0; filler < index / 4; filler++)
            g_string_append(text, " c");
        g_string_append_c(text, '\n');
    }
    g_autoptr(Dataset) runs = runs_from_text(text->str);
    g_autoptr(whyseq_model) deep = learn_model(runs, "net", "features=basic");
    g_autoptr(whyseq_model) flat = learn_model(runs, "net", "features=basic layers=0");
    g_assert_cmpfloat(model_accuracy(deep, runs), ==, 1);
    g_assert_cmpfloat(model_accuracy(flat, runs), <, 0.9);
}

static void test_the_thesis_network_generalises(void)
{
    g_autoptr(Dataset) runs = toy_runs("2cons", 400, 8, 1);
    g_autoptr(Dataset) fresh = toy_runs("2cons", 400, 8, 2);
    g_autoptr(whyseq_model) model = learn_model(runs, "net", "layers=3,3,3 networks=1");
    g_assert_cmpfloat(model_accuracy(model, fresh), >, 0.97);
    g_assert_cmpfloat_with_epsilon(held_out_scores(runs, "net", "networks=1 epochs=1").runs, 80, 5);
}

static void test_stops_before_it_learns_noise(void)
{
    g_autoptr(Dataset) runs = toy_runs("cmpd", 120, 12, 1);
    for (size_t index = 0; index < runs->count; index++) {
        runs->runs[index].verdict = index % 2 ? WHYSEQ_PASS : WHYSEQ_FAIL;
        runs->runs[index].mark = 0;
    }
    g_autoptr(whyseq_model) stopped = learn_model(runs, "net", nullptr);
    g_autoptr(whyseq_model) unstopped = learn_model(runs, "net", "patience=0");
    g_assert_cmpfloat(model_accuracy(stopped, runs), <, 0.9);
    g_assert_cmpfloat(model_accuracy(unstopped, runs), >, 0.97);
}

static void test_refuses_wrong_layers(void)
{
    const char *wrong[] = {"", "3,,3", "3,0", "many", "5000", "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1"};
    for (size_t index = 0; index < G_N_ELEMENTS(wrong); index++) {
        g_autoptr(whyseq_error) error = nullptr;
        Architecture architecture;
        g_assert_false(architecture_parse(wrong[index], LANES, &architecture, &error));
        assert_error_says(error, "such as 3,3,3");
    }
}

static void test_says_when_its_weights_overflow(void)
{
    g_autoptr(Dataset) runs = toy_runs("2cons", 200, 8, 1);
    const char *wild[] = {"rate=1 decay=100 batch=4", "rate=1 decay=100 batch=4 patience=0"};
    for (size_t index = 0; index < G_N_ELEMENTS(wild); index++) {
        g_autoptr(whyseq_settings) settings = settings_from_text(wild[index]);
        g_autoptr(whyseq_error) error = nullptr;
        g_assert_null(whyseq_learn(runs, "net", settings, nullptr, nullptr, &error));
        assert_error_says(error, "overflowed");
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/net/gradient", test_gradient_matches_differences);
    g_test_add_func("/net/exclusive-or", test_learns_what_no_line_separates);
    g_test_add_func("/net/thesis", test_the_thesis_network_generalises);
    g_test_add_func("/net/early-stopping", test_stops_before_it_learns_noise);
    g_test_add_func("/net/wrong-layers", test_refuses_wrong_layers);
    g_test_add_func("/net/overflow", test_says_when_its_weights_overflow);
    return g_test_run();
}
