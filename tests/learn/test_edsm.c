#include "learn/edsm/consensus.h"
#include "learn/edsm/dense_merger.h"
#include "learn/edsm/ladder.h"
#include "runs/spelling.h"
#include "support/fixtures.h"
#include "support/random_automata.h"

/* The slow reference for merging: a partition of the unmerged tree's nodes, closed by repetition.
 */
typedef struct {
    uint32_t count, event_count;
    uint32_t child[1024][8];
    whyseq_verdict verdict[1024];
    uint32_t block[1024];
} Partition;

static Partition *partition_of(const Dataset *runs)
{
    Partition *partition = g_new0(Partition, 1);
    partition->count = 1;
    partition->event_count = alphabet_size(runs->alphabet);
    for (const Run *run = runs->runs; run < runs->runs + runs->count; run++) {
        uint32_t node = 0;
        for (uint32_t index = 0; index < run->length; index++) {
            uint32_t *link = &partition->child[node][run->events[index]];
            node = *link ? *link : (*link = partition->count++);
            partition->block[node] = node;
        }
        partition->verdict[node] = run->verdict;
    }
    return partition;
}

static bool unite(Partition *partition, uint32_t one, uint32_t other)
{
    uint32_t kept = partition->block[one], dropped = partition->block[other];
    for (uint32_t node = 0; node < partition->count; node++)
        if (partition->block[node] == dropped)
            partition->block[node] = kept;
    return kept != dropped;
}

/* Returns how many blocks have a verdict, or -1 if one has two. */
static int close_partition(Partition *partition)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t event = 0; event < partition->event_count; event++) {
            uint32_t child_of_block[1024] = {};
            for (uint32_t node = 0; node < partition->count; node++) {
                uint32_t child = partition->child[node][event];
                uint32_t *seen = &child_of_block[partition->block[node]];
                changed |= child && *seen && unite(partition, *seen, child);
                *seen = child ? child : *seen;
            }
        }
    }
    whyseq_verdict verdict_of_block[1024] = {};
    int labelled = 0;
    for (uint32_t node = 0; node < partition->count; node++) {
        whyseq_verdict *seen = &verdict_of_block[partition->block[node]];
        if (partition->verdict[node] && *seen && *seen != partition->verdict[node])
            return -1;
        labelled += partition->verdict[node] && !*seen;
        *seen = MAX(*seen, partition->verdict[node]);
    }
    return labelled;
}

static uint32_t node_below(const Partition *partition, uint32_t node, Event event)
{
    for (uint32_t member = 0; member < partition->count; member++)
        if (partition->block[member] == partition->block[node] && partition->child[member][event])
            return partition->child[member][event];
    g_assert_not_reached();
}

/* Makes random decisions, and before each compares every possible merge with the reference. */
static void compare_merges(const Dataset *runs, Random *random)
{
    g_auto(PrefixTree) tree = {};
    g_assert_true(prefix_tree_plan(&tree, runs, 1000, nullptr));
    Evidence evidence = evidence_of(&tree, 0);
    for (int votes = -SURE_VOTES; votes <= SURE_VOTES; votes++)
        evidence.node_bits[VOTE_BAD][SURE_VOTES + votes] = votes ? -1 : 0;
    g_autoptr(Merger) merger = merger_new(&tree, &evidence, nullptr);
    g_autofree Partition *partition = partition_of(runs);
    uint32_t node_of_state[1024] = {};
    for (uint32_t edge = 0; merger_heaviest(merger, &edge, 1);) {
        uint32_t blue =
            node_below(partition, node_of_state[edge / tree.event_count], edge % tree.event_count);
        int labelled = close_partition(partition);
        uint32_t chosen = merger->last_state + 1;
        node_of_state[chosen] = blue;
        for (uint32_t target = ROOT; target <= merger->last_state; target++) {
            g_autofree Partition *merged = g_memdup2(partition, sizeof *partition);
            unite(merged, node_of_state[target], blue);
            int left = close_partition(merged);
            Tally tally = merger_try(merger, (Decision){edge, target});
            g_assert_cmpint(tally.refused, ==, left < 0);
            g_assert_true(tally.refused || tally.bits == labelled - left);
            if (!tally.refused && random_below(random, 2))
                chosen = target;
        }
        merger_decide(merger, (Decision){edge, chosen});
        unite(partition, node_of_state[chosen], blue);
        g_assert_cmpint(close_partition(partition), >=, 0);
    }
    merger_undo(merger, 0);
    g_autoptr(Merger) fresh = merger_new(&tree, &evidence, nullptr);
    g_assert_cmpmem(merger->tree.memory, 4 * tree.memory_size, fresh->tree.memory,
                    4 * tree.memory_size);
}

