#include "api/registry.h"
#include "model/oracle_cache.h"
#include "support/fixtures.h"
#include "support/random_automata.h"

static const char *const digits[] = {"0", "1", "2", "3", "4"};

/* An exact teacher that writes down what it is asked. */
typedef struct {
    const Dfa *target;
    bool tells_prefixes;
    GHashTable *asked;
    GString *transcript;
    GArray *counterexample;
} Teacher;

static Teacher teacher_of(const Dfa *target)
{
    return (Teacher){target, false, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                     g_string_new(nullptr)};
}

static void teacher_clear(Teacher *teacher)
{
    g_hash_table_unref(teacher->asked);
    g_string_free(teacher->transcript, true);
    g_clear_pointer(&teacher->counterexample, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Teacher, teacher_clear)

static char *spell(const Query *query)
{
    char *text = g_malloc0(query->length + 1);
    for (size_t index = 0; index < query->length; index++)
        text[index] = (char)('0' + query->events[index]);
    return text;
}

static bool answer(void *user_data, Query *queries, size_t count)
{
    Teacher *teacher = user_data;
    const Dfa *target = teacher->target;
    for (Query *query = queries; query < queries + count; query++) {
        char *text = spell(query);
        g_string_append_printf(teacher->transcript, "%s? ", text);
        g_assert_true(g_hash_table_add(teacher->asked, text));
        uint32_t state = target->start;
        for (size_t index = 0; index < query->length && !query->step; index++) {
            state = dfa_step(target, state, query->events[index]);
            if (teacher->tells_prefixes)
                query->prefix_verdicts[index] = target->verdicts[state];
            if (target->verdicts[state] == WHYSEQ_BLOCKED)
                query->step = index + 1;
        }
        query->verdict = target->verdicts[state];
    }
    return true;
}

static bool find_shortest(void *user_data, const whyseq_hypothesis *hypothesis, Query *found)
{
    Teacher *teacher = user_data;
    Dfa dfa = {hypothesis->state_count, teacher->target->event_count, 0,
               (uint32_t *)hypothesis->next, (uint8_t *)hypothesis->verdicts};
    g_string_append(teacher->transcript, "\n");
    for (uint32_t state = 0; state < dfa.state_count; state++)
        g_string_append_printf(teacher->transcript, "[%s %u %u] ",
                               whyseq_verdict_name(dfa.verdicts[state]), dfa_step(&dfa, state, 0),
                               dfa_step(&dfa, state, 1));
    g_string_append(teacher->transcript, "\n");
    g_clear_pointer(&teacher->counterexample, g_array_unref);
    teacher->counterexample = dfa_shortest_difference(&dfa, teacher->target);
    if (teacher->counterexample)
        *found = (Query){(Event *)teacher->counterexample->data, teacher->counterexample->len};
    return teacher->counterexample;
}

static whyseq_oracle oracle_of(Teacher *teacher, bool exact)
{
    return (whyseq_oracle){digits, teacher->target->event_count, answer,
                           exact ? find_shortest : nullptr, teacher};
}

static whyseq_oracle_report assert_learns(Teacher *teacher, bool exact, const char *options)
{
    whyseq_oracle oracle = oracle_of(teacher, exact);
    g_autoptr(whyseq_settings) settings = settings_from_text(options);
    whyseq_oracle_report report;
    whyseq_error *error = nullptr;
    g_autoptr(whyseq_model) model =
        whyseq_learn_from_oracle(&oracle, settings, nullptr, &report, &error);
    assert_no_error(error);
    g_autoptr(Dfa) learned = automaton_of(model);
    g_assert_true(report.converged);
    g_assert_true(dfa_equivalent(learned, teacher->target));
    g_assert_cmpuint(report.states, ==, teacher->target->state_count);
    g_assert_cmpuint(report.queries, ==, g_hash_table_size(teacher->asked));
    return report;
}

static Dfa *no_doubles(whyseq_verdict bad)
{
    Dfa *dfa = dfa_new(4, 2, nullptr);
    memcpy(dfa->next, (uint32_t[]){1, 2, 3, 2, 1, 3, 3, 3}, 8 * sizeof(uint32_t));
    dfa->verdicts[3] = bad;
    return dfa;
}

/* Figures 3.6 to 3.10: the queries before each hypothesis, and its states with their edges. */
static void test_thesis_example(void)
{
    g_autoptr(Dfa) target = no_doubles(WHYSEQ_FAIL);
    g_auto(Teacher) teacher = teacher_of(target);
    g_assert_cmpuint(assert_learns(&teacher, true, "method=table").rounds, ==, 3);
    g_assert_cmpstr(teacher.transcript->str, ==,
                    "? 0? 1? \n"
                    "[pass 0 0] \n"
                    "00? 01? 000? 001? 10? 010? 0000? 0010? \n"
                    "[pass 1 0] [pass 2 0] [fail 2 2] \n"
                    "11? 100? 110? 1100? 111? 1110? 011? 0001? 0011? 101? 1101? 1111? \n"
                    "[pass 1 2] [pass 3 2] [pass 1 3] [fail 3 3] \n");
}

static void test_random_targets(gconstpointer method)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        g_autoptr(Dfa) target = random_target(1 + 2 * seed, 2 + seed % 4, seed);
        g_auto(Teacher) teacher = teacher_of(target);
        assert_learns(&teacher, true, method);
    }
}

