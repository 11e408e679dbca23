#include "learn/edsm/ladder.h"

#include <math.h>

#include "learn/edsm/beam.h"
#include "learn/edsm/consensus.h"
#include "learn/edsm/dense_merger.h"
#include "learn/edsm/detours.h"
#include "model/annealing.h"

constexpr int FULL_SEARCH_BITS = 1000;
/* A share of the bits that listing the verdicts takes. */
constexpr double CONVINCING_SHARE = 0.8;

/* An automaton ends the search if it fits every run and made few guesses, or if it is convincing
 * and this many more rungs come within a few bits of it. */
constexpr double SETTLED_GUESSES = 0.1;
constexpr int CONFIRMATIONS = 2;
/* From sparse runs even the right automaton makes this share of guesses. */
constexpr double USUAL_GUESSES = 0.25;
/* Some edges are in doubt if the automaton takes more than this share of the verdicts' bits. */
constexpr double SPARSE_SHARE = 0.22;
constexpr int FEWEST_FOR_CONSENSUS =
    24; /* States. People read smaller automata, and want the briefest. */
constexpr int SAME_BITS = 12;

/* An automaton of n states and k events takes about this many bits times n k to describe. */
constexpr int BITS_AN_EDGE = 8;
constexpr int FEWEST_EXPECTED_STATES = 8;

/* Work is counted in pairs of nodes. Each budget grows by WORK_A_NODE with the tree. */
constexpr double GREEDY_WORK = 2e7;
constexpr double DETOUR_WORK = 2e7;
constexpr double REOPENED_WORK = 5e7;
constexpr double REVISION_WORK = 2e7;
constexpr int MOST_REVISIONS = 5;
constexpr double CONSENSUS_WORK = 1e8;
constexpr int WORK_A_NODE = 30;
constexpr int HUGE_TREE = 1'000'000;
constexpr int ANNEALING_CHAINS = 6;

constexpr double CLEAN = 0.0;
constexpr double NOISY = 0.015;
constexpr double VERY_NOISY = 0.06;
constexpr int REOPENED_WIDTH = 4096;
constexpr int ANY_WIDTH = 1 << 18;
constexpr int FORESIGHT = 24;

/* Columns: noise, width, blue nodes scored, work, boldness. A width of 0 ends a table. */
static const Beam clean_greedy[] = {{CLEAN, 1, 1}, {}};
static const Beam noisy_greedy[] = {{NOISY, 1, 1}, {}};
static const Beam quick_rungs[] = {{CLEAN, 8, 1, 2e6}, {CLEAN, 1, 8, 2e6}, {}};
static const Beam narrow_rungs[] = {
    {NOISY, 1, 8, 5e6},       {CLEAN, 64, 1, 1e7},
    {NOISY, 32, 1, 1e7},      {CLEAN, 16, 8, 2e7},
    {NOISY, 16, 8, 2e7},      {VERY_NOISY, 4, 16, 2e7},
    {VERY_NOISY, 64, 1, 2e7}, {CLEAN, 512, 1, 3e7},
    {NOISY, 512, 1, 3e7},     {},
};
/* Each way of choosing the blue node solves problems that the others do not. */
static const Beam wide_rungs[] = {
    {CLEAN, ANY_WIDTH, 1, 1e8, 4}, {CLEAN, ANY_WIDTH, 4, 2e8, 4},    {NOISY, ANY_WIDTH, 1, 8e7},
    {CLEAN, ANY_WIDTH, 1, 8e8, 3}, {CLEAN, ANY_WIDTH, 16, 2.5e8, 2}, {},
};
/* Where dense merging suits the runs, these follow the quick rungs, and replace the wide ones. */
static const Beam quick_dense_rungs[] = {{CLEAN, ANY_WIDTH, 1, 2e6, .dense = true},
                                         {CLEAN, ANY_WIDTH, FORESIGHT, 1e7, .dense = true},
                                         {}};