static void test_merges_match_the_reference(void)
{
    for (uint64_t seed = 0; seed < 12; seed++) {
        g_autoptr(Dfa) target = random_target(8, 2 + seed % 6, seed);
        g_autoptr(Dataset) runs = runs_of_target(target, 60, 6, seed);
        Random random = random_new(seed, 2);
        compare_merges(runs, &random);
    }
}

static const Hypothesis *choice_of(const GArray *choices, uint32_t target)
{
    for (size_t index = 0; index < choices->len; index++)
        if (g_array_index(choices, Hypothesis, index).decision.target == target)
            return &g_array_index(choices, Hypothesis, index);
    return nullptr;
}

/* Makes random decisions, and before each has both mergers make every possible one. Returns how
 * many of the refusals the dense merger foresaw. */
static unsigned compare_mergers(const PrefixTree *tree, Random *random)
{
    Evidence evidence = evidence_of(tree, 0);
    g_autoptr(Merger) merger = merger_new(tree, &evidence, nullptr);
    g_autoptr(DenseMerger) dense = dense_merger_new(tree, &evidence, nullptr);
    g_autoptr(GArray) choices = g_array_new(false, false, sizeof(Hypothesis));
    Hypothesis from = NO_DECISIONS, next, chosen;
    unsigned foreseen = 0;
    for (size_t depth = 0; dense_merger_list_choices(dense, depth, (Outlook){depth % 5, 10},
                                                     g_array_set_size(choices, 0));
         depth++, from = chosen) {
        uint32_t edge = g_array_index(choices, Hypothesis, 0).decision.edge;
        for (uint32_t target = from.states + 1; target >= ROOT; target--) {
            bool allowed = hypothesis_extend(merger, &from, (Decision){edge, target}, &next);
            dense_merger_decide(dense, depth, (Decision){edge, target});
            const Hypothesis *made = dense_merger_at(dense, depth + 1),
                             *listed = choice_of(choices, target);
            g_assert_cmpint(made != nullptr, ==, allowed);
            foreseen += !listed;
            if (!allowed)
                continue;
            g_assert_cmpfloat_with_epsilon(made->gain, next.gain, 0.05);
            g_assert_nonnull(listed);
            if (target > from.states || random_below(random, 2))
                chosen = next;
        }
        merger_decide(merger, chosen.decision);
        dense_merger_decide(dense, depth, chosen.decision);
    }
    g_assert_cmpuint(merger_heaviest(merger, &(uint32_t){}, 1), ==, 0);
    return foreseen;
}

static void test_dense_merging_matches(void)
{
    for (uint32_t longest = 3; longest <= 13; longest++) {
        g_autoptr(Dfa) target = random_target(20, 2, longest);
        g_autoptr(Dataset) runs = runs_of_target(target, 40 * longest, longest, 1);
        g_auto(PrefixTree) tree = {};
        g_assert_true(prefix_tree_plan(&tree, runs, 1000, nullptr) &&
                      prefix_tree_grow(&tree, nullptr));
        g_assert_true(dense_merger_suits(&tree));
        Random random = random_new(longest, 2);
        g_assert_cmpuint(compare_mergers(&tree, &random), >, 0);
    }
}

static void test_recovers_the_target(void)
{
    const uint32_t cases[][4] = {{40, 2, 4000, 14}, {12, 3, 1500, 8}, {8, 9, 4000, 4}};
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        g_autoptr(Dfa) target = random_target(cases[index][0], cases[index][1], index);
        g_autoptr(Dataset) runs = runs_of_target(target, cases[index][2], cases[index][3], 1);
        g_autoptr(whyseq_model) model = learn_model(runs, "edsm", nullptr);
        g_autoptr(Dfa) learned = automaton_of(model);
        g_assert_true(dfa_equivalent(learned, target));
    }
}

static size_t count_misjudged(const Dfa *dfa, const Dataset *runs)
{
    size_t count = 0;
    for (size_t index = 0; index < runs->count; index++)
        count += automaton_misjudges(dfa, &runs->runs[index]);
    return count;
}

