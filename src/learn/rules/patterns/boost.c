/* Boosting rules under the logistic loss. The weights of the misjudged rows steer the miners. */
#include <math.h>

#include "learn/rules/patterns/mining.h"
#include "learn/rules/patterns/search.h"

/* The share of each rule's best weight that it gets, and the error added to both outcomes in it. */
constexpr float SHRINKAGE = 0.15F;
constexpr float SMOOTHING = 0.5F;
/* The shares of the rounds that look for a rule of failure, and of the columns that each ignores.
 */
constexpr double BAD_RULE_SHARE = 0.8;
constexpr float DROPOUT = 0.5F;
/* The share of the stages that mine within the rows of one clause. */
constexpr double CONTEXT_SHARE = 0.3;
/* With less error than this, in runs, nothing is left to explain. */
constexpr float NEGLIGIBLE_ERROR = 3.0F;

constexpr int SMALLEST_SAMPLE = 300;
constexpr int MOST_SAMPLED_STEPS = 4'000'000;
constexpr int STEP_BUDGET = 40'000'000;
constexpr int MOST_STAGES = 24;

/* For each stage. The first keeps as many phrases as there is room for. */
constexpr int CONDITION_PASSES = 3;
constexpr int PHRASE_FINDS = 16;
constexpr int CONDITION_FINDS = 24;
constexpr int MAX_FINDS = 128;
constexpr int MAX_PARENTS = 32;

typedef struct {
    const Study *study;
    const RowTable *table;
    GArray *voters;
    float *odds;   /* That each row is bad. */
    float *errors; /* Each row's weight times the chance given to the wrong outcome. */
    Tally error;
    size_t sample_size;
} Booster;

static void update_errors(Booster *booster)
{
    double sums[2] = {};
    for (size_t row = 0; row < booster->table->count; row++) {
        bool bad = booster->table->rows[row].bad;
        float odds = booster->odds[row];
        booster->errors[row] = booster->study->weights[row] * (bad ? 1 : odds) / (1 + odds);
        sums[bad] += booster->errors[row];
    }
    booster->error = (Tally){{sums[false], sums[true]}};
}

static float log_ratio(Tally tally, float smoothing)
{
    return logf((tally.of[true] + smoothing) / (tally.of[false] + smoothing));
}

/* Weighs the rule, and shifts all rows so that the two outcomes' errors stay level. */
static void add_voter(Booster *booster, const Conjunction *rule)
{
    const Pool *pool = booster->study->pool;
    size_t rows = booster->table->count;
    Tally inside = {};
    for (size_t row = 0; row < rows; row++)
        if (pool_covers(pool, rule, row))
            inside.of[booster->table->rows[row].bad] += booster->errors[row];
    Tally outside = {{MAX(booster->error.of[false] - inside.of[false], 0),
                      MAX(booster->error.of[true] - inside.of[true], 0)}};
    float within = (rule->count ? SHRINKAGE : 1) * log_ratio(inside, SMOOTHING);
    float without = SHRINKAGE * log_ratio(outside, SMOOTHING);
    Voter voter = {*rule, within - without, without};
    g_array_append_val(booster->voters, voter);
    float factors[2] = {expf(without), expf(within)};
    for (size_t row = 0; row < rows; row++) {
        float odds = booster->odds[row] * factors[pool_covers(pool, rule, row)];
        booster->odds[row] = CLAMP(odds, 1e-20F, 1e20F);
    }
    update_errors(booster);
}

static void boost_round(Booster *booster)
{
    const Study *study = booster->study;
    g_auto(Sample) sample =
        sample_rows(booster->table, booster->errors, 2 * booster->sample_size, study->random);
    RuleGoal goal = {.bad = study->final || random_real(study->random) < BAD_RULE_SHARE,
                     .final = study->final,
                     .cost_weight = COST_WEIGHT,
                     .dropout = DROPOUT};
    Conjunction rule = {};
    grow_conjunction(study->pool, &sample, &goal, study->random, &rule);
    add_voter(booster, &rule);
}

/* Favours recent voters and, as the strongest, the first ones. */
static const Conjunction *draw_rule(const Booster *booster)
{
    Random *random = booster->study->random;
    uint32_t count = booster->voters->len;
    uint32_t offset = random_below(random, 1 + random_below(random, count));
    return &g_array_index(booster->voters, Voter,
                          random_below(random, 3) ? count - 1 - offset : offset)
                .rule;
}

