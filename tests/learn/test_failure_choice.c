/* Which learner `auto` ends up with for failing runs. */
#include "base/random.h"
#include "support/fixtures.h"

typedef bool (*Judge)(const uint8_t *events, size_t length);

static Dataset *judged_runs(Judge fails, uint32_t longest, uint32_t event_count, uint64_t seed)
{
    Random random = random_new(seed, 0);
    g_autoptr(GString) text = g_string_new(nullptr);
    for (int made = 0; made < 200; made++) {
        uint8_t events[64];
        size_t length = longest - random_below(&random, 12);
        for (size_t step = 0; step < length; step++)
            events[step] = random_below(&random, event_count);
        g_string_append(text, fails(events, length) ? "fail:" : "pass:");
        for (size_t step = 0; step < length; step++)
            g_string_append_printf(text, " %d", events[step]);
        g_string_append_c(text, '\n');
    }
    return runs_from_text(text->str);
}

static void assert_choice(Judge fails, uint32_t longest, uint32_t event_count, const char *learner,
                          double accuracy)
{
    g_autoptr(Dataset) runs = judged_runs(fails, longest, event_count, 1);
    g_autoptr(Dataset) fresh = judged_runs(fails, longest, event_count, 2);
    g_autoptr(whyseq_model) trained = learn_model(runs, "auto", nullptr);
    g_assert_cmpstr(whyseq_model_learner(trained), ==, learner);
    g_assert_cmpfloat(model_accuracy(trained, fresh), >=, accuracy);
}

static bool has_pair(const uint8_t *events, size_t length)
{
    return memmem(events, length, "\1\2", 2) != nullptr;
}

static void test_pattern(void)
{
    assert_choice(has_pair, 12, 3, "rules", 1);
}

/* Read as a binary number. */
static bool leaves_small_remainder(const uint8_t *events, size_t length)
{
    unsigned remainder = 0;
    for (size_t step = 0; step < length; step++)
        remainder = (2 * remainder + events[step]) % 7;
    return remainder < 3;
}

static void test_automaton(void)
{
    assert_choice(leaves_small_remainder, 12, 2, "edsm", 1);
}

/* Every event counts a little, which suits a kernel better than any set of patterns. */
static bool leans_odd(const uint8_t *events, size_t length)
{
    size_t odd = 0;
    for (size_t step = 0; step < length; step++)
        odd += events[step] % 2;
    return 2 * odd > length + 2;
}

static void test_kernel(void)
{
    assert_choice(leans_odd, 40, 12, "svm", 0.8);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/auto/failure/pattern", test_pattern);
    g_test_add_func("/auto/failure/automaton", test_automaton);
    g_test_add_func("/auto/failure/kernel", test_kernel);
    return g_test_run();
}