/* The targets are too small for the learner to seek a consensus itself. */
static void test_consensus_errs_less_than_the_briefest(void)
{
    size_t by_briefest = 0, by_consensus = 0;
    g_auto(Job) job = job_begin(&(whyseq_control){.threads = 1});
    for (uint64_t seed = 0; seed < 40; seed++) {
        g_autoptr(Dfa) target = random_target(20, 2, seed);
        g_autoptr(Dataset) runs = runs_of_target(target, 200, 9, 1);
        g_autoptr(Dataset) fresh = runs_of_target(target, 2000, 9, 2);
        g_auto(Finding) finding = {};
        EdsmOptions options = {.effort = 0.002, .states = 23};
        g_assert_true(climb_ladder(runs, &options, nullptr, &job, &finding, nullptr));
        if (finding.best.misjudged)
            continue;
        g_autoptr(Dfa) central = find_consensus(finding.best.dfa, runs, 2e6, &job, nullptr);
        g_assert_cmpuint(count_misjudged(central, runs), ==, 0);
        by_briefest += count_misjudged(finding.best.dfa, fresh);
        by_consensus += count_misjudged(central, fresh);
    }
    g_assert_cmpuint(by_consensus, <, by_briefest);
}

static void test_search_beats_greedy_merging(void)
{
    int greedy_wins = 0;
    for (uint64_t seed = 0; seed < 4; seed++) {
        g_autoptr(Dfa) target = random_target(30, 2, seed);
        g_autoptr(Dataset) runs = runs_of_target(target, 800, 13, 1);
        g_autoptr(Dataset) fresh = runs_of_target(target, 500, 16, 2);
        g_autoptr(whyseq_model) greedy = learn_model(runs, "edsm", "effort=0");
        g_autoptr(whyseq_model) searched = learn_model(runs, "edsm", "effort=0.1");
        greedy_wins += model_accuracy(greedy, fresh) > 0.98;
        g_assert_cmpfloat(model_accuracy(searched, fresh), >, 0.98);
    }
    g_assert_cmpint(greedy_wins, <, 4);
}

static void test_threads_change_nothing(void)
{
    g_autoptr(Dfa) target = random_target(80, 2, 1);
    g_autoptr(Dataset) runs = runs_of_target(target, 1100, 15, 1);
    Finding findings[2] = {};
    for (int index = 0; index < 2; index++) {
        g_auto(Job) job = job_begin(&(whyseq_control){.threads = 1 + 2 * index});
        g_assert_true(climb_ladder(runs, &(EdsmOptions){0.01, false, 4096}, nullptr, &job,
                                   &findings[index], nullptr));
    }
    g_assert_true(dfa_equivalent(findings[0].best.dfa, findings[1].best.dfa));
    finding_clear(&findings[0]);
    finding_clear(&findings[1]);
}

static void test_wrong_labels(void)
{
    g_autoptr(Dfa) target = random_target(15, 2, 3);
    g_autoptr(Dataset) runs = runs_of_target(target, 1500, 18, 1);
    g_autoptr(GString) expected = g_string_new("suspect:");
    for (Run *run = runs->runs + 50; run < runs->runs + runs->count; run += 100) {
        run->verdict = run->verdict == WHYSEQ_PASS ? WHYSEQ_FAIL : WHYSEQ_PASS;
        g_string_append_c(expected, ' ');
        run_append_place(expected, run);
    }
    g_autoptr(whyseq_model) model = learn_model(runs, "edsm", "effort=0.1");
    g_autoptr(Dfa) learned = automaton_of(model);
    g_assert_true(dfa_equivalent(learned, target));
    g_assert_true(g_str_has_suffix(model->explanation->notes->pdata[0], expected->str));

    g_autoptr(whyseq_model) strict = learn_model(runs, "edsm", "effort=0 tolerant=false");
    g_assert_cmpfloat(model_accuracy(strict, runs), ==, 1);
}

static void assert_steps_right(const whyseq_model *model, const Dataset *runs)
{
    g_autofree Judgement *judgements = g_new(Judgement, runs->count);
    trained_judge(model, runs, 1, judgements);
    for (size_t index = 0; index < runs->count; index++) {
        g_assert_cmpint(judgements[index].verdict, ==, runs->runs[index].verdict);
        g_assert_cmpuint(judgements[index].step, ==, runs->runs[index].mark);
    }
}

static void test_marked_steps(void)
{
    for (const char *const *program = toy_programs; *program; program++) {
        g_autoptr(Dataset) runs = toy_runs(*program, 1500, 10, 1);
        g_autoptr(Dataset) fresh = toy_runs(*program, 300, 30, 2);
        g_autoptr(whyseq_model) model = learn_model(runs, "edsm", "effort=0.1");
        assert_steps_right(model, fresh);
    }
}

