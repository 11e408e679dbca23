#include "learn/edsm/ladder.h"

#include <math.h>

#include "learn/edsm/beam.h"
#include "learn/edsm/detours.h"
#include "model/annealing.h"

/* Shares of the bits that listing the verdicts takes. */
#define CONVINCING_SHARE 0.8
#define PROMISING_SHARE 1.0

/* An automaton ends the search if it fits every run and made few guesses, or if it is convincing
 * and this many more rungs come within a few bits of it. */
#define SETTLED_GUESSES 0.1
#define CONFIRMATIONS 2
#define SAME_BITS 12

/* An automaton of n states and k events takes about this many bits times n k to describe. */
#define BITS_AN_EDGE 8
#define FEWEST_EXPECTED_STATES 8

/* Work is counted in pairs of nodes. Each budget grows by WORK_A_NODE with the tree. */
#define GREEDY_WORK 2e7
#define DETOUR_WORK 2e7
#define WORK_A_NODE 60
#define ANNEALING_CHAINS 6

#define CLEAN 0.0
#define NOISY 0.015
#define VERY_NOISY 0.06
#define ANY_WIDTH (1 << 18)

/* Columns: noise, width, blue nodes scored, work. A width of 0 ends a table. */
static const Beam greedy_rungs[] = {{CLEAN, 1, 1}, {NOISY, 1, 1}, {0}};
static const Beam quick_rungs[] = {{CLEAN, 1, 1}, {CLEAN, 8, 1, 2e6}, {CLEAN, 1, 8, 2e6}, {0}};
static const Beam narrow_rungs[] = {
    {NOISY, 1, 8, 5e6},       {CLEAN, 64, 1, 1e7},
    {NOISY, 32, 1, 1e7},      {CLEAN, 16, 8, 2e7},
    {NOISY, 16, 8, 2e7},      {VERY_NOISY, 4, 16, 2e7},
    {VERY_NOISY, 64, 1, 2e7}, {CLEAN, 512, 1, 3e7},
    {NOISY, 512, 1, 3e7},     {0},
};
/* Each way of choosing the blue node solves problems that the others do not. */
static const Beam wide_rungs[] = {
    {CLEAN, ANY_WIDTH, 6, 1.5e8}, {CLEAN, ANY_WIDTH, 1, 1.5e8}, {NOISY, ANY_WIDTH, 4, 1.5e8},
    {CLEAN, ANY_WIDTH, 20, 6e8},  {CLEAN, ANY_WIDTH, 2, 6e8},   {0},
};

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
    whyseq_error *error;
} Ladder;

