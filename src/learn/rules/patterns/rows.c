#include "learn/rules/patterns/rows.h"

#include <math.h>

/* Merges the identical runs from `start` on into a row for each outcome, and returns their end. */
static size_t add_copies(RowTable *table, const Dataset *runs, size_t start)
{
    size_t end = dataset_group_end(runs, start);
    Row *rows[2] = {nullptr, nullptr};
    for (size_t index = start; index < end; index++) {
        const Run *run = &runs->runs[index];
        bool bad = verdict_is_bad(run->verdict);
        if (!rows[bad]) {
            rows[bad] = &table->rows[table->count++];
            *rows[bad] = (Row){.run = *run, .bad = bad, .all_copies = end - start, .source = index};
        }
        rows[bad]->copies++;
        rows[bad]->run.mark = MAX(rows[bad]->run.mark, run->mark);
        table->row_of_run[index] = rows[bad] - table->rows;
    }
    return end;
}

static void add_cut_rows(RowTable *table)
{
    for (size_t index = 0; index < table->whole_count; index++) {
        const Row *whole = &table->rows[index];
        for (int bad = 0; whole->run.mark && bad < 2; bad++) {
            Row *cut = &table->rows[table->count++];
            *cut = *whole;
            cut->cut = true;
            cut->bad = bad;
            cut->run.length = whole->run.mark - !bad;
        }
    }
}

/* In a program's traces few events can follow a given one, so long phrases are cheap. */
static void measure_steps(RowTable *table)
{
    enum {
        PAIR_SLOTS = 1 << 20
    };
    g_autofree bool *seen = g_new0(bool, PAIR_SLOTS);
    size_t pair_count = 0;
    for (size_t index = 0; index < table->whole_count; index++) {
        const Run *run = &table->rows[index].run;
        table->step_count += run->length + 1;
        for (size_t step = 1; step < run->length; step++) {
            size_t pair = run->events[step - 1] * table->event_count + run->events[step];
            pair_count += !seen[pair % PAIR_SLOTS];
            seen[pair % PAIR_SLOTS] = true;
        }
    }
    table->event_cost = logf(table->event_count + 1);
    table->follower_cost = logf(MAX((float)pair_count / (table->event_count + 1), 2));
}

RowTable *row_table_new(const Dataset *runs)
{
    size_t capacity = runs->count;
    for (size_t index = 0; index < runs->count; index++)
        capacity += runs->runs[index].mark ? 2 : 0;
    RowTable *table = g_new0(RowTable, 1);
    table->rows = g_new(Row, capacity);
    table->row_of_run = g_new(uint32_t, runs->count);
    table->event_count = alphabet_size(runs->alphabet);
    for (size_t start = 0; start < runs->count;)
        start = add_copies(table, runs, start);
    table->whole_count = table->count;
    add_cut_rows(table);
    measure_steps(table);
    return table;
}

void row_table_free(RowTable *table)
{
    g_free(table->rows);
    g_free(table->row_of_run);
    g_free(table);
}

static float phrase_cost(const RowTable *table, const Phrase *phrase)
{
    if (phrase->length == 0)
        return table->event_cost;
    return table->event_cost + (phrase->length - 1) * table->follower_cost;
}

static float counter_cost(const RowTable *table, const Counter *counter)
{
    float cost = 1;
    for (Trigger trigger = 0; trigger < TRIGGER_COUNT; trigger++)
        if (counter_has(counter, trigger))
            cost += phrase_cost(table, &counter->triggers[trigger]);
    return cost;
}

float pattern_cost(const RowTable *table, const Pattern *pattern)
{
    float cost = phrase_cost(table, &pattern->phrase) + 0.1F * pattern->broken;
    for (unsigned index = 0; index < pattern->condition_count; index++) {
        const Condition *condition = &pattern->conditions[index];
        cost += counter_cost(table, &condition->counter) + level_cost(condition->level);
    }
    return cost;
}

float level_cost(uint32_t level)
{
    return level > 1 ? 1 + 0.3F * logf(level) : 0;
}

Sample sample_rows(const RowTable *table, const float *weights, size_t size, Random *random)
{
    double sum = 0;
    size_t active = 0;
    for (size_t row = 0; row < table->count; row++) {
        sum += weights[row];
        active += weights[row] > 0;
    }
    /* Rows heavier than this are all taken, and each lighter one that is taken counts as much. */
    double unit = active > size ? sum / size : 0;
    double progress = random_real(random) * unit;
    Sample sample = {.picks = g_new(Pick, MIN(active, size + 1))};
    for (size_t row = 0; row < table->count && sample.count <= size; row++) {
        if (weights[row] <= 0)
            continue;
        if (weights[row] < unit) {
            progress += weights[row];
            if (progress < unit)
                continue;
            progress -= unit;
        }
        Pick pick = {row, table->rows[row].bad, MAX(weights[row], unit)};
        sample.picks[sample.count++] = pick;
        sample.total.of[pick.bad] += pick.weight;
    }
    return sample;
}

void sample_clear(Sample *sample)
{
    g_clear_pointer(&sample->picks, g_free);
}
