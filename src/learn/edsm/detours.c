#include "learn/edsm/detours.h"

#include <math.h>

#include "learn/edsm/choices.h"

/* The head start of a merge that the best automaton so far makes too. */
constexpr double FAMILIAR_BITS = 6.0;
constexpr double WORTHWHILE_BITS = 0.5;

typedef struct {
    Merger *merger;
    const EdgePrior *prior;
    Dfa *best;
    double best_score;
    Guide guide; /* Follows `best`. */
    GArray *choices;
    double work_limit;
    const Job *job;
    bool improved;
    whyseq_error *error;
} Tour;

static bool is_spent(const Tour *tour)
{
    return tour->error || (double)tour->merger->work > tour->work_limit ||
           job_should_stop(tour->job);
}

/* The likeliest way to decide `edge` that does not lead to `shunned`. Returns false if none. */
static bool choose(Tour *tour, const Hypothesis *from, size_t depth, Decision familiar,
                   uint32_t shunned, Hypothesis *chosen)
{
    double promotion_bits = edge_prior_bits(tour->prior, from->states + 1, depth + 1) -
                            edge_prior_bits(tour->prior, from->states, depth + 1);
    g_array_set_size(tour->choices, 0);
    list_choices(tour->merger, from, familiar.edge, tour->choices);
    double top = -INFINITY;
    for (size_t index = 0; index < tour->choices->len; index++) {
        const Hypothesis *choice = &g_array_index(tour->choices, Hypothesis, index);
        double score = choice->merit;
        if (choice->states > from->states)
            score -= promotion_bits;
        else if (choice->decision.target == familiar.target)
            score += FAMILIAR_BITS;
        if (score > top && choice->decision.target != shunned) {
            top = score;
            *chosen = *choice;
        }
    }
    return top > -INFINITY;
}

/* Keeps a finished automaton if it is the best. */
static void arrive(Tour *tour, const Hypothesis *end, size_t depth)
{
    double score = end->gain - edge_prior_bits(tour->prior, end->states, depth);
    Dfa *dfa = score > tour->best_score + WORTHWHILE_BITS
                   ? merger_automaton(tour->merger, &tour->error)
                   : nullptr;
    if (!dfa)
        return;
    dfa_free(tour->best);
    tour->guide.dfa = tour->best = dfa;
    for (uint32_t node = ROOT; node <= end->states; node++)
        tour->guide.state_of[node] = node - ROOT;
    tour->best_score = score;
    tour->improved = true;
}

/* Makes the decision of `next` and greedily all that remain, and then takes them back. */
static void roll_out(Tour *tour, Hypothesis next, size_t depth)
{
    Merger *merger = tour->merger;
    size_t change_count = merger->change_count;
    for (uint32_t edge = 0; !is_spent(tour);) {
        merger_decide(merger, next.decision);
        if (!merger_heaviest(merger, &edge, 1)) {
            arrive(tour, &next, depth);
            break;
        }
        Hypothesis from = next;
        if (merger->evidence->total - edge_prior_bits(tour->prior, from.states, depth) <
            tour->best_score)
            break;
        /* A familiar merge that the evidence confirms need not be compared with the others. */
        Decision familiar = guide_suggest(&tour->guide, merger, edge);
        bool confirmed = hypothesis_extend(merger, &from, familiar, &next) &&
                         next.merit - from.merit > FAMILIAR_BITS;
        if (!confirmed && !choose(tour, &from, depth, familiar, NO_NODE, &next))
            break;
        depth++;
    }
    merger_undo(merger, change_count);
}

/* Tries the likeliest other way to decide `edge`, and promoting. */
static void branch_off(Tour *tour, const Hypothesis *from, size_t depth, uint32_t edge)
{
    Decision familiar = guide_suggest(&tour->guide, tour->merger, edge);
    Hypothesis other;
    if (!choose(tour, from, depth, familiar, familiar.target, &other))
        return;
    roll_out(tour, other, depth + 1);
    Decision promotion = {edge, from->states + 1};
    if (other.states == from->states &&
        guide_suggest(&tour->guide, tour->merger, edge).target != promotion.target &&
        hypothesis_extend(tour->merger, from, promotion, &other))
        roll_out(tour, other, depth + 1);
}

/* Follows the best automaton to its end, where it can. */
static void sweep(Tour *tour, bool branching)
{
    Merger *merger = tour->merger;
    merger_undo(merger, 0);
    Hypothesis from = NO_DECISIONS, next;
    size_t depth = 0;
    for (uint32_t edge = 0; merger_heaviest(merger, &edge, 1); from = next, depth++) {
        if (branching)
            branch_off(tour, &from, depth, edge);
        Decision familiar = guide_suggest(&tour->guide, merger, edge);
        if (is_spent(tour) || (!hypothesis_extend(merger, &from, familiar, &next) &&
                               !choose(tour, &from, depth, familiar, NO_NODE, &next)))
            return;
        merger_decide(merger, next.decision);
    }
    arrive(tour, &from, depth);
}

Dfa *take_detours(const PrefixTree *tree, const EdgePrior *prior, const Dfa *start, double noise,
                  double work, const Job *job, whyseq_error **error)
{
    Evidence evidence = evidence_of(tree, noise);
    g_autoptr(Merger) merger = merger_new(tree, &evidence, error);
    if (!merger)
        return nullptr;
    g_autoptr(GArray) choices = g_array_new(false, false, sizeof(Hypothesis));
    Tour tour = {merger, prior, nullptr, -INFINITY, guide_new(start, tree), choices, work, job};
    sweep(&tour, false);
    do {
        tour.improved = false;
        sweep(&tour, true);
    } while (tour.improved);
    guide_clear(&tour.guide);
    if (!tour.error)
        return tour.best ? tour.best : dfa_minimise(start, error);
    dfa_free(tour.best);
    fail_with(error, tour.error);
    return nullptr;
}