/* Now and then only the rows of one clause, to find patterns that matter together with it. */
static Sample sample_for_mining(const Booster *booster)
{
    const Study *study = booster->study;
    size_t rows = booster->table->count;
    g_autofree float *weights = g_memdup2(booster->errors, rows * sizeof *weights);
    Conjunction context = *draw_rule(booster);
    if (context.count && random_real(study->random) < CONTEXT_SHARE) {
        context.count = 1;
        for (size_t row = 0; row < rows; row++)
            weights[row] *= pool_covers(study->pool, &context, row);
    }
    return sample_rows(booster->table, weights, booster->sample_size, study->random);
}

/* The best of what the last pass found, and patterns of the voters. */
static size_t choose_parents(const Booster *booster, const Shortlist *latest, Pattern *parents)
{
    size_t count = 0;
    for (; count < MIN(latest->count, MAX_PARENTS / 4); count++)
        parents[count] = latest->finds[count].pattern;
    for (int draw = 0; draw < MAX_PARENTS / 2; draw++) {
        const Conjunction *rule = draw_rule(booster);
        uint32_t term = random_below(booster->study->random, rule->count);
        if (rule->count)
            parents[count++] = *pool_pattern(booster->study->pool, rule->terms[term].column);
    }
    return count;
}

static bool mine_stage(const Booster *booster, size_t phrase_finds, whyseq_error **error)
{
    const Study *study = booster->study;
    g_auto(Sample) sample = sample_for_mining(booster);
    if (sample.count == 0)
        return true;
    Find finds[MAX_FINDS];
    Shortlist phrases = {finds, 0, phrase_finds};
    if (!mine_phrases(booster->table, &sample, &phrases, error))
        return false;
    Shortlist conditions = {finds + phrases.count, 0, CONDITION_FINDS};
    g_autofree Proposal *proposal = g_new(Proposal, 1);
    Pattern patterns[MAX_FINDS];
    for (int pass = 0; pass < CONDITION_PASSES && !job_should_stop(study->job); pass++) {
        size_t count = choose_parents(booster, pass ? &conditions : &phrases, patterns);
        if (propose_conditions(booster->table, &sample, patterns, count, study->random, proposal) &&
            !mine_conditions(booster->table, &sample, proposal, &conditions, error))
            return false;
    }
    size_t count = phrases.count + conditions.count;
    for (size_t index = 0; index < count; index++)
        patterns[index] = finds[index].pattern;
    return pool_add(study->pool, patterns, count, &sample, study->random, error);
}

static size_t mean_length(const RowTable *table)
{
    return 1 + table->step_count / MAX(table->whole_count, 1);
}

/* More rows for more data, but no more steps than the miners can hold. */
static size_t choose_sample_size(const RowTable *table)
{
    size_t size = CLAMP(table->whole_count / 8, SMALLEST_SAMPLE, 2048);
    return CLAMP(MOST_SAMPLED_STEPS / mean_length(table), 12, size);
}

/* A stage mines the sampled steps and matches all of them, which is about four times as quick. */
unsigned boost_stage_count(const RowTable *table)
{
    size_t sampled = MIN(choose_sample_size(table) * mean_length(table), table->step_count);
    return CLAMP(STEP_BUDGET / (sampled + table->step_count / 4 + 1), 3, MOST_STAGES);
}

bool boost_patterns(const Study *study, unsigned stages, GArray *voters, whyseq_error **error)
{
    const RowTable *table = study->pool->table;
    g_autofree float *odds = g_new(float, table->count);
    g_autofree float *errors = g_new(float, table->count);
    for (size_t row = 0; row < table->count; row++)
        odds[row] = 1;
    Booster booster = {.study = study,
                       .table = table,
                       .voters = voters,
                       .odds = odds,
                       .errors = errors,
                       .sample_size = choose_sample_size(table)};
    update_errors(&booster);
    add_voter(&booster, &(Conjunction){});
    for (unsigned stage = 0; stage < stages && !(stage && job_should_stop(study->job)); stage++) {
        if (!mine_stage(&booster, stage ? PHRASE_FINDS : MAX_FINDS - CONDITION_FINDS, error))
            return false;
        for (unsigned round = 0; round < ROUNDS_PER_STAGE; round++)
            boost_round(&booster);
        if (booster.error.of[false] + booster.error.of[true] < NEGLIGIBLE_ERROR)
            break;
    }
    return true;
}
