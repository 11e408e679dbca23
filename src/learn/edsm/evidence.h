/* How likely a partly merged tree is, in bits.
 *
 * Each node is taken to draw its own verdict, so a merge gains the bits of the verdicts that it
 * makes needless. Against that stands the chance that a random automaton has the edges chosen so
 * far. With no wrong labels and balanced verdicts, the gain is the classic EDSM score. */
#pragma once

#include "learn/edsm/prefix_tree.h"

/* Beyond this many votes, more make a node no surer. */
constexpr int SURE_VOTES = 8;

typedef struct {
    float node_bits[VOTE_KINDS][2 * SURE_VOTES + 1];
    float noise, bits_a_lost_vote;
    /* A merge is refused once it loses more votes than `slack` + `slope` * the votes compared. */
    float slack, slope;
    double alike_bits; /* The odds against two different states sharing most of their future. */
    double total;      /* What merging all nodes of equal verdict would gain. */
} Evidence;

/* `noise` is the chance that a label is wrong; with 0 any conflict refuses a merge. */
Evidence evidence_of(const PrefixTree *tree, double noise);

static inline float node_bits(const Evidence *evidence, int kind, int votes)
{
    return evidence->node_bits[kind][CLAMP(votes, -SURE_VOTES, SURE_VOTES) + SURE_VOTES];
}

/* What one merge found. */
typedef struct {
    float bits;
    bool refused;
    int64_t compared, lost; /* Votes. */
} Tally;

/* How far the merge should be believed, in bits. Two different states may well share most of their
 * future, so a long agreement proves little more than a short one, and less if too many votes were
 * lost on the way. */
double tally_merit(const Tally *tally, const Evidence *evidence);

/* The chance of an automaton's edges, whatever its size turns out to be. */
typedef struct {
    double *log_factorials;
    size_t largest;
    double expected_states;
} EdgePrior;

EdgePrior edge_prior_new(size_t state_limit, double expected_states);
void edge_prior_clear(EdgePrior *prior);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EdgePrior, edge_prior_clear)

/* The bits that describe `edges` edges which between them have reached `states` states. */
double edge_prior_bits(const EdgePrior *prior, size_t states, size_t edges);
