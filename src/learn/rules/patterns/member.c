#include "learn/rules/patterns/member.h"

/* How far the list found from marks may trail the other in score and still be preferred. */
constexpr float MARK_PREFERENCE = 4.0F;

size_t member_voter_count(const Member *member, unsigned stages)
{
    return MIN(member->voters->len, 1 + stages * ROUNDS_PER_STAGE);
}

/* What a search sees of a marked run. */
typedef enum {
    WHOLE_RUNS,
    CUT_AT_MARKS, /* Its two cut rows stand in for it. */
} View;

static float row_list_weight(const Row *row)
{
    return row->copies;
}

/* 0 for the rows that are in the fold or not in the view. */
static float *weigh_rows(const Committee *committee, unsigned fold, View view,
                         float (*weight_of)(const Row *row))
{
    const RowTable *table = committee->table;
    float *weights = g_new0(float, table->count);
    for (size_t index = 0; index < table->count; index++) {
        const Row *row = &table->rows[index];
        if (committee->folds[index] != fold && row->cut == (view == CUT_AT_MARKS && row->run.mark))
            weights[index] = weight_of(row);
    }
    return weights;
}

/* Boosts, which fills the pool and `voters`, and returns a short list chosen from the pool. */
static GArray *search(const Committee *committee, unsigned number, View view, Random *random,
                      GArray *voters, whyseq_error **error)
{
    bool by_marks = view == CUT_AT_MARKS;
    g_autofree float *vote_weights = weigh_rows(committee, number, view, row_vote_weight);
    Study study = {.pool = committee->members[number].pool,
                   .weights = vote_weights,
                   .final = by_marks,
                   .random = random,
                   .job = committee->job};
    if (!boost_patterns(&study, by_marks ? (committee->stages + 2) / 3 : committee->stages, voters,
                        error))
        return nullptr;
    g_autofree float *list_weights = weigh_rows(committee, number, view, row_list_weight);
    study.weights = list_weights;
    return list_patterns(&study);
}

static void judge_held_out(Committee *committee, unsigned number)
{
    const Member *member = &committee->members[number];
    size_t rows = committee->table->whole_count;
    for (size_t row = 0; row < rows; row++) {
        if (committee->folds[row] != number)
            continue;
        committee->listed[row] = list_covers(member->pool, member->list, row);
        float log_odds = 0;
        for (size_t stage = 0, next = 0; stage < committee->stages; stage++) {
            for (; next < member_voter_count(member, stage + 1); next++) {
                const Voter *voter = &g_array_index(member->voters, Voter, next);
                log_odds +=
                    voter->shift + voter->weight * pool_covers(member->pool, &voter->rule, row);
            }
            committee->log_odds[stage * rows + row] = log_odds;
        }
    }
}

void member_learn(Committee *committee, unsigned number)
{
    const RowTable *table = committee->table;
    Member *member = &committee->members[number];
    Random random = random_new(committee->job->seed, number);
    member->voters = g_array_new(FALSE, FALSE, sizeof(Voter));
    member->pool = pool_new(table, &member->error);
    if (!member->pool)
        return;
    /* Rules that fire exactly at the marks are the likeliest to name the fault. */
    g_autoptr(GArray) marked_list = nullptr;
    if (table->count > table->whole_count) {
        g_autoptr(GArray) unused = g_array_new(FALSE, FALSE, sizeof(Voter));
        marked_list = search(committee, number, CUT_AT_MARKS, &random, unused, &member->error);
    }
    if (!member->error)
        member->list =
            search(committee, number, WHOLE_RUNS, &random, member->voters, &member->error);
    if (!member->list)
        return;
    g_autofree float *weights = weigh_rows(committee, number, WHOLE_RUNS, row_list_weight);
    if (marked_list && marked_list->len &&
        rate_list(member->pool, weights, marked_list) + MARK_PREFERENCE >=
            rate_list(member->pool, weights, member->list)) {
        g_array_unref(member->list);
        member->list = g_steal_pointer(&marked_list);
    }
    judge_held_out(committee, number);
    g_clear_pointer(&member->pool->bits, g_free);
}