static const Beam wide_dense_rungs[] = {
    {CLEAN, ANY_WIDTH, FORESIGHT, 1e8, 3, .dense = true}, {NOISY, ANY_WIDTH, 1, 8e7}, {}};
static const Beam widest_dense_rung[] = {{CLEAN, ANY_WIDTH, FORESIGHT, 1e9, .dense = true}, {}};

typedef struct {
    const Dataset *runs;
    const EdsmOptions *options;
    const Job *job;
    const Dfa *opening;
    PrefixTree tree;
    EdgePrior prior;
    double verdict_bits; /* To list the verdicts without any automaton. */
    Finding *finding;
    int confirmations;
    bool any_finished;
    whyseq_error *error;
} Ladder;

/* Takes `dfa`. If that is null, or on an error, so is the contender's. */
static Contender measure(Ladder *ladder, Dfa *dfa)
{
    Contender contender = {};
    if (dfa && !contender_measure(&contender, dfa, ladder->runs, &ladder->tree, &ladder->prior,
                                  &ladder->error))
        contender_clear(&contender);
    dfa_free(dfa);
    return contender;
}

/* Takes the contender. */
static void consider(Ladder *ladder, Contender contender, const char *method)
{
    Finding *finding = ladder->finding;
    if (!contender.dfa)
        return;
    double saving = finding->best.dfa ? finding->best.bits - contender.bits : INFINITY;
    if (finding->best.dfa && !ladder->options->tolerant &&
        contender.misjudged != finding->best.misjudged)
        saving = contender.misjudged < finding->best.misjudged ? INFINITY : -INFINITY;
    ladder->confirmations = saving > SAME_BITS ? 0 : ladder->confirmations + (saving > -SAME_BITS);
    if (saving <= 0) {
        contender_clear(&contender);
        return;
    }
    contender_clear(&finding->best);
    finding->best = contender;
    finding->method = method;
    finding->convincing = contender.bits < CONVINCING_SHARE * ladder->verdict_bits;
}

static bool is_settled(const Contender *contender)
{
    return contender->guessed_share <= SETTLED_GUESSES;
}

/* Whether no further search is wanted or possible. */
static bool is_over(const Ladder *ladder)
{
    const Contender *best = &ladder->finding->best;
    if (ladder->error || !best->dfa)
        return ladder->error;
    return job_should_stop(ladder->job) || is_settled(best) ||
           (ladder->finding->convincing && ladder->confirmations >= CONFIRMATIONS);
}

static double misjudged_share(const Ladder *ladder, const Contender *contender)
{
    return (double)contender->misjudged / (double)ladder->runs->count;
}

static bool suits_the_noise(const Ladder *ladder, const Beam *rung)
{
    const Finding *finding = ladder->finding;
    if (!ladder->options->tolerant || !finding->convincing)
        return ladder->options->tolerant || rung->noise == CLEAN;
    double noise = misjudged_share(ladder, &finding->best);
    if (rung->noise == CLEAN)
        return noise < NOISY / 3 || finding->best.bits > ladder->verdict_bits / 3;
    return rung->noise == NOISY || noise > NOISY;
}

static double budget(const Ladder *ladder, double work)
{
    return work + WORK_A_NODE * (double)ladder->tree.node_count;
}

static Contender run_beam(Ladder *ladder, Beam rung, double effort, const Dfa *guide)
{
    const Contender *best = &ladder->finding->best;
    rung.work = effort * (rung.work ? budget(ladder, rung.work) : 0);
    rung.last_work = budget(ladder, GREEDY_WORK);
    rung.most_bits = best->dfa ? fmax(best->bits, ladder->verdict_bits) : INFINITY;
    rung.guide = guide;
    bool finished = false;
    Dfa *dfa =
        beam_search(&ladder->tree, &ladder->prior, &rung, ladder->job, &finished, &ladder->error);
    ladder->any_finished |= finished;
    return measure(ladder, dfa);
}

static bool is_worth_improving(const Ladder *ladder, const Contender *contender)
{
    return contender->dfa && !is_settled(contender) && contender->bits < ladder->verdict_bits;
}