static void test_three_verdicts(gconstpointer method)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        g_autoptr(Dfa) dfa = random_target(25, 3, seed);
        uint32_t sink = dfa->state_count - 1;
        dfa->verdicts[sink] = WHYSEQ_BLOCKED;
        for (uint32_t event = 0; event < 3; event++)
            dfa->next[3 * sink + event] = sink;
        g_autoptr(Dfa) target = dfa_minimise(dfa, nullptr);
        g_auto(Teacher) teacher = teacher_of(target);
        assert_learns(&teacher, true, method);
    }
}

static void test_thrift(void)
{
    g_autoptr(Dfa) target = random_target(100, 5, 1);
    g_auto(Teacher) for_table = teacher_of(target);
    g_auto(Teacher) for_tree = teacher_of(target);
    g_auto(Teacher) telling = teacher_of(target);
    telling.tells_prefixes = true;
    uint64_t tree_queries = assert_learns(&for_tree, true, nullptr).queries;
    g_assert_cmpuint(3 * tree_queries, <,
                     2 * assert_learns(&for_table, true, "method=table").queries);
    g_assert_cmpuint(assert_learns(&telling, true, nullptr).queries, <, tree_queries);
}

static void test_conformance_testing(void)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        g_autoptr(Dfa) target = seed ? random_target(30, 3, seed) : no_doubles(WHYSEQ_BLOCKED);
        g_auto(Teacher) teacher = teacher_of(target);
        assert_learns(&teacher, false, "tests=2000");
    }
}

static void test_limits(void)
{
    const char *const cases[][2] = {{"states=10", "limit of states"},
                                    {"queries=100", "limit of queries"},
                                    {"steps=300", "limit of steps"},
                                    {"method=table states=10", "limit of states"}};
    g_autoptr(Dfa) target = random_target(100, 3, 1);
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        g_auto(Teacher) teacher = teacher_of(target);
        whyseq_oracle oracle = oracle_of(&teacher, true);
        g_autoptr(whyseq_settings) settings = settings_from_text(cases[index][0]);
        whyseq_oracle_report report;
        g_autoptr(whyseq_model) model =
            whyseq_learn_from_oracle(&oracle, settings, nullptr, &report, nullptr);
        g_assert_false(report.converged);
        g_assert_nonnull(strstr(report.why, cases[index][1]));
        g_assert_cmpuint(report.states, <=, 20);
        g_autofree char *text = trained_to_text(model);
        g_autoptr(whyseq_model) loaded =
            trained_from_text(text, strlen(text), learner_catalog(), nullptr);
        g_assert_nonnull(loaded);
    }
}

static void test_events_in_any_order(void)
{
    g_autoptr(Dfa) target = dfa_new(2, 2, nullptr);
    target->next[0] = target->next[2] = 1;
    target->verdicts[1] = WHYSEQ_FAIL;
    g_auto(Teacher) teacher = teacher_of(target);
    whyseq_oracle oracle = oracle_of(&teacher, true);
    oracle.events = (const char *[]){"spoil", "mend"};
    g_autoptr(whyseq_model) model =
        whyseq_learn_from_oracle(&oracle, nullptr, nullptr, nullptr, nullptr);
    g_autoptr(Dataset) runs = runs_from_text("fail: mend spoil\npass: spoil mend\n");
    g_assert_cmpfloat(model_accuracy(model, runs), ==, 1);
}

static bool refuse(void *user_data, Query *queries, size_t count)
{
    (void)user_data, (void)queries, (void)count;
    return false;
}

