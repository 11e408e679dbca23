/* The ConformanceExaminer of examiners.h. */
#include "learn/lstar/examiners.h"

constexpr int TESTS_AN_EDGE = 300;
constexpr int FEWEST_TESTS = 20000;

/* Batches start small, because the tests after a counterexample are wasted. */
constexpr int FIRST_BATCH = 4;
constexpr int LARGEST_BATCH = 256;

/* The mean lengths of walks. Short ones find most faults; a few long ones find counters. */
constexpr int SHORT_WALK = 4;
constexpr int LONG_WALK = 24;
constexpr int WALKS_TO_A_LONG_ONE = 8;

/* Whether each state can be left. Walks mostly avoid the others, which hide all that follows. */
static bool *find_open_states(const Dfa *dfa)
{
    bool *open = g_new(bool, dfa->state_count);
    for (uint32_t state = 0; state < dfa->state_count; state++)
        open[state] = !dfa_is_sink(dfa, state);
    return open;
}

static Event choose_event(Random *random, const Dfa *dfa, const bool *open, uint32_t state)
{
    Event event = random_below(random, dfa->event_count);
    while (!open[dfa_step(dfa, state, event)] && random_below(random, 4))
        event = random_below(random, dfa->event_count);
    return event;
}

/* A uniform choice from the chain of separators that identifies the state. */
static const Word *choose_suffix(Random *random, const Hypothesis *hypothesis, uint32_t state)
{
    const Word *suffix = nullptr;
    uint32_t seen = 0;
    for (uint32_t index = hypothesis->states[state].last_separator; index != NO_SEPARATOR;) {
        const Separator *separator = hypothesis_separator(hypothesis, index);
        if (!random_below(random, ++seen))
            suffix = separator->suffix;
        index = separator->above;
    }
    return suffix;
}

static Word *make_test(ConformanceExaminer *tester, const bool *open)
{
    const Dfa *dfa = &tester->hypothesis->dfa;
    Random *random = &tester->random;
    uint32_t state = random_below(random, dfa->state_count);
    Word *test = word_new(tester->hypothesis->states[state].access, nullptr, 0);
    uint32_t mean_length = random_below(random, WALKS_TO_A_LONG_ONE) ? SHORT_WALK : LONG_WALK;
    do {
        Event event = choose_event(random, dfa, open, state);
        g_array_append_val(test, event);
        state = dfa_step(dfa, state, event);
    } while (dfa->verdicts[state] != WHYSEQ_BLOCKED && random_below(random, mean_length));
    const Word *suffix = choose_suffix(random, tester->hypothesis, state);
    return g_array_append_vals(test, suffix->data, suffix->len);
}

/* Runs a batch of tests, and keeps the shortest that the hypothesis misjudges. */
static void run_tests(ConformanceExaminer *tester, const bool *open, size_t count)
{
    const Dfa *dfa = &tester->hypothesis->dfa;
    g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t index = 0; index < count; index++) {
        g_ptr_array_add(tests, make_test(tester, open));
        questions_add(tester->questions, tests->pdata[index], NO_EVENT, nullptr, 0);
    }
    const uint8_t *verdicts = questions_ask(tester->questions);
    Word *shortest = nullptr;
    for (size_t index = 0; verdicts && index < count; index++) {
        Word *test = tests->pdata[index];
        if (verdicts[index] != dfa->verdicts[dfa_walk(dfa, 0, word_events(test), test->len)] &&
            (!shortest || test->len < shortest->len))
            shortest = test;
    }
    tester->counterexample = shortest ? g_array_ref(shortest) : nullptr;
}

static bool find_by_testing(Examiner *examiner, const Dfa *dfa, Query *counterexample)
{
    ConformanceExaminer *tester = (ConformanceExaminer *)examiner;
    conformance_examiner_clear(tester);
    g_autofree bool *open = find_open_states(dfa);
    uint64_t total =
        MAX((uint64_t)dfa->state_count * dfa->event_count * TESTS_AN_EDGE, FEWEST_TESTS);
    if (tester->test_count)
        total = tester->test_count;
    for (uint64_t done = 0; done < total && dfa->event_count;) {
        uint64_t count = MIN(total - done, CLAMP(done / 4, FIRST_BATCH, LARGEST_BATCH));
        run_tests(tester, open, count);
        if (tester->counterexample) {
            *counterexample =
                (Query){word_events(tester->counterexample), tester->counterexample->len};
            return true;
        }
        if (tester->questions->unanswered)
            break;
        done += count;
    }
    return false;
}

ConformanceExaminer conformance_examiner(const Hypothesis *hypothesis, Questions *questions,
                                         uint64_t test_count, uint64_t seed)
{
    return (ConformanceExaminer){.examiner = {find_by_testing},
                                 .hypothesis = hypothesis,
                                 .questions = questions,
                                 .test_count = test_count,
                                 .random = random_new(seed, 0)};
}

void conformance_examiner_clear(ConformanceExaminer *examiner)
{
    g_clear_pointer(&examiner->counterexample, g_array_unref);
}
