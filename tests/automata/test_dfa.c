/* Each algorithm on automata is checked against walking every short run. */
#include "automata/dfa.h"
#include "base/random.h"

enum {
    EVENTS = 2,
    MOST_STATES = 6,
    LONGEST = 2 * MOST_STATES,
    TRIALS = 300
};

static Dfa *random_dfa(Random *random)
{
    Dfa *dfa = dfa_new(1 + random_below(random, MOST_STATES), EVENTS, nullptr);
    dfa->start = random_below(random, dfa->state_count);
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        dfa->verdicts[state] = random_below(random, 4) ? WHYSEQ_PASS : WHYSEQ_FAIL;
        for (int event = 0; event < EVENTS; event++)
            dfa->next[state * EVENTS + event] = random_below(random, dfa->state_count);
    }
    return dfa;
}

/* The run is the bits of `code` below its highest; counting up lists runs shortest first. */
static whyseq_verdict verdict_of(const Dfa *dfa, uint32_t state, unsigned code)
{
    for (; code > 1; code >>= 1)
        state = dfa_step(dfa, state, code & 1);
    return dfa->verdicts[state];
}

/* The length of the shortest run that tells the two states apart, or -1. */
static int first_difference(const Dfa *left, uint32_t from_left, const Dfa *right,
                            uint32_t from_right)
{
    for (unsigned code = 1; code < 1U << LONGEST; code++)
        if (verdict_of(left, from_left, code) != verdict_of(right, from_right, code))
            return g_bit_storage(code) - 1;
    return -1;
}

static whyseq_verdict verdict_on(const Dfa *dfa, const GArray *run)
{
    return dfa->verdicts[dfa_walk(dfa, dfa->start, (const Event *)run->data, run->len)];
}

static void test_minimise(void)
{
    Random random = random_new(1, 0);
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autoptr(Dfa) dfa = random_dfa(&random);
        g_autoptr(Dfa) minimal = dfa_minimise(dfa, nullptr);
        g_assert_cmpint(first_difference(dfa, dfa->start, minimal, minimal->start), ==, -1);
        for (uint32_t state = 0; state < minimal->state_count; state++)
            for (uint32_t other = 0; other < state; other++)
                g_assert_cmpint(first_difference(minimal, state, minimal, other), >=, 0);
    }
}

static void test_shortest_difference(void)
{
    Random random = random_new(2, 0);
    for (int trial = 0; trial < 3 * TRIALS; trial++) {
        g_autoptr(Dfa) left = random_dfa(&random);
        g_autoptr(Dfa) right = random_dfa(&random);
        g_autoptr(GArray) run = dfa_shortest_difference(left, right);
        int expected = first_difference(left, left->start, right, right->start);
        g_assert_cmpint(run ? (int)run->len : -1, ==, expected);
        g_assert_true(!run || verdict_on(left, run) != verdict_on(right, run));
        g_assert_cmpint(dfa_equivalent(left, right), ==, !run);
    }
}

static void test_shortest_run(void)
{
    Random random = random_new(3, 0);
    g_autoptr(Dfa) passing = dfa_new(1, EVENTS, nullptr);
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autoptr(Dfa) dfa = random_dfa(&random);
        g_autoptr(GArray) run = dfa_shortest_run(dfa, WHYSEQ_FAIL);
        g_assert_cmpint(run ? (int)run->len : -1, ==,
                        first_difference(dfa, dfa->start, passing, 0));
        g_assert_true(!run || verdict_on(dfa, run) == WHYSEQ_FAIL);
    }
}

static void test_product(void)
{
    Random random = random_new(4, 0);
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autoptr(Dfa) left = random_dfa(&random);
        g_autoptr(Dfa) right = random_dfa(&random);
        g_autoptr(Dfa) both = dfa_product(left, right, verdict_worse, 100, nullptr);
        for (unsigned code = 1; code < 512; code++) {
            bool fails = verdict_of(left, left->start, code) == WHYSEQ_FAIL ||
                         verdict_of(right, right->start, code) == WHYSEQ_FAIL;
            g_assert_cmpint(verdict_of(both, both->start, code) == WHYSEQ_FAIL, ==, fails);
        }
    }
}

static Dfa *cycle(uint32_t length)
{
    Dfa *dfa = dfa_new(length, 1, nullptr);
    for (uint32_t state = 0; state + 1 < length; state++)
        dfa->next[state] = state + 1;
    dfa->verdicts[length - 1] = WHYSEQ_FAIL;
    return dfa;
}

static void test_large_and_limits(void)
{
    g_autoptr(Dfa) left = cycle(300);
    g_autoptr(Dfa) right = cycle(301);
    g_autoptr(Dfa) both = dfa_product(left, right, verdict_worse, 100000, nullptr);
    g_assert_cmpuint(both->state_count, ==, 300 * 301);

    g_autoptr(whyseq_error) error = nullptr;
    g_assert_null(dfa_product(left, right, verdict_worse, 1000, &error));
    g_assert_cmpint(whyseq_error_status(error), ==, WHYSEQ_ERROR_LIMIT);
    g_assert_null(dfa_new(SIZE_MAX / 2, 4, nullptr));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/dfa/minimise", test_minimise);
    g_test_add_func("/dfa/shortest-difference", test_shortest_difference);
    g_test_add_func("/dfa/shortest-run", test_shortest_run);
    g_test_add_func("/dfa/product", test_product);
    g_test_add_func("/dfa/large-and-limits", test_large_and_limits);
    return g_test_run();
}