static bool stay_silent(void *user_data, Query *queries, size_t count)
{
    return !refuse(user_data, queries, count);
}

static bool offer_stray_event(void *user_data, const whyseq_hypothesis *hypothesis, Query *found)
{
    (void)user_data, (void)hypothesis;
    static const Event stray = 7;
    *found = (Query){&stray, 1};
    return true;
}

static bool never_agree(void *user_data, const whyseq_hypothesis *hypothesis, Query *found)
{
    (void)user_data, (void)hypothesis, (void)found;
    return true;
}

static void assert_refused(whyseq_oracle oracle, const char *part)
{
    g_autoptr(whyseq_error) error = nullptr;
    g_assert_null(whyseq_learn_from_oracle(&oracle, nullptr, nullptr, nullptr, &error));
    assert_error_says(error, part);
}

static void test_faulty_oracles(void)
{
    g_autoptr(Dfa) target = no_doubles(WHYSEQ_FAIL);
    g_auto(Teacher) teacher = teacher_of(target);
    assert_refused((whyseq_oracle){digits, 2, refuse}, "could not answer");
    assert_refused((whyseq_oracle){digits, 2, stay_silent}, "no automaton yet");
    assert_refused((whyseq_oracle){digits, 0, refuse}, "needs events");
    assert_refused((whyseq_oracle){(const char *[]){"a", "a"}, 2, refuse}, "twice");
    assert_refused((whyseq_oracle){digits, 2, answer, offer_stray_event, &teacher}, "event 7");

    g_hash_table_remove_all(teacher.asked);
    whyseq_oracle stubborn = {digits, 2, answer, never_agree, &teacher};
    whyseq_oracle_report report;
    whyseq_model_free(whyseq_learn_from_oracle(&stubborn, nullptr, nullptr, &report, nullptr));
    g_assert_nonnull(strstr(report.why, "contradict"));
}

static void test_cache_knows_blocked_steps(void)
{
    g_auto(OracleCache) cache = oracle_cache(nullptr);
    const Event events[] = {3, 1, 4, 1};
    g_assert_true(oracle_cache_teach(&cache, &(Run){events, 3, 2, WHYSEQ_BLOCKED}, true, nullptr));
    Query queries[] = {{events, 4}, {events, 1}};
    g_assert_true(cache.oracle.answer(&cache.oracle, queries, 2, nullptr));
    g_assert_cmpint(queries[0].verdict, ==, WHYSEQ_BLOCKED);
    g_assert_cmpuint(queries[0].step, ==, 2);
    g_assert_cmpint(queries[1].verdict, ==, WHYSEQ_PASS);
}

static void test_taught_by_a_model(gconstpointer settings)
{
    g_autoptr(Dataset) runs = toy_runs("2cons", 400, 6, 1);
    g_autoptr(Dataset) fresh = toy_runs("2cons", 400, 15, 2);
    g_autoptr(whyseq_model) model = learn_model(runs, "lstar", settings);
    g_assert_cmpfloat(model_accuracy(model, fresh), >, 0.97);
    const char *note = model->explanation->notes->pdata[0];
    g_assert_nonnull(strstr(note, "because"));
    g_assert_nonnull(strstr(note, "agrees with its teacher"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/lstar/thesis-example", test_thesis_example);
    g_test_add_data_func("/lstar/random-targets/tree", "method=tree", test_random_targets);
    g_test_add_data_func("/lstar/random-targets/table", "method=table", test_random_targets);
    g_test_add_data_func("/lstar/three-verdicts/tree", "method=tree", test_three_verdicts);
    g_test_add_data_func("/lstar/three-verdicts/table", "method=table", test_three_verdicts);
    g_test_add_func("/lstar/thrift", test_thrift);
    g_test_add_func("/lstar/conformance-testing", test_conformance_testing);
    g_test_add_func("/lstar/limits", test_limits);
    g_test_add_func("/lstar/events-in-any-order", test_events_in_any_order);
    g_test_add_func("/lstar/faulty-oracles", test_faulty_oracles);
    g_test_add_func("/lstar/cache-knows-blocked-steps", test_cache_knows_blocked_steps);
    g_test_add_data_func("/lstar/taught-by/svm", "teacher=svm", test_taught_by_a_model);
    g_test_add_data_func("/lstar/taught-by/net", "teacher=net method=table",
                         test_taught_by_a_model);
    return g_test_run();
}
