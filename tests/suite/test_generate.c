#include <math.h>

#include "checker.h"
#include "suite/suite.h"

static whyseq_model *compound_rules;

static Suite *generate_with(whyseq_suite_sources sources, const char *text, int threads)
{
    g_autoptr(whyseq_settings) settings = settings_from_text(text);
    g_autoptr(whyseq_error) error = nullptr;
    Suite *suite =
        whyseq_generate(&sources, settings, &(whyseq_control){.threads = threads}, &error);
    assert_no_error(error);
    whyseq_coverage coverage = whyseq_suite_coverage(suite);
    g_assert_cmpuint(coverage.targets, ==,
                     coverage.covered + coverage.covered_before + coverage.gaps);
    return suite;
}

static Suite *generate(whyseq_suite_sources sources, const char *cover, unsigned length)
{
    g_autofree char *text = g_strdup_printf("cover=%s length=%u events=0,1,2,3,4", cover, length);
    g_autoptr(Suite) suite = generate_with(sources, text, 1);
    for (size_t index = 0; index < suite->tests->count; index++) {
        size_t steps = whyseq_runs_length(suite->tests, index);
        bool exact = g_str_has_prefix(cover, "array") || g_str_has_prefix(cover, "random");
        g_assert_true(exact ? steps == length : steps >= 1 && steps <= length);
    }
    return g_steal_pointer(&suite);
}

static void assert_all_run(const Dataset *tests)
{
    for (size_t index = 0; index < tests->count; index++) {
        g_autofree const char **names = names_of(tests, index);
        g_assert_cmpuint(compound_blocked_step(names, tests->runs[index].length), ==, 0);
    }
}

static void assert_predicted_to_pass(const whyseq_model *model, const Dataset *tests)
{
    g_autofree Judgement *judgements = g_new(Judgement, tests->count);
    trained_judge(model, tests, 1, judgements);
    for (size_t index = 0; index < tests->count; index++)
        g_assert_cmpint(judgements[index].verdict, ==, WHYSEQ_PASS);
}

static void test_free_covers(void)
{
    static const struct {
        const char *cover;
        unsigned length, targets, most_tests;
    } cases[] = {{"events", 3, 5, 2},        {"adjacent:1", 5, 5, 1}, {"adjacent:2", 6, 25, 6},
                 {"adjacent:3", 9, 125, 22}, {"order:2", 6, 25, 3},   {"order:3", 8, 125, 9},
                 {"array:1", 4, 20, 5},      {"array:2", 6, 375, 42}, {"array:3", 5, 1250, 200},
                 {"adjacent:4", 4, 625, 625}};
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        g_autoptr(Suite) suite =
            generate((whyseq_suite_sources){}, cases[index].cover, cases[index].length);
        g_autoptr(GHashTable) covered = targets_of(suite->tests, cases[index].cover);
        g_assert_cmpuint(g_hash_table_size(covered), ==, cases[index].targets);
        g_assert_cmpuint(suite->coverage.covered, ==, cases[index].targets);
        g_assert_cmpuint(suite->tests->count, <=, cases[index].most_tests);
    }
}

/* What any run of `length` that the real program allows can cover. */
static GHashTable *feasible_targets(const char *cover, unsigned length)
{
    GHashTable *targets = target_set_new();
    const char *events[8];
    for (unsigned code = 0; code < pow(5, length); code++) {
        compound_run(code, length, events);
        if (!compound_blocked_step(events, length))
            add_targets(targets, cover, events, length);
    }
    return targets;
}

static void test_covers_what_can_run(void)
{
    static const char *const covers[] = {"events",  "adjacent:2", "adjacent:3", "order:2",
                                         "order:3", "array:2",    "array:3"};
    for (size_t index = 0; index < 2 * G_N_ELEMENTS(covers); index++) {
        const char *cover = covers[index / 2];
        unsigned length = index % 2 ? 5 : 3;
        g_autoptr(Suite) suite = generate((whyseq_suite_sources){compound_rules}, cover, length);
        g_autoptr(GHashTable) covered = targets_of(suite->tests, cover);
        g_autoptr(GHashTable) feasible = feasible_targets(cover, length);
        assert_all_run(suite->tests);
        assert_subset(feasible, covered);
        g_assert_cmpuint(suite->coverage.covered, ==, g_hash_table_size(feasible));
        for (size_t place = 0; place < suite->coverage.gaps; place++) {
            whyseq_gap gap = whyseq_suite_gap(suite, place);
            g_assert_false(g_hash_table_contains(feasible, gap.target));
            g_assert_true(gap.proved);
        }
    }
}

