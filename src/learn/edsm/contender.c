#include "learn/edsm/contender.h"

#include <math.h>

#include "learn/edsm/choices.h"

/* Errors are priced as if they were never commoner than this, so that a wrong automaton cannot pass
 * for a right one with many wrong labels. */
constexpr double MOST_NOISE = 0.1;
/* The price of claiming that any label is wrong. */
constexpr double NOISE_BITS = 8.0;
/* With no more runs of a kind than this, half of them cannot be waved away as wrong labels. */
constexpr int PRECIOUS_RUNS = 20;
constexpr double PRECIOUS_BITS = 1000.0;

bool automaton_misjudges(const Dfa *dfa, const Run *run)
{
    if (run->verdict != WHYSEQ_BLOCKED || !run->mark)
        return dfa->verdicts[dfa_walk(dfa, dfa->start, run->events, run->length)] != run->verdict;
    uint32_t before = dfa_walk(dfa, dfa->start, run->events, run->mark - 1);
    return dfa->verdicts[before] == WHYSEQ_BLOCKED ||
           dfa->verdicts[dfa_step(dfa, before, run->events[run->mark - 1])] != WHYSEQ_BLOCKED;
}

/* The bits that say which `some` of `all` things are special, if their share is `share`. */
static double subset_bits(double some, double all, double share)
{
    return (some ? -some * log2(share) : 0) - (all > some ? (all - some) * log2(1 - share) : 0);
}

static double error_bits(size_t misjudged, const Dataset *runs)
{
    if (!misjudged)
        return 0;
    size_t counts[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(runs, counts);
    size_t rarer = MIN(counts[WHYSEQ_PASS], runs->count - counts[WHYSEQ_PASS]);
    double share = fmin((double)misjudged / (double)runs->count, MOST_NOISE);
    return NOISE_BITS + subset_bits((double)misjudged, (double)runs->count, share) +
           (rarer <= PRECIOUS_RUNS && 2 * misjudged > rarer ? PRECIOUS_BITS : 0);
}

/* The edges that runs took, either as a random automaton's or as the few that are not loops. */
static double automaton_bits(const Dfa *dfa, const EdgePrior *prior, bool *many_loops)
{
    size_t taken = 0, moving = 0;
    for (size_t edge = 0; edge < (size_t)dfa->state_count * dfa->event_count; edge++) {
        taken += dfa->traffic[edge] > 0;
        moving += dfa->traffic[edge] > 0 && dfa->next[edge] != edge / dfa->event_count;
    }
    size_t fewest = dfa->state_count - 1;
    double as_random = edge_prior_bits(prior, dfa->state_count, MAX(taken, fewest));
    double as_loops = subset_bits((double)moving, (double)taken, (double)moving / (double)taken) +
                      edge_prior_bits(prior, dfa->state_count, MAX(moving, fewest));
    *many_loops = 4 * moving < 3 * taken;
    return dfa->state_count + fmin(as_random, as_loops);
}

/* Makes the automaton's merges again, to see how many the evidence did not pay for. */
static bool find_guesses(Contender *contender, const PrefixTree *tree, whyseq_error **error)
{
    Evidence evidence = evidence_of(tree, 0);
    g_autoptr(Merger) merger = merger_new(tree, &evidence, error);
    if (!merger)
        return false;
    g_auto(Guide) guide = guide_new(contender->dfa, tree);
    double price = log2(contender->dfa->state_count) + 1;
    size_t merges = 0, guesses = 0;
    Hypothesis from = NO_DECISIONS, next;
    for (uint32_t edge = 0; merger_heaviest(merger, &edge, 1); from = next) {
        if (!hypothesis_extend(merger, &from, guide_suggest(&guide, merger, edge), &next))
            return true;
        merges += next.states == from.states;
        guesses += next.states == from.states && next.gain - from.gain < price;
        merger_decide(merger, next.decision);
        merger_commit(merger);
    }
    contender->guessed_share = (double)guesses / (double)MAX(merges, 1);
    return true;
}

bool contender_measure(Contender *contender, const Dfa *dfa, const Dataset *runs,
                       const PrefixTree *tree, const EdgePrior *prior, whyseq_error **error)
{
    *contender = (Contender){dfa_minimise(dfa, error), .guessed_share = 1};
    if (!contender->dfa || !dfa_count_traffic(contender->dfa, runs->runs, runs->count, error))
        return false;
    for (const Run *run = runs->runs; run < runs->runs + runs->count; run++)
        contender->misjudged += automaton_misjudges(contender->dfa, run);

    EdgePrior any_size = *prior;
    any_size.expected_states = INFINITY;
    contender->bits = automaton_bits(contender->dfa, &any_size, &contender->many_loops) +
                      error_bits(contender->misjudged, runs);
    return contender->misjudged || find_guesses(contender, tree, error);
}

void contender_clear(Contender *contender)
{
    g_clear_pointer(&contender->dfa, dfa_free);
}