/* Takes `dfa`, which is NULL after an error, as is then the contender's. */
static Contender measure(Ladder *ladder, Dfa *dfa)
{
    Contender contender = {0};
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
    double saving = finding->best.dfa ? finding->best.bits - contender.bits : INFINITY;
    if (finding->best.dfa && !ladder->options->tolerant &&
        contender.misjudged != finding->best.misjudged)
        saving = contender.misjudged < finding->best.misjudged ? INFINITY : -INFINITY;
    ladder->confirmations = saving > SAME_BITS ? 0 : ladder->confirmations + (saving > -SAME_BITS);
    if (!contender.dfa || saving <= 0) {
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

static void improve(Ladder *ladder, Contender *contender, double noise)
{
    if (!contender->dfa || is_settled(contender) ||
        contender->bits > PROMISING_SHARE * ladder->verdict_bits)
        return;
    double work = ladder->options->effort * budget(ladder, DETOUR_WORK);
    Contender improved = measure(ladder, take_detours(&ladder->tree, &ladder->prior, contender->dfa,
                                                      noise, work, ladder->job, &ladder->error));
    bool better = improved.dfa && improved.bits < contender->bits;
    contender_clear(better ? contender : &improved);
    if (better)
        *contender = improved;
}

static void climb(Ladder *ladder, const Beam *rungs, double effort, bool with_detours)
{
    for (; rungs->width && !is_over(ladder); rungs++) {
        Beam rung = *rungs;
        if (!suits_the_noise(ladder, &rung))
            continue;
        const Contender *best = &ladder->finding->best;
        rung.work = effort * budget(ladder, rung.work);
        rung.last_work = budget(ladder, GREEDY_WORK);
        rung.most_bits = best->dfa ? fmax(best->bits, ladder->verdict_bits) : INFINITY;
        rung.opening = ladder->opening;
        Contender found = measure(
            ladder, beam_search(&ladder->tree, &ladder->prior, &rung, ladder->job, &ladder->error));
        if (with_detours)
            improve(ladder, &found, rung.noise);
        /* What passes for wrong labels may be a flaw in the automaton, and the other way round. */
        if (with_detours && ladder->options->tolerant && (!best->dfa || found.bits < best->bits))
            improve(ladder, &found, rung.noise == CLEAN ? NOISY : CLEAN);
        consider(ladder, found, rung.width > 1 || with_detours ? "search" : "greedy merging");
    }
}

/* The log of how many runs there could be, were they all as long as these, over that of their
 * number. Merging lives on runs that share their ends, which few do if this is large. */
static double sparseness(const Ladder *ladder)
{
    double run_count = (double)ladder->runs->count + 2;
    return (ladder->tree.node_count - ladder->tree.first_plain) / run_count *
           log2(MAX(ladder->tree.event_count, 1)) / log2(run_count);
}

static void anneal(Ladder *ladder)
{
    const Finding *finding = ladder->finding;
    if (is_over(ladder) || ladder->options->states <= ANNEALED_STATES ||
        (finding->convincing && finding->best.dfa->state_count > 4 * ANNEALED_STATES &&
         sparseness(ladder) < 2))
        return;
    unsigned chains = (unsigned)ceil(ANNEALING_CHAINS * ladder->options->effort);
    Dfa *dfa = anneal_automaton(NULL, ladder->runs, chains, ladder->job, &ladder->error);
    consider(ladder, measure(ladder, dfa), "annealing");
}

static void search(Ladder *ladder, bool may_go_wide)
{
    double effort = ladder->options->effort;
    climb(ladder, quick_rungs, effort, false);
    ladder->confirmations = 0;
    climb(ladder, sparseness(ladder) < 2 ? narrow_rungs : greedy_rungs, effort, true);
    anneal(ladder);
    /* Marked steps give evidence enough for a narrow search, and a few verdicts could not bear out
     * what a wide one finds. */
    if (!may_go_wide || is_over(ladder) || sparseness(ladder) >= 2 || ladder->tree.has_stops)
        return;
    double bits_before = ladder->finding->best.bits;
    job_progress(ladder->job, "searching widely", 0);
    climb(ladder, wide_rungs, effort * fmin(1, pow(ladder->verdict_bits / 1000, 3)), true);
    ladder->finding->needed_wide_search =
        ladder->finding->convincing && ladder->finding->best.bits < bits_before;
}

bool climb_ladder(const Dataset *runs, const EdsmOptions *options, const Finding *earlier,
                  const Job *job, Finding *finding, whyseq_error **error)
{
    Ladder ladder = {runs, options, job, .finding = finding};
    if (earlier && earlier->needed_wide_search)
        ladder.opening = earlier->best.dfa;
    if (prefix_tree_build(&ladder.tree, runs, options->states, &ladder.error)) {
        ladder.verdict_bits = evidence_of(&ladder.tree, CLEAN).total;
        double expected = ladder.verdict_bits / BITS_AN_EDGE / MAX(ladder.tree.event_count, 1);
        ladder.prior =
            edge_prior_new(ladder.tree.first_plain, fmax(expected, FEWEST_EXPECTED_STATES));
        if (options->effort > 0)
            search(&ladder, !earlier);
        else
            climb(&ladder, greedy_rungs, 0, false);
    }
    prefix_tree_clear(&ladder.tree);
    edge_prior_clear(&ladder.prior);
    return !ladder.error || fail_with(error, ladder.error);
}

void finding_clear(Finding *finding)
{
    contender_clear(&finding->best);
}