static void test_gap_names_the_rule(void)
{
    g_autoptr(Suite) suite = generate((whyseq_suite_sources){compound_rules}, "adjacent:2", 8);
    g_autoptr(Dataset) pair = runs_from_text("pass: 0 1\n");
    Judgement judgement;
    trained_judge(compound_rules, pair, 1, &judgement);
    g_assert_cmpuint(suite->coverage.gaps, ==, 1);
    g_assert_cmpstr(whyseq_suite_gap(suite, 0).target, ==, "0 1");
    g_assert_cmpstr(
        whyseq_suite_gap(suite, 0).reason, ==,
        g_array_index(compound_rules->explanation->rules, RuleSummary, judgement.rule).sentence);

    g_autoptr(Suite) wider =
        generate_with((whyseq_suite_sources){compound_rules}, "cover=events events=0,new", 1);
    g_assert_cmpstr(whyseq_suite_gap(wider, 0).target, ==, "new");
    g_assert_nonnull(strstr(whyseq_suite_gap(wider, 0).reason, "never saw new"));
}

static void test_other_learners(void)
{
    static const char *const learners[] = {"recurrent", "svm:tune=false", "regex"};
    g_autoptr(Dataset) runs = toy_runs("cmpd", 150, 6, 2);
    for (size_t index = 0; index < G_N_ELEMENTS(learners); index++) {
        g_autoptr(whyseq_model) model = learn_model(runs, learners[index], nullptr);
        const char *settings = "cover=adjacent:2 length=4";
        g_autoptr(Suite) suite = generate_with((whyseq_suite_sources){model}, settings, 1);
        g_autoptr(Suite) threaded = generate_with((whyseq_suite_sources){model}, settings, 3);
        g_autoptr(GHashTable) covered = targets_of(suite->tests, "adjacent:2");
        g_autofree char *text = runs_to_text(suite->tests);
        g_autofree char *threaded_text = runs_to_text(threaded->tests);
        assert_predicted_to_pass(model, suite->tests);
        g_assert_cmpuint(g_hash_table_size(covered), ==, suite->coverage.covered);
        g_assert_cmpuint(suite->coverage.covered, >=, 12);
        g_assert_cmpstr(text, ==, threaded_text);
    }
}

static void test_random(void)
{
    g_autoptr(Suite) suite = generate((whyseq_suite_sources){compound_rules}, "random:200", 7);
    g_autoptr(GHashTable) covered = targets_of(suite->tests, "adjacent:2");
    g_assert_cmpuint(suite->tests->count, ==, 200);
    g_assert_cmpuint(g_hash_table_size(covered), ==, 24);
    assert_all_run(suite->tests);
}

static void test_extend_counts_executed_steps(void)
{
    static const char *const covers[] = {"events", "adjacent:2", "order:2", "array:2"};
    g_autoptr(Dataset) runs =
        runs_from_text("pass: 0 2 2 3\nblocked: 2 0 !1 4\nfail: 3 !3 4\n4 4 4\nblocked: 1 1\n");
    g_autoptr(Dataset) executed = runs_from_text("pass: 0 2 2 3\npass: 2 0\npass: 3 3\n");
    for (size_t index = 0; index < G_N_ELEMENTS(covers); index++) {
        g_autoptr(Suite) suite = generate((whyseq_suite_sources){.extend = runs}, covers[index], 4);
        g_autoptr(GHashTable) covered = targets_of(executed, covers[index]);
        g_assert_cmpuint(suite->coverage.covered_before, ==, g_hash_table_size(covered));
        for (size_t test = 0; test < suite->tests->count; test++) {
            g_autofree const char **names = names_of(suite->tests, test);
            size_t before = g_hash_table_size(covered);
            add_targets(covered, covers[index], names, suite->tests->runs[test].length);
            g_assert_cmpuint(g_hash_table_size(covered), >, before);
        }
        g_assert_cmpuint(g_hash_table_size(covered), ==, suite->coverage.targets);
    }
}

static bool is_subsequence(const char *const *part, const char *const *whole, size_t length)
{
    for (size_t index = 0; index < length && *part; index++)
        part += g_str_equal(*part, whole[index]);
    return !*part;
}

/* By trying every longer run. */
static unsigned fewest_insertions(const char *const *test, unsigned length)
{
    const char *events[12];
    for (unsigned longer = length;; longer++)
        for (unsigned code = 0; code < pow(5, longer); code++) {
            compound_run(code, longer, events);
            if (is_subsequence(test, events, longer) && !compound_blocked_step(events, longer))
                return longer - length;
        }
}

