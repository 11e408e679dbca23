/* Growing one rule, a clause at a time. */
#include "base/vector.h"
#include "learn/rules/patterns/search.h"

/* What a clause costs besides its column, and one that is a complement on top of that: a rule that
 * says what happens points at a fault better than one that says what does not. */
constexpr float CLAUSE_COST = 1.0F;
constexpr float COMPLEMENT_COST = 1.0F;

ALWAYS_INLINE bool leans_right(const RuleGoal *goal, float good, float bad, Tally total)
{
    return (bad * total.of[false] - good * total.of[true]) * (goal->bad ? 1.0F : -1.0F) > 0;
}

static float gain_of(const RuleGoal *goal, float good, float bad, Tally total)
{
    if (!leans_right(goal, good, bad, total))
        return 0;
    return goal->listed ? likelihood_gain(good, bad, total) : split_gain(good, bad, total);
}

static float conjunction_cost(const Pool *pool, const Conjunction *rule)
{
    float cost = 0;
    for (unsigned index = 0; index < rule->count; index++)
        cost += pool->costs[rule->terms[index].column] + (index ? CLAUSE_COST : 0) +
                COMPLEMENT_COST * rule->terms[index].below;
    return cost;
}

/* The picks that the rule covers. */
static Sample narrow(const Pool *pool, const Sample *sample, const Conjunction *rule)
{
    Sample inside = {.picks = g_new(Pick, sample->count)};
    for (const Pick *pick = sample->picks; pick < sample->picks + sample->count; pick++)
        if (pool_covers(pool, rule, pick->row)) {
            inside.picks[inside.count++] = *pick;
            inside.total.of[pick->bad] += pick->weight;
        }
    return inside;
}

static float rate_conjunction(const Pool *pool, const Sample *sample, const RuleGoal *goal,
                              const Conjunction *rule)
{
    g_auto(Sample) inside = narrow(pool, sample, rule);
    return gain_of(goal, inside.total.of[false], inside.total.of[true], sample->total) -
           goal->cost_weight * conjunction_cost(pool, rule);
}

/* Replaces the sums of each column with the gains of its clause and of the complement. */
VECTORISED static void rate_columns(const RuleGoal *goal, size_t count, Tally inside, Tally total,
                                    float sums[2][POOL_COLUMNS])
{
    float *restrict first = sums[false], *restrict second = sums[true];
    if (goal->listed) {
        for (size_t column = 0; column < count; column++) {
            float good = first[column], bad = second[column];
            first[column] = gain_of(goal, good, bad, total);
            second[column] = gain_of(goal, inside.of[false] - good, inside.of[true] - bad, total);
        }
        return;
    }
#pragma omp simd
    for (size_t column = 0; column < count; column++) {
        float good = first[column], other_good = inside.of[false] - good;
        float bad = second[column], other_bad = inside.of[true] - bad;
        first[column] = split_gain(good, bad, total) * leans_right(goal, good, bad, total);
        second[column] = split_gain(other_good, other_bad, total) *
                         leans_right(goal, other_good, other_bad, total);
    }
}

static bool complement_reads_well(const Pattern *pattern)
{
    return pattern->condition_count == 0 || phrase_is_end(&pattern->phrase);
}

/* False if no clause has any gain. */
static bool add_best_clause(const Pool *pool, const Sample *sample, const RuleGoal *goal,
                            Random *random, Conjunction *rule)
{
    g_auto(Sample) inside = narrow(pool, sample, rule);
    float gains[2][POOL_COLUMNS] = {}, best = -G_MAXFLOAT;
    pool_sum(pool, inside.picks, inside.count, gains);
    rate_columns(goal, pool->column_count, inside.total, sample->total, gains);
    for (int below = 0; below <= !goal->final; below++)
        for (uint32_t column = 0; column < pool->column_count; column++) {
            float gain = gains[below][column];
            float score =
                gain - goal->cost_weight * (pool->costs[column] + COMPLEMENT_COST * below);
            if (score <= best || gain <= 1e-3F || random_real(random) < goal->dropout)
                continue;
            if (below && goal->listed && !complement_reads_well(pool_pattern(pool, column)))
                continue;
            best = score;
            rule->terms[rule->count].column = column;
            rule->terms[rule->count].below = below;
        }
    rule->count += best > -G_MAXFLOAT;
    return best > -G_MAXFLOAT;
}

float grow_conjunction(const Pool *pool, const Sample *sample, const RuleGoal *goal, Random *random,
                       Conjunction *rule)
{
    float score = rule->count ? rate_conjunction(pool, sample, goal, rule) : -G_MAXFLOAT;
    Conjunction longer = *rule;
    while (longer.count < MAX_CLAUSES && add_best_clause(pool, sample, goal, random, &longer)) {
        float longer_score = rate_conjunction(pool, sample, goal, &longer);
        if (longer_score <= score)
            break;
        score = longer_score;
        *rule = longer;
    }
    return score;
}
