/* Turning a committee into one vote, with everything chosen on the held-out rows. */
#include "learn/rules/patterns/member.h"
#include "model/calibration.h"

/* Averaging the members undoes some of the overfitting that each shows alone. */
constexpr double LATE_STAGE_BONUS = 0.03;
constexpr float LEAST_SKILL = 0.03F; /* In F1. */

/* The number of stages after which the members did best on held-out rows, and how to turn their log
 * odds into chances that proved true there. */
static unsigned choose_stages(const Committee *committee, Calibration *best)
{
    size_t count = committee->table->whole_count;
    g_autofree Run *runs = g_new(Run, count);
    g_autofree float *weights = g_new(float, count);
    for (size_t row = 0; row < count; row++) {
        runs[row] = committee->table->rows[row].run;
        weights[row] = row_vote_weight(&committee->table->rows[row]);
    }
    unsigned chosen = 0;
    double least_loss = INFINITY;
    for (unsigned stage = 0; stage < committee->stages; stage++) {
        double loss;
        Calibration fit = calibration_fit(
            &(Decisions){runs, weights, committee->log_odds + stage * count, count}, &loss);
        loss *= 1 - LATE_STAGE_BONUS * stage / committee->stages;
        if (loss < least_loss) {
            least_loss = loss;
            *best = fit;
            chosen = stage + 1;
        }
    }
    return chosen;
}

/* The chance that a run is bad, given its own copies, of which `except` (0 or 1) of this row's are
 * left out. `trust` is how many copies the patterns' chance is worth. */
static float chance_with_copies(const Row *row, float chance, float trust, unsigned except)
{
    uint32_t bad_copies = row->bad ? row->copies - except : row->all_copies - row->copies;
    return (bad_copies + trust * chance) / (row->all_copies - except + trust);
}

static float choose_trust(const RowTable *table, const float *chances)
{
    static const float choices[] = {1, 0.1F, 0.3F, 3, 10, 100};
    float best = 0;
    double best_likelihood = -INFINITY;
    for (size_t choice = 0; choice < G_N_ELEMENTS(choices); choice++) {
        double likelihood = 0;
        for (size_t index = 0; index < table->whole_count; index++) {
            const Row *row = &table->rows[index];
            float chance = chance_with_copies(row, chances[index], choices[choice], 1);
            if (row->all_copies > 1)
                likelihood += row->copies * outcome_log_likelihood(row->bad, chance);
        }
        if (likelihood > best_likelihood) {
            best_likelihood = likelihood;
            best = choices[choice];
        }
    }
    return best;
}

/* With each run judged by the patterns and by its other copies. */
static float f1_at(const RowTable *table, const float *chances, float trust, float threshold)
{
    Tally flagged = {}, total = {};
    for (size_t index = 0; index < table->whole_count; index++) {
        const Row *row = &table->rows[index];
        total.of[row->bad] += row->copies;
        if (chance_with_copies(row, chances[index], trust, 1) >= threshold)
            flagged.of[row->bad] += row->copies;
    }
    return tally_f1(flagged, total);
}

/* With true chances, the threshold that gives the best F1 is half that F1. That fixed point is
 * steadier than the peak of a curve drawn through a few failures. If calling every run failing does
 * nearly as well, the vote knows nothing, and should give the likelier verdict. */
static void choose_threshold(const RowTable *table, float trust, VoteTrial *trial)
{
    float f1 = 0.5F;
    for (int round = 0; round < 4; round++) {
        trial->threshold = MAX(f1 / 2, LEAST_CHANCE);
        f1 = f1_at(table, trial->chances, trust, trial->threshold);
    }
    if (f1 < f1_at(table, trial->chances, trust, 0) + LEAST_SKILL)
        trial->threshold = 0.5F;
    trial->f1 = f1_at(table, trial->chances, trust, trial->threshold);
}

static int32_t to_votes(double log_odds)
{
    return lround(CLAMP(log_odds * VOTES_PER_LOG_ODDS, -MAX_VOTES, MAX_VOTES));
}

static int32_t votes_of_chance(double chance)
{
    return to_votes(log(chance) - log1p(-chance));
}

static bool merge_members(const Committee *committee, unsigned stages, Calibration fit, Vote *vote,
                          whyseq_error **error)
{
    g_autoptr(GArray) sums = g_array_new(FALSE, TRUE, sizeof(double));
    double share = fit.slope / (committee->fold_count + 1), bias = fit.intercept;
    for (const Member *member = committee->members;
         member <= committee->members + committee->fold_count; member++)
        for (size_t index = 0; index < member_voter_count(member, stages); index++) {
            const Voter *voter = &g_array_index(member->voters, Voter, index);
            bias += share * (voter->shift + (voter->rule.count ? 0 : voter->weight));
            if (voter->rule.count == 0)
                continue;
            PatternRule rule = pool_rule(member->pool, &voter->rule);
            uint32_t number = book_add(vote->book, &rule, pool_patterns(member->pool), error);
            if (number == NO_STATE)
                return false;
            g_array_set_size(sums, vote->book->rules.count);
            g_array_index(sums, double, number) += share * voter->weight;
        }
    vote->bias = to_votes(bias);
    vote->weights = g_new(int32_t, sums->len);
    for (guint rule = 0; rule < sums->len; rule++)
        vote->weights[rule] = to_votes(g_array_index(sums, double, rule));
    return book_close(vote->book, committee->table->event_count, error);
}

/* Remembers the training runs whose own record overturns the vote. */
static void add_precedents(const RowTable *table, const float *chances, float trust, Vote *vote)
{
    g_autofree uint32_t *scratch = book_new_scratch(vote->book);
    g_autoptr(GArray) precedents = g_array_new(FALSE, FALSE, sizeof(Precedent));
    for (size_t index = 0; index < table->whole_count; index++) {
        const Row *row = &table->rows[index];
        if (!row->bad && row->copies < row->all_copies)
            continue; /* The bad row of the same run stands for both. */
        int32_t strongest,
            votes = votes_of_chance(chance_with_copies(row, chances[index], trust, 0));
        if ((vote_on(vote, &row->run, scratch, &strongest) >= vote->threshold) !=
            (votes >= vote->threshold))
            g_array_append_vals(precedents, &(Precedent){run_digest(&row->run), votes}, 1);
    }
    g_array_sort(precedents, compare_precedents);
    vote->precedents = g_array_steal(precedents, &vote->precedent_count);
}

Vote *committee_vote(const Committee *committee, VoteTrial *trial, whyseq_error **error)
{
    const RowTable *table = committee->table;
    Calibration fit = {};
    unsigned stages = choose_stages(committee, &fit);
    const double *log_odds = committee->log_odds + (stages - 1) * table->whole_count;
    for (size_t row = 0; row < table->whole_count; row++)
        trial->chances[row] = calibration_chance(fit, log_odds[row]);
    float trust = choose_trust(table, trial->chances);
    choose_threshold(table, trust, trial);

    g_autoptr(Vote) vote = g_new0(Vote, 1);
    vote->book = book_new();
    vote->threshold = votes_of_chance(trial->threshold);
    if (!merge_members(committee, stages, fit, vote, error))
        return nullptr;
    add_precedents(table, trial->chances, trust, vote);
    return g_steal_pointer(&vote);
}