static void test_repair_inserts_fewest(void)
{
    g_autoptr(Dataset) broken = toy_runs("cmpd", 120, 4, 5);
    g_autoptr(Suite) suite =
        generate_with((whyseq_suite_sources){compound_rules, .repair = broken}, nullptr, 2);
    g_assert_cmpuint(suite->tests->count, ==, broken->count);
    assert_all_run(suite->tests);
    size_t edits = 0;
    for (size_t index = 0; index < broken->count; index++) {
        g_autofree const char **old = names_of(broken, index);
        g_autofree const char **new = names_of(suite->tests, index);
        unsigned insertions = fewest_insertions(old, 4);
        g_assert_cmpuint(suite->tests->runs[index].length, ==, 4 + insertions);
        g_assert_true(is_subsequence(old, new, 4 + insertions));
        edits += insertions;
    }
    g_assert_cmpuint(suite->coverage.edits, ==, edits);
    g_assert_cmpuint(edits, >, 30);
}

static void test_repair_keeps_coverage(void)
{
    static const char *const covers[] = {"adjacent:2", "adjacent:3", "order:2", "array:2"};
    g_autoptr(Dataset) broken = toy_runs("cmpd", 25, 5, 6);
    for (size_t index = 0; index < G_N_ELEMENTS(covers); index++) {
        g_autoptr(Suite) suite =
            generate((whyseq_suite_sources){compound_rules, .repair = broken}, covers[index], 5);
        g_autoptr(GHashTable) planned = targets_of(broken, covers[index]);
        g_autoptr(GHashTable) feasible = feasible_targets(covers[index], 5);
        g_autoptr(GHashTable) covered = targets_of(suite->tests, covers[index]);
        assert_all_run(suite->tests);
        g_assert_cmpuint(suite->coverage.targets, ==, g_hash_table_size(planned));
        for (size_t place = 0; place < suite->coverage.gaps; place++) {
            const char *target = whyseq_suite_gap(suite, place).target;
            g_assert_false(g_hash_table_contains(feasible, target));
            g_assert_true(g_hash_table_remove(planned, target));
        }
        assert_subset(planned, covered);
    }
}

static void test_repair_deletes_the_impossible(void)
{
    g_autoptr(Dataset) runs = toy_runs("disb", 200, 4, 1);
    g_autoptr(whyseq_model) model = learn_model(runs, "rules", nullptr);
    g_autoptr(Dataset) broken = runs_from_text("t1 blocked: 1 !0 2 0\nblocked: !0\npass: 2\n");
    g_autoptr(Suite) suite =
        generate_with((whyseq_suite_sources){model, .repair = broken}, nullptr, 1);
    g_autofree char *text = runs_to_text(suite->tests);
    g_assert_cmpstr(text, ==, "t1 unknown: 1 2\n2\n");
    g_assert_cmpuint(suite->coverage.dropped, ==, 1);
    g_assert_cmpstr(whyseq_suite_gap(suite, 0).target, ==, "0");
}

static void test_stopping_is_reported(void)
{
    g_autoptr(whyseq_settings) settings = settings_from_text("events=a,b");
    g_autoptr(Suite) suite =
        whyseq_generate(nullptr, settings, &(whyseq_control){.should_stop = stop_at_once}, nullptr);
    g_assert_cmpuint(suite->coverage.gaps, ==, 4);
    g_assert_nonnull(strstr(whyseq_suite_gap(suite, 0).reason, "stopped"));
    g_assert_false(whyseq_suite_gap(suite, 0).proved);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_autoptr(Dataset) runs = toy_runs("cmpd", 3000, 8, 1);
    compound_rules = learn_model(runs, "rules", nullptr);
    g_test_add_func("/generate/free-covers", test_free_covers);
    g_test_add_func("/generate/covers-what-can-run", test_covers_what_can_run);
    g_test_add_func("/generate/gap-names-the-rule", test_gap_names_the_rule);
    g_test_add_func("/generate/other-learners", test_other_learners);
    g_test_add_func("/generate/random", test_random);
    g_test_add_func("/generate/extend", test_extend_counts_executed_steps);
    g_test_add_func("/generate/repair/inserts-fewest", test_repair_inserts_fewest);
    g_test_add_func("/generate/repair/keeps-coverage", test_repair_keeps_coverage);
    g_test_add_func("/generate/repair/deletes", test_repair_deletes_the_impossible);
    g_test_add_func("/generate/stopping", test_stopping_is_reported);
    int status = g_test_run();
    whyseq_model_free(compound_rules);
    return status;
}
