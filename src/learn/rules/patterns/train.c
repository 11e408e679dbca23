/* Training patterns: a short list, and if it validates better, a vote. From the top:
 *
 *   member.h  a committee, whose members each leave out a fold of the rows (rows.h)
 *   search.h  how a member boosts, and then picks a list, from its pool of patterns (pool.h)
 *   mining.h  the miners that fill the pool
 *   model.h   the result: books of rules (book.h), counted by matcher.h and judged by watch.h */
#include "learn/rules/patterns/member.h"
#include "runs/split.h"

/* How far the list may trail the vote and still be kept: in F1, and in nats of likelihood. */
constexpr float F1_ALLOWANCE = 0.002F;
constexpr double LIKELIHOOD_ALLOWANCE = 3.0;
/* The whole vote loses about this share of what its members lose one by one. */
constexpr double AVERAGING_FACTOR = 0.9;

static void committee_clear(Committee *committee)
{
    for (unsigned number = 0; number <= committee->fold_count; number++) {
        Member *member = &committee->members[number];
        pool_free(member->pool);
        g_clear_pointer(&member->voters, g_array_unref);
        g_clear_pointer(&member->list, g_array_unref);
    }
    g_free(committee->folds);
    g_free(committee->log_odds);
    g_free(committee->listed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Committee, committee_clear)

/* Few runs need most of them in each member; many runs need few members. */
static unsigned choose_fold_count(const RowTable *table)
{
    if (table->whole_count > 20000 || table->step_count > 4000000)
        return 3;
    return table->whole_count > 2000 ? 5 : MOST_FOLDS;
}

static Committee committee_new(const Training *training, const RowTable *table)
{
    Committee committee = {.table = table,
                           .job = training->job,
                           .stages = boost_stage_count(table),
                           .fold_count = choose_fold_count(table)};
    g_autofree uint8_t *folds =
        split_into_folds(training->runs, committee.fold_count, training->job->seed);
    committee.folds = g_new(uint8_t, table->count);
    for (size_t row = 0; row < table->count; row++)
        committee.folds[row] = folds[table->rows[row].source];
    committee.log_odds = g_new0(double, committee.stages * table->whole_count);
    committee.listed = g_new0(bool, table->whole_count);
    return committee;
}

/* The member that learns from everything goes first, since it alone gives a model. */
static void learn_member(void *context, size_t index, [[maybe_unused]] int worker)
{
    Committee *committee = context;
    job_progress(committee->job, "mining patterns", (double)index / (committee->fold_count + 1));
    if (index == 0 || !job_should_stop(committee->job))
        member_learn(committee, committee->fold_count - index);
}

static bool learn_members(Committee *committee, unsigned count, whyseq_error **error)
{
    parallel_for(committee->job->threads, count, learn_member, committee);
    bool learned = true;
    for (unsigned number = 0; number <= committee->fold_count; number++)
        if (committee->members[number].error)
            learned = fail_with(error, committee->members[number].error);
    return learned;
}

static RuleBook *copy_list(const Member *member, whyseq_error **error)
{
    g_autoptr(RuleBook) book = book_new();
    for (guint index = 0; index < member->list->len; index++) {
        PatternRule rule =
            pool_rule(member->pool, &g_array_index(member->list, Conjunction, index));
        if (book_add(book, &rule, pool_patterns(member->pool), error) == NO_STATE)
            return nullptr;
    }
    return book_close(book, member->pool->table->event_count, error) ? g_steal_pointer(&book)
                                                                     : nullptr;
}

static void record_firing(Patterns *patterns, int32_t rule, const Row *row, uint32_t *scratch)
{
    Evidence *evidence = &patterns->evidence[rule];
    *(row->bad ? &evidence->held : &evidence->exceptions) += row->copies;
    if (!row->bad)
        return;
    uint32_t length = pattern_rule_is_final(&book_rules(patterns->list)[rule])
                          ? book_locate(patterns->list, rule, &row->run, scratch)
                          : row->run.length;
    if (evidence->example && evidence->example_length <= length)
        return;
    evidence->example = g_renew(Event, evidence->example, length + 1);
    evidence->example_length = length;
    for (uint32_t step = 0; step < length; step++)
        evidence->example[step] = row->run.events[step];
}

/* Returns the list's F1 on the training runs. */
static float gather_evidence(Patterns *patterns, const RowTable *table)
{
    const RuleBook *list = patterns->list;
    g_autofree uint32_t *state = book_new_scratch(list);
    g_autofree uint32_t *scratch = book_new_scratch(list);
    patterns->evidence = g_new0(Evidence, list->rules.count);
    Tally flagged = {}, total = {};
    for (const Row *row = table->rows; row < table->rows + table->whole_count; row++) {
        const uint32_t *counts = matcher_count(list->matcher, state, &row->run);
        for (uint32_t rule = 0; rule < list->rules.count; rule++)
            if (pattern_rule_fires(&book_rules(list)[rule], counts))
                record_firing(patterns, rule, row, scratch);
        bool fired = book_first_rule(list, counts, false) != NOT_FIRED;
        total.of[row->bad] += row->copies;
        flagged.of[row->bad] += fired * row->copies;
        patterns->bad_runs += row->bad * row->copies;
        patterns->unflagged_runs += !fired * row->copies;
        patterns->missed_runs += (!fired && row->bad) * row->copies;
    }
    return tally_f1(flagged, total);
}

static bool held_out_fails(const Committee *committee, const VoteTrial *trial, size_t row)
{
    return trial ? trial->chances[row] >= trial->threshold : committee->listed[row];
}

/* Of the vote, or with no `trial` of the list. */
static float held_out_f1(const Committee *committee, const VoteTrial *trial)
{
    Tally flagged = {}, total = {};
    for (size_t index = 0; index < committee->table->whole_count; index++) {
        const Row *row = &committee->table->rows[index];
        total.of[row->bad] += row->copies;
        flagged.of[row->bad] += row->copies * held_out_fails(committee, trial, index);
    }
    return tally_f1(flagged, total);
}

/* How much likelier the vote's chances make the held-out verdicts than the list's two rates do. */
static double likelihood_lead(const Committee *committee, const VoteTrial *trial)
{
    Tally flagged = {}, total = {};
    double likelihood = 0;
    for (size_t index = 0; index < committee->table->whole_count; index++) {
        const Row *row = &committee->table->rows[index];
        float weight = row_vote_weight(row), chance = trial->chances[index];
        likelihood += weight * outcome_log_likelihood(row->bad, chance);
        total.of[row->bad] += weight;
        flagged.of[row->bad] += weight * committee->listed[index];
    }
    return AVERAGING_FACTOR * likelihood - log_likelihood(total.of[false], total.of[true]) -
           likelihood_gain(flagged.of[false], flagged.of[true], total);
}

/* Where failures are few, the list's F1 can match the vote's by luck; its likelihood seldom does.
 * `list_f1`, on the training runs, covers the case in which most runs repeat. */
static bool list_does_as_well(const Committee *committee, const VoteTrial *trial, float list_f1)
{
    return held_out_f1(committee, nullptr) + F1_ALLOWANCE >= held_out_f1(committee, trial) &&
           list_f1 + F1_ALLOWANCE >= trial->f1 &&
           likelihood_lead(committee, trial) <= LIKELIHOOD_ALLOWANCE;
}

static bool try_vote(Patterns *patterns, const Committee *committee, float list_f1,
                     const Training *training, whyseq_error **error)
{
    g_autofree float *chances = g_new(float, committee->table->whole_count);
    VoteTrial trial = {chances};
    g_autoptr(Vote) vote = committee_vote(committee, &trial, error);
    if (!vote)
        return false;
    if (!list_does_as_well(committee, &trial, list_f1))
        patterns->vote = g_steal_pointer(&vote);
    for (size_t run = 0; training->held_out && run < training->runs->count; run++) {
        size_t row = committee->table->row_of_run[run];
        bool fails = held_out_fails(committee, patterns->vote ? &trial : nullptr, row);
        training->held_out[run] =
            (Judgement){fails ? WHYSEQ_FAIL : WHYSEQ_PASS, chances[row], 0, NO_RULE};
    }
    return true;
}

static bool can_validate(const RowTable *table)
{
    size_t counts[2] = {};
    for (size_t row = 0; row < table->whole_count; row++)
        counts[table->rows[row].bad]++;
    return counts[false] >= 2 && counts[true] >= 2 && table->whole_count > MOST_FOLDS;
}

Patterns *patterns_train(const Training *training, const PatternOptions *options,
                         whyseq_error **error)
{
    g_autoptr(RowTable) table = row_table_new(training->runs);
    g_auto(Committee) committee = committee_new(training, table);
    bool voting = options->boost && can_validate(table);
    if (!learn_members(&committee, voting ? committee.fold_count + 1 : 1, error))
        return nullptr;
    g_autoptr(Patterns) patterns = g_new0(Patterns, 1);
    patterns->alphabet = training->runs->alphabet;
    patterns->list = copy_list(&committee.members[committee.fold_count], error);
    patterns->watch =
        patterns->list ? watch_new(patterns->list, table->event_count, error) : nullptr;
    if (!patterns->watch)
        return nullptr;
    float list_f1 = gather_evidence(patterns, table);
    if (voting && !job_was_stopped(training->job) &&
        !try_vote(patterns, &committee, list_f1, training, error))
        return nullptr;
    return g_steal_pointer(&patterns);
}
