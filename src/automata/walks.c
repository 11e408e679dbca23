#include "automata/walks.h"

#include "runs/eight_events.h"

#define EACH_LANE(lane, count)                                                                     \
    _Pragma("GCC unroll 8") for (size_t lane = 0; (lane) < (count); (lane)++)

/* A step is one load, because edges point straight at rows. */
typedef struct Row {
    uint64_t weight;
    uint32_t state;
    bool passes;
    const struct Row *next[]; /* The row itself, for a walk that stands still; then by event. */
} Row;

struct WalkTable {
    const Row *start;
    bool has_weights;
    void *rows;
};

WalkTable *walk_table_new(const Dfa *dfa, const uint64_t *weights, whyseq_error **error)
{
    size_t row_size = sizeof(Row) + (dfa->event_count + 1) * sizeof(Row *);
    char *rows = allocate_large(dfa->state_count, row_size, "an automaton", error);
    if (!rows)
        return nullptr;
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        Row *row = (Row *)(rows + state * row_size);
        *row = (Row){weights ? weights[state] : 0, state, dfa->verdicts[state] == WHYSEQ_PASS};
        for (uint32_t event = 0; event < dfa->event_count; event++)
            row->next[event + 1] = (Row *)(rows + dfa_step(dfa, state, event) * row_size);
        row->next[0] = row;
    }
    WalkTable *table = g_new(WalkTable, 1);
    *table = (WalkTable){(Row *)(rows + dfa->start * row_size), weights != nullptr, rows};
    return table;
}

void walk_table_free(WalkTable *table)
{
    if (table)
        g_free(table->rows);
    g_free(table);
}

ALWAYS_INLINE const Row *step(const Row *row, size_t event)
{
    return row->next[event + 1];
}

/* `count` and `has_weights` are constants. */
ALWAYS_INLINE void walk_lanes(const WalkTable *table, const Run *runs, size_t count,
                              bool has_weights, Arrival *arrivals)
{
    static const Event any_event = 0;
    const Event *events[WALKED_AT_ONCE];
    const Row *rows[WALKED_AT_ONCE];
    uint64_t sums[WALKED_AT_ONCE];
    uint32_t shortest = UINT32_MAX, longest = 0;
    EACH_LANE (lane, count) {
        events[lane] = runs[lane].length ? runs[lane].events : &any_event;
        rows[lane] = table->start;
        sums[lane] = 0;
        shortest = MIN(shortest, runs[lane].length);
        longest = MAX(longest, runs[lane].length);
    }
    for (size_t index = 0; index < shortest; index++) {
        EACH_LANE (lane, count) {
            rows[lane] = step(rows[lane], events[lane][index]);
            sums[lane] += has_weights ? rows[lane]->weight : 0;
        }
    }
    for (uint32_t index = shortest; index < longest; index++) {
        EACH_LANE (lane, count) {
            size_t moves = -(size_t)(index < runs[lane].length);
            rows[lane] = rows[lane]->next[(events[lane][index & moves] + 1) & moves];
            sums[lane] += has_weights ? rows[lane]->weight : 0;
        }
    }
    EACH_LANE (lane, count)
        arrivals[lane] = (Arrival){rows[lane]->state, sums[lane]};
}

void walk_together(const WalkTable *table, const Run *runs, size_t count,
                   Arrival arrivals[WALKED_AT_ONCE])
{
    Run padded[WALKED_AT_ONCE];
    if (count < WALKED_AT_ONCE) {
        for (size_t lane = 0; lane < WALKED_AT_ONCE; lane++)
            padded[lane] = runs[MIN(lane, count - 1)];
        runs = padded;
    }
    if (!table->has_weights) {
        walk_lanes(table, runs, WALKED_AT_ONCE, false, arrivals);
        return;
    }
    /* With a sum for each walk, only half as many fit in the registers. */
    for (size_t first = 0; first < WALKED_AT_ONCE; first += WALKED_AT_ONCE / 2)
        walk_lanes(table, runs + first, WALKED_AT_ONCE / 2, true, arrivals + first);
}

/* `count` is a constant, and the events from there on in `omitted` are NO_EVENT. */
ALWAYS_INLINE unsigned walk_lanes_without(const WalkTable *table, const Run *run, uint32_t earlier,
                                          const Event *omitted, size_t count)
{
    EightEvents shunned = load_eight_events(omitted);
    const Row *rows[WALKED_AT_ONCE], *without_all = table->start;
    EACH_LANE (lane, count)
        rows[lane] = table->start;
    for (uint32_t index = 0; index < earlier; index++) {
        Event event = run->events[index];
        EightEvents taken = (EightEvents)(shunned != event) & (Event)(event + 1);
        EACH_LANE (lane, count)
            rows[lane] = rows[lane]->next[taken[lane]];
        without_all = without_all->next[(event + 1) & -(unsigned)!is_among(event, shunned)];
    }
    for (uint32_t index = earlier; index < run->length; index++) {
        EACH_LANE (lane, count)
            rows[lane] = step(rows[lane], run->events[index]);
        without_all = step(without_all, run->events[index]);
    }
    unsigned passing = (unsigned)without_all->passes << WALKED_AT_ONCE;
    EACH_LANE (lane, count)
        passing |= (unsigned)rows[lane]->passes << lane;
    return passing;
}

unsigned walk_without(const WalkTable *table, const Run *run, uint32_t earlier,
                      const Event omitted[WALKED_AT_ONCE])
{
    return omitted[WALKED_AT_ONCE / 2] == NO_EVENT
               ? walk_lanes_without(table, run, earlier, omitted, WALKED_AT_ONCE / 2)
               : walk_lanes_without(table, run, earlier, omitted, WALKED_AT_ONCE);
}
