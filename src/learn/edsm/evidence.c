#include "learn/edsm/evidence.h"

#include <math.h>

/* Two wrong labels in a row must not refuse a right merge, nor a rate somewhat above the expected.
 */
constexpr double LOST_VOTE_SLACK = 2.5;
constexpr double LOST_VOTE_RATE = 3.5;

/* Two votes are compared, and either may be wrong; but one is often the sum of many. */
constexpr double LOST_A_WRONG_LABEL = 1.5;
constexpr double ALIKE_BITS = 6.0;
/* What an automaton of the expected size costs for its size alone. The cost grows with the cube, so
 * that no search puts off merging for ever. */
constexpr double SIZE_BITS = 4.0;
constexpr int TABULATED = 1024; /* Factorials. */

static void weigh_votes(Evidence *evidence, const PrefixTree *tree, int kind, double noise)
{
    double in_favour = tree->nodes_for[kind], against = tree->nodes_against[kind];
    if (!in_favour || !against)
        return;
    double share = in_favour / (in_favour + against);
    for (int votes = 1; votes <= SURE_VOTES; votes++) {
        double doubt = pow(noise / (1 - noise), votes);
        evidence->node_bits[kind][SURE_VOTES + votes] = (float)log2(share + (1 - share) * doubt);
        evidence->node_bits[kind][SURE_VOTES - votes] = (float)log2(1 - share + share * doubt);
    }
    evidence->total -= in_favour * log2(share) + against * log2(1 - share);
}

Evidence evidence_of(const PrefixTree *tree, double noise)
{
    Evidence evidence = {.noise = (float)noise, .alike_bits = ALIKE_BITS};
    if (noise > 0) {
        evidence.bits_a_lost_vote = (float)log2((1 - noise) / noise);
        evidence.slack = LOST_VOTE_SLACK;
        evidence.slope = (float)(LOST_VOTE_RATE * noise);
    }
    for (int kind = 0; kind < VOTE_KINDS; kind++)
        weigh_votes(&evidence, tree, kind, noise);
    return evidence;
}

double tally_merit(const Tally *tally, const Evidence *evidence)
{
    if (tally->bits <= evidence->alike_bits && !tally->lost)
        return tally->bits;
    double lost = (double)tally->lost;
    double agreement = fmax(tally->bits + lost * evidence->bits_a_lost_vote, 0);
    double expected = LOST_A_WRONG_LABEL * evidence->noise * (double)tally->compared;
    double surprise =
        lost > expected ? lost * log2(lost / expected) - (lost - expected) * M_LOG2E : 0;
    return fmin(tally->bits, evidence->alike_bits + log2(1 + agreement) - surprise);
}

EdgePrior edge_prior_new(size_t state_limit, double expected_states)
{
    EdgePrior prior = {g_new0(double, TABULATED), 4 * state_limit + 64, expected_states};
    for (size_t number = 2; number < TABULATED; number++)
        prior.log_factorials[number] = prior.log_factorials[number - 1] + log2((double)number);
    return prior;
}

void edge_prior_clear(EdgePrior *prior)
{
    g_free(prior->log_factorials);
}

static double log_factorial(const EdgePrior *prior, size_t number)
{
    int sign;
    return number < TABULATED ? prior->log_factorials[number]
                              : lgamma_r((double)number + 1, &sign) * M_LOG2E;
}

/* In an automaton of n states, an edge leads to a given known state with chance 1 / n, and else to
 * a new one. The likeliest n stands in for the sum over all. */
double edge_prior_bits(const EdgePrior *prior, size_t states, size_t edges)
{
    double fewest = INFINITY;
    for (size_t size = states; size <= prior->largest; size += 1 + size / 32) {
        double relative = (double)size / prior->expected_states;
        double orders = log_factorial(prior, size);
        double bits = (double)(edges + 2) * (orders - log_factorial(prior, size - 1)) -
                      (orders - log_factorial(prior, size - states)) +
                      SIZE_BITS * relative * relative * relative;
        if (bits > fewest + 1)
            break;
        fewest = fmin(fewest, bits);
    }
    return fewest;
}
