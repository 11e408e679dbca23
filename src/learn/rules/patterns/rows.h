/* The training runs as the pattern search sees them: weighted rows, and samples of those. */
#pragma once

#include "base/random.h"
#include "learn/rules/patterns/pattern.h"
#include "learn/rules/patterns/tally.h"
#include "runs/dataset.h"

/* The copies of one run that have one outcome. */
typedef struct {
    Run run;
    bool bad;
    /* Only the start of a marked run: bad up to its mark, and not yet bad up to the step before. */
    bool cut;
    uint32_t copies;
    uint32_t all_copies; /* With either outcome. */
    uint32_t source;     /* The position of a copy in the data set. */
} Row;

typedef struct {
    Row *rows;
    size_t count, whole_count; /* The cut rows come last. */
    uint32_t *row_of_run;
    size_t event_count;
    size_t step_count;
    /* What it takes, in nats, to name an event and to name one that follows another. */
    float event_cost, follower_cost;
} RowTable;

/* `runs` must be in canonical order, and outlive the result. */
RowTable *row_table_new(const Dataset *runs);
void row_table_free(RowTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowTable, row_table_free)

/* Description lengths in nats, which the search pays so that simple patterns win. */
float pattern_cost(const RowTable *table, const Pattern *pattern);
float level_cost(uint32_t level);

/* What a nat of description costs, in units of split_gain. */
constexpr float COST_WEIGHT = 0.3F;

typedef struct {
    uint32_t row;
    bool bad;
    float weight;
} Pick;

typedef struct {
    Pick *picks;
    size_t count;
    Tally total;
} Sample;

/* About `size` rows, drawn in proportion to their weights and reweighted to keep the sums. */
Sample sample_rows(const RowTable *table, const float *weights, size_t size, Random *random);
void sample_clear(Sample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)
