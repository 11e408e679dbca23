/* The patterns mined so far, and which rows each one's clauses hold for. */
#pragma once

#include "automata/state_set.h"
#include "learn/rules/patterns/rows.h"

constexpr int POOL_COLUMNS = 8192;
#define POOL_WORDS (POOL_COLUMNS / 32)

/* The first column holds for every row. */
constexpr int ALWAYS_COLUMN = 0;

/* The rows in which a pattern matches at least `level` steps. No two columns are equal. */
typedef struct {
    uint32_t pattern, level;
} Column;

typedef struct {
    const RowTable *table;
    StateSet patterns;
    StateSet signatures; /* A hash of each column's bits. */
    Column columns[POOL_COLUMNS];
    float costs[POOL_COLUMNS];
    uint32_t column_count;
    uint32_t (*bits)[POOL_WORDS]; /* For each row. */
} Pool;

/* A rule whose clauses are columns of a pool, or their complements. */
typedef struct {
    uint32_t count;
    struct {
        uint16_t column;
        bool below;
    } terms[MAX_CLAUSES];
} Conjunction;

Pool *pool_new(const RowTable *table, whyseq_error **error);
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

/* Adds a few columns for each pattern while there is room, at levels that suit the sample. */
bool pool_add(Pool *pool, const Pattern *patterns, size_t count, const Sample *sample,
              Random *random, whyseq_error **error);

static inline const Pattern *pool_pattern(const Pool *pool, uint32_t column)
{
    return state_set_at(&pool->patterns, pool->columns[column].pattern);
}

/* The rule over the pool's own `patterns`. */
PatternRule pool_rule(const Pool *pool, const Conjunction *conjunction);

static inline const Pattern *pool_patterns(const Pool *pool)
{
    return (const Pattern *)pool->patterns.states;
}

static inline bool pool_covers(const Pool *pool, const Conjunction *rule, size_t row)
{
    bool covers = true;
    for (unsigned index = 0; index < rule->count; index++) {
        unsigned column = rule->terms[index].column;
        covers &= (pool->bits[row][column / 32] >> column % 32 & 1) != rule->terms[index].below;
    }
    return covers;
}

/* Adds to sums[bad][column] the weight of each picked row that the column holds for. */
void pool_sum(const Pool *pool, const Pick *picks, size_t count, float sums[2][POOL_COLUMNS]);