static void test_marked_failures_and_blocks(void)
{
    g_autoptr(Dataset) runs = runs_from_text("pass: a a a a\npass: a\npass: a a\n"
                                             "fail: !b a\nfail: a !b c\nfail: a a !b\n"
                                             "blocked: !c a\nblocked: a !c b\nblocked: a a a !c\n");
    g_autoptr(Dataset) fresh =
        runs_from_text("pass: a a a a a a\nfail: a a a a !b c\nblocked: a a a a a !c b\n");
    g_autoptr(whyseq_model) model = learn_model(runs, "edsm", nullptr);
    assert_steps_right(model, fresh);
}

static void test_one_failure_is_no_wrong_label(void)
{
    g_autoptr(GString) text = g_string_new("fail: a b b a\n");
    for (int index = 0; index < 30; index++)
        g_string_append_printf(text, "pass: a e%d b a\n", index);
    g_autoptr(Dataset) runs = runs_from_text(text->str);
    g_autoptr(whyseq_model) model = learn_model(runs, "edsm", "effort=0.1");
    g_assert_cmpfloat(model_accuracy(model, runs), ==, 1);
}

/* No two of these runs share an end, so merging has nothing to go on. */
static void test_pattern_in_long_runs(void)
{
    g_autoptr(Dfa) target = dfa_new(4, 6, nullptr);
    for (uint32_t edge = 0; edge < 24; edge++)
        target->next[edge] = edge < 18 ? 0 : 3;
    target->next[0] = target->next[6] = target->next[12] = 1;
    target->next[6 + 1] = 2;
    target->next[12 + 2] = 3;
    target->verdicts[3] = WHYSEQ_FAIL;
    g_autoptr(Dataset) runs = runs_of_target(target, 400, 40, 1);
    g_autoptr(Dataset) fresh = runs_of_target(target, 400, 60, 2);
    g_autoptr(whyseq_model) model = learn_model(runs, "edsm", "effort=0.5");
    g_assert_cmpfloat(model_accuracy(model, fresh), >, 0.97);
}

static void test_very_long_run(void)
{
    g_autoptr(Dfa) target = random_target(6, 5, 1);
    g_autoptr(Dataset) runs = runs_of_target(target, 1500, 5, 1);
    g_autoptr(Dataset) long_one = runs_of_target(target, 1, 200000, 2);
    g_assert_true(dataset_add_all(runs, long_one, nullptr));
    g_autoptr(whyseq_model) model = learn_model(runs, "edsm", nullptr);
    g_autoptr(Dfa) learned = automaton_of(model);
    g_assert_true(dfa_equivalent(learned, target));
}

static void test_limit_of_states(void)
{
    g_autoptr(Dfa) target = random_target(30, 2, 1);
    g_autoptr(Dataset) runs = runs_of_target(target, 500, 12, 1);
    g_autoptr(whyseq_model) model = learn_model(runs, "edsm", "states=5 effort=0.01");
    g_autoptr(Dfa) learned = automaton_of(model);
    g_assert_cmpuint(learned->state_count, <=, 5);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/edsm/consensus", test_consensus_errs_less_than_the_briefest);
    g_test_add_func("/edsm/dense-merging-matches", test_dense_merging_matches);
    g_test_add_func("/edsm/merges-match-the-reference", test_merges_match_the_reference);
    g_test_add_func("/edsm/recovers-the-target", test_recovers_the_target);
    g_test_add_func("/edsm/search-beats-greedy-merging", test_search_beats_greedy_merging);
    g_test_add_func("/edsm/threads-change-nothing", test_threads_change_nothing);
    g_test_add_func("/edsm/wrong-labels", test_wrong_labels);
    g_test_add_func("/edsm/marked-steps", test_marked_steps);
    g_test_add_func("/edsm/marked-failures-and-blocks", test_marked_failures_and_blocks);
    g_test_add_func("/edsm/one-failure-is-no-wrong-label", test_one_failure_is_no_wrong_label);
    g_test_add_func("/edsm/pattern-in-long-runs", test_pattern_in_long_runs);
    g_test_add_func("/edsm/very-long-run", test_very_long_run);
    g_test_add_func("/edsm/limit-of-states", test_limit_of_states);
    return g_test_run();
}