/* Takes `rival`, and keeps it in place of the contender if it `wins`. */
static void replace_if(bool wins, Contender *contender, Contender rival)
{
    contender_clear(wins ? contender : &rival);
    if (wins)
        *contender = rival;
}

static void keep_shorter(Contender *contender, Contender rival)
{
    replace_if(rival.dfa && rival.bits < contender->bits, contender, rival);
}

static void try_detours(Ladder *ladder, Contender *contender, double noise)
{
    if (!is_worth_improving(ladder, contender))
        return;
    double work = ladder->options->effort * budget(ladder, DETOUR_WORK);
    Dfa *dfa = take_detours(&ladder->tree, &ladder->prior, contender->dfa, noise, work, ladder->job,
                            &ladder->error);
    keep_shorter(contender, measure(ladder, dfa));
}

/* Even a poor automaton has many right merges, and a beam that favours them goes further. */
static void revise(Ladder *ladder, Contender *found, double effort)
{
    Beam again = {CLEAN, ANY_WIDTH, FORESIGHT, REVISION_WORK, .dense = true};
    for (int round = 0; round < MOST_REVISIONS && is_worth_improving(ladder, found); round++) {
        double bits_before = found->bits;
        keep_shorter(found, run_beam(ladder, again, effort, found->dfa));
        if (found->bits > bits_before - SAME_BITS)
            return;
    }
}

static void improve(Ladder *ladder, Contender *found, const Beam *rung, double effort)
{
    if (rung->dense) {
        revise(ladder, found, effort);
    } else if (rung->width == ANY_WIDTH && is_worth_improving(ladder, found)) {
        /* A wide beam has narrowed by the time it has found the right opening. */
        Beam again = {rung->noise, REOPENED_WIDTH, 1, REOPENED_WORK};
        keep_shorter(found, run_beam(ladder, again, effort, found->dfa));
    }
    try_detours(ladder, found, rung->noise);
    /* What passes for wrong labels may be a flaw in the automaton, and the other way round. */
    if (ladder->options->tolerant && found->bits < ladder->finding->best.bits)
        try_detours(ladder, found, rung->noise == CLEAN ? NOISY : CLEAN);
}

static void climb(Ladder *ladder, const Beam *rungs, double effort, bool improving)
{
    for (const Beam *rung = rungs; rung->width && !is_over(ladder); rung++) {
        if (!suits_the_noise(ladder, rung))
            continue;
        Contender found = run_beam(ladder, *rung, effort, ladder->opening);
        if (improving)
            improve(ladder, &found, rung, effort);
        consider(ladder, found, rung->work || improving ? "search" : "greedy merging");
    }
}

/* Whether there could be far more runs of this length than there are. Then they seldom share an
 * end, and only marked steps give merging any evidence. */
static bool runs_are_long(const Ladder *ladder)
{
    double run_count = (double)ladder->runs->count + 2;
    double own_nodes = (ladder->tree.node_count - ladder->tree.first_plain) / run_count;
    return own_nodes * log2(MAX(ladder->tree.event_count, 1)) > 2 * log2(run_count);
}

static void anneal(Ladder *ladder)
{
    const Finding *finding = ladder->finding;
    if (is_over(ladder) || ladder->options->states <= ANNEALED_STATES ||
        (finding->convincing && finding->best.dfa->state_count > 4 * ANNEALED_STATES &&
         !runs_are_long(ladder)))
        return;
    unsigned chains = (unsigned)ceil(ANNEALING_CHAINS * ladder->options->effort);
    Dfa *dfa = anneal_automaton(nullptr, ladder->runs, chains, ladder->job, &ladder->error);
    consider(ladder, measure(ladder, dfa), "annealing");
}

