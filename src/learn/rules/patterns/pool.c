#include "learn/rules/patterns/pool.h"

#include "base/vector.h"
#include "learn/rules/patterns/matcher.h"

/* Levels that are drawn at random for each pattern, besides 1 and the best. */
constexpr int RANDOM_LEVELS = 2;

void pool_free(Pool *pool)
{
    if (!pool)
        return;
    state_set_clear(&pool->patterns);
    state_set_clear(&pool->signatures);
    g_free(pool->bits);
    g_free(pool);
}

/* counts[pattern * rows + row], or null. */
static uint16_t *count_matches(const RowTable *table, const Pattern *patterns, size_t count,
                               whyseq_error **error)
{
    g_autoptr(Matcher) matcher = matcher_new(patterns, count, table->event_count, error);
    if (!matcher)
        return nullptr;
    g_autofree uint32_t *state = g_new(uint32_t, matcher->word_count);
    uint16_t *counts =
        allocate_large(count * table->count + 1, sizeof *counts, "mined patterns", error);
    for (size_t index = 0; counts && index < table->count; index++) {
        const Row *row = &table->rows[index];
        matcher_start(matcher, state);
        matcher_advance(matcher, state, row->run.events, row->run.length);
        if (!row->cut)
            matcher_finish(matcher, state);
        for (size_t pattern = 0; pattern < count; pattern++)
            counts[pattern * table->count + index] =
                MIN(state[matcher->first_count + pattern], UINT16_MAX);
    }
    return counts;
}

/* The level with the best gain, halfway between the counts on its two sides. */
static uint32_t best_level(const uint16_t *counts, const Sample *sample)
{
    uint32_t highest = 0, best = 1, above = 0;
    for (const Pick *pick = sample->picks; pick < sample->picks + sample->count; pick++)
        highest = MAX(highest, counts[pick->row]);
    g_autofree Tally *bins = g_new0(Tally, highest + 1);
    for (const Pick *pick = sample->picks; pick < sample->picks + sample->count; pick++)
        bins[counts[pick->row]].of[pick->bad] += pick->weight;
    Tally inside = {};
    float best_gain = 0;
    for (uint32_t count = highest + 1; count-- > 0;) {
        if (bins[count].of[false] + bins[count].of[true] == 0)
            continue;
        float gain = split_gain(inside.of[false], inside.of[true], sample->total);
        if (above && gain > best_gain) {
            best_gain = gain;
            best = (count + above + 1) / 2;
        }
        inside.of[false] += bins[count].of[false];
        inside.of[true] += bins[count].of[true];
        above = count;
    }
    return best;
}

VECTORISED static uint64_t column_signature(const uint16_t *counts, size_t rows, uint16_t level)
{
    uint64_t signature = 0;
    for (size_t start = 0; start < rows; start += 32) {
        uint32_t word = 0;
        for (uint32_t bit = 0; bit < MIN(rows - start, 32); bit++)
            word |= (uint32_t)(counts[start + bit] >= level) << bit;
        signature = mix_bits(signature + word + 1);
    }
    return signature;
}

/* Of two clauses that hold for the same rows, the column keeps the simpler. */
static bool add_column(Pool *pool, const Pattern *pattern, const uint16_t *counts, uint32_t level,
                       whyseq_error **error)
{
    size_t rows = pool->table->count;
    if (pool->column_count == POOL_COLUMNS || level == 0)
        return true;
    uint64_t signature = column_signature(counts, rows, level);
    uint32_t column = state_set_add(&pool->signatures, &signature, error);
    uint32_t number = state_set_add(&pool->patterns, pattern, error);
    if (column == NO_STATE || number == NO_STATE)
        return false;
    float cost = pattern_cost(pool->table, pattern) + level_cost(level);
    if (column == pool->column_count) {
        pool->column_count++;
        for (size_t row = 0; row < rows; row++)
            pool->bits[row][column / 32] |= (uint32_t)(counts[row] >= level) << column % 32;
    } else if (cost >= pool->costs[column]) {
        return true;
    }
    pool->columns[column] = (Column){number, level};
    pool->costs[column] = cost;
    return true;
}

Pool *pool_new(const RowTable *table, whyseq_error **error)
{
    static const Pattern end_of_run = {{1, {BOUNDARY}}};
    g_autoptr(Pool) pool = g_new0(Pool, 1);
    pool->table = table;
    pool->patterns.state_size = sizeof(Pattern);
    pool->signatures.state_size = sizeof(uint64_t);
    pool->bits = allocate_large(table->count + 1, sizeof *pool->bits, "mined patterns", error);
    g_autofree uint16_t *counts = g_new(uint16_t, table->count);
    for (size_t row = 0; row < table->count; row++)
        counts[row] = 1;
    if (!pool->bits || !add_column(pool, &end_of_run, counts, 1, error))
        return nullptr;
    pool->costs[ALWAYS_COLUMN] = 0; /* So that no other pattern takes its place. */
    return g_steal_pointer(&pool);
}

bool pool_add(Pool *pool, const Pattern *patterns, size_t count, const Sample *sample,
              Random *random, whyseq_error **error)
{
    g_autofree uint16_t *all_counts = count_matches(pool->table, patterns, count, error);
    bool added = all_counts != nullptr;
    for (size_t index = 0; added && index < count; index++) {
        const uint16_t *counts = all_counts + index * pool->table->count;
        added = add_column(pool, &patterns[index], counts, 1, error) &&
                add_column(pool, &patterns[index], counts, best_level(counts, sample), error);
        for (int draw = 0; added && draw < RANDOM_LEVELS; draw++) {
            uint32_t row = sample->picks[random_below(random, sample->count)].row;
            added = add_column(pool, &patterns[index], counts, counts[row], error);
        }
    }
    return added;
}

PatternRule pool_rule(const Pool *pool, const Conjunction *conjunction)
{
    PatternRule rule = {.clause_count = conjunction->count};
    for (unsigned index = 0; index < conjunction->count; index++) {
        Column column = pool->columns[conjunction->terms[index].column];
        rule.clauses[index] =
            (Clause){column.pattern, column.level, conjunction->terms[index].below};
    }
    return rule;
}

/* One outcome at a time, so that its sums stay in the first-level cache. */
VECTORISED static void sum_words(const Pool *pool, const Pick *picks, size_t count, bool bad,
                                 float *restrict sums)
{
    uint32_t masks[32];
    for (unsigned bit = 0; bit < 32; bit++)
        masks[bit] = 1U << bit;
    for (const Pick *pick = picks; pick < picks + count; pick++) {
        if (pick->bad != bad)
            continue;
        float weight = pick->weight;
        for (uint32_t word = 0; word * 32 < pool->column_count; word++) {
            uint32_t bits = pool->bits[pick->row][word];
            float *restrict word_sums = sums + word * 32;
#pragma omp simd
            for (unsigned bit = 0; bit < 32; bit++)
                word_sums[bit] += bits & masks[bit] ? weight : 0;
        }
    }
}

void pool_sum(const Pool *pool, const Pick *picks, size_t count, float sums[2][POOL_COLUMNS])
{
    sum_words(pool, picks, count, false, sums[false]);
    sum_words(pool, picks, count, true, sums[true]);
}
