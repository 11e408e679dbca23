/* The short list: each rule is the best for the rows that the earlier ones leave. */
#include "learn/rules/patterns/search.h"

constexpr int MAX_LIST = 24;
constexpr int SAMPLE_SIZE = 4096;
constexpr int RESTARTS = 4;
/* A listed rule pays for its whole description and these nats more, so chance seldom gives one. */
constexpr float LEAST_SURPLUS = 2.5F;
constexpr float EXACT_COST_WEIGHT = 0.3F;

/* Takes each clause out in turn and grows the rest again, since the first was chosen blind. */
static float polish(const Study *study, const Sample *sample, const RuleGoal *goal,
                    Conjunction *rule, float score)
{
    for (unsigned turn = 0; turn < rule->count && rule->count > 1; turn++) {
        Conjunction other = *rule;
        other.terms[turn] = other.terms[--other.count];
        float other_score = grow_conjunction(study->pool, sample, goal, study->random, &other);
        if (other_score > score) {
            score = other_score;
            *rule = other;
        }
    }
    return score;
}

static float best_rule(const Study *study, const float *weights, float cost_weight,
                       Conjunction *best)
{
    g_auto(Sample) sample = sample_rows(study->pool->table, weights, SAMPLE_SIZE, study->random);
    RuleGoal goal = {
        .bad = true, .final = study->final, .listed = true, .cost_weight = cost_weight};
    float best_score = -G_MAXFLOAT;
    for (int restart = 0; restart < RESTARTS; restart++) {
        Conjunction rule = {};
        goal.dropout = restart ? 0.8F : 0;
        float score = grow_conjunction(study->pool, &sample, &goal, study->random, &rule);
        goal.dropout = 0;
        score = polish(study, &sample, &goal, &rule, score);
        if (score > best_score) {
            best_score = score;
            *best = rule;
        }
    }
    return best_score;
}

static Tally tally_rule(const Pool *pool, const float *weights, const Conjunction *rule)
{
    Tally tally = {};
    for (size_t row = 0; row < pool->table->count; row++)
        if (pool_covers(pool, rule, row))
            tally.of[pool->table->rows[row].bad] += weights[row];
    return tally;
}

/* Whether a rule that adds `added` to what is flagged raises F1. */
static bool helps(Tally added, Tally flagged, Tally all)
{
    Tally both = {{flagged.of[false] + added.of[false], flagged.of[true] + added.of[true]}};
    return tally_f1(both, all) > tally_f1(flagged, all) &&
           added.of[true] >= LEAST_CHANCE * (added.of[true] + added.of[false]);
}

/* A handful of runs cannot pay for any rule, yet one that fits them all is the best bet. */
static bool add_exact_rule(const Study *study, Tally all, GArray *list)
{
    Conjunction rule = {};
    bool exact = best_rule(study, study->weights, EXACT_COST_WEIGHT, &rule) > 0 &&
                 tally_f1(tally_rule(study->pool, study->weights, &rule), all) == 1;
    if (exact)
        g_array_append_val(list, rule);
    return exact;
}

GArray *list_patterns(const Study *study)
{
    const Pool *pool = study->pool;
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Conjunction));
    g_autofree float *weights = g_memdup2(study->weights, pool->table->count * sizeof *weights);
    Tally all = tally_rule(pool, weights, &(Conjunction){}), flagged = {};
    while (list->len < MAX_LIST && flagged.of[true] < all.of[true]) {
        Conjunction rule = {};
        float score = best_rule(study, weights, 1, &rule);
        Tally added = tally_rule(pool, weights, &rule);
        if (score <= LEAST_SURPLUS || !helps(added, flagged, all))
            break;
        g_array_append_val(list, rule);
        flagged.of[false] += added.of[false];
        flagged.of[true] += added.of[true];
        for (size_t row = 0; row < pool->table->count; row++)
            weights[row] *= !pool_covers(pool, &rule, row);
    }
    if (list->len == 0 && add_exact_rule(study, all, list))
        return list;
    bool most_others_fail = all.of[true] - flagged.of[true] > all.of[false] - flagged.of[false];
    if (most_others_fail && !study->final)
        g_array_append_vals(list, &(Conjunction){.count = 1, .terms = {{ALWAYS_COLUMN}}}, 1);
    return list;
}

bool list_covers(const Pool *pool, const GArray *list, size_t row)
{
    for (guint index = 0; index < list->len; index++)
        if (pool_covers(pool, &g_array_index(list, Conjunction, index), row))
            return true;
    return false;
}

float rate_list(const Pool *pool, const float *weights, const GArray *list)
{
    Tally flagged = {};
    for (size_t row = 0; row < pool->table->count; row++)
        flagged.of[pool->table->rows[row].bad] += weights[row] * list_covers(pool, list, row);
    return likelihood_gain(flagged.of[false], flagged.of[true],
                           tally_rule(pool, weights, &(Conjunction){}));
}