static void search_widely(Ladder *ladder, const Beam *rungs)
{
    Finding *finding = ladder->finding;
    if (is_over(ladder))
        return;
    double bits_before = finding->best.bits;
    job_progress(ladder->job, "searching widely", 0);
    /* A few verdicts could not bear out what a long search finds. */
    double worth = fmin(1, pow(ladder->verdict_bits / FULL_SEARCH_BITS, 3));
    climb(ladder, rungs, ladder->options->effort * worth, true);
    finding->needed_wide_search |= finding->convincing && finding->best.bits < bits_before;
}

static void search(Ladder *ladder, bool may_go_wide)
{
    double effort = ladder->options->effort;
    bool has_evidence = ladder->tree.has_stops || !runs_are_long(ladder);
    climb(ladder, clean_greedy, 0, false);
    if (effort == 0 || !has_evidence || ladder->tree.node_count >= HUGE_TREE)
        climb(ladder, noisy_greedy, 0, false);
    /* The many searches from here on each copy one tree, rather than grow their own. */
    if (effort == 0 || is_over(ladder) || !prefix_tree_grow(&ladder->tree, &ladder->error))
        return;
    /* On a huge tree, beams that cannot even be finished greedily would take minutes. */
    bool may_merge = has_evidence && (ladder->any_finished || ladder->tree.node_count < HUGE_TREE);
    /* Marked steps give evidence enough for a narrow beam. */
    may_go_wide &= may_merge && !ladder->tree.has_stops;
    bool dense = may_go_wide && dense_merger_suits(&ladder->tree);
    if (may_merge) {
        climb(ladder, quick_rungs, effort, false);
        ladder->confirmations = 0;
        if (dense)
            search_widely(ladder, quick_dense_rungs);
        climb(ladder, narrow_rungs, effort, true);
    }
    anneal(ladder);
    if (may_go_wide)
        search_widely(ladder, dense ? wide_dense_rungs : wide_rungs);
    if (dense && ladder->finding->best.guessed_share > USUAL_GUESSES)
        search_widely(ladder, widest_dense_rung);
}

/* Whether the best automaton is large and fits every run, but the runs are too sparse to have fixed
 * all of its edges. */
static bool has_doubtful_edges(const Ladder *ladder)
{
    const Contender *best = &ladder->finding->best;
    return ladder->finding->convincing && !best->misjudged && !best->many_loops &&
           best->dfa->state_count >= FEWEST_FOR_CONSENSUS &&
           best->bits >= SPARSE_SHARE * ladder->verdict_bits && !ladder->tree.has_stops &&
           !runs_are_long(ladder);
}

static void seek_consensus(Ladder *ladder)
{
    double work = ladder->options->effort * CONSENSUS_WORK;
    if (ladder->error || job_was_stopped(ladder->job) || work == 0 || !has_doubtful_edges(ladder))
        return;
    Contender *best = &ladder->finding->best;
    Contender central =
        measure(ladder, find_consensus(best->dfa, ladder->runs, work, ladder->job, &ladder->error));
    replace_if(central.dfa && central.dfa->state_count <= ladder->options->states, best, central);
}

bool climb_ladder(const Dataset *runs, const EdsmOptions *options, const Finding *earlier,
                  const Job *job, Finding *finding, whyseq_error **error)
{
    Ladder ladder = {runs, options, job, .finding = finding};
    if (earlier && earlier->needed_wide_search)
        ladder.opening = earlier->best.dfa;
    if (prefix_tree_plan(&ladder.tree, runs, options->states, &ladder.error)) {
        ladder.verdict_bits = evidence_of(&ladder.tree, CLEAN).total;
        double expected = ladder.verdict_bits / BITS_AN_EDGE / MAX(ladder.tree.event_count, 1);
        ladder.prior =
            edge_prior_new(ladder.tree.first_plain, fmax(expected, FEWEST_EXPECTED_STATES));
        search(&ladder, !earlier);
        seek_consensus(&ladder);
    }
    prefix_tree_clear(&ladder.tree);
    edge_prior_clear(&ladder.prior);
    return !ladder.error || fail_with(error, ladder.error);
}

void finding_clear(Finding *finding)
{
    contender_clear(&finding->best);
}
