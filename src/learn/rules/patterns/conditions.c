/* Runs all of a proposal's counters side by side in vector lanes. A condition holds at some step of
 * a site exactly if it holds for the highest or the lowest value there, so only those are kept. */
#include <math.h>

#include "base/vector.h"
#include "learn/rules/patterns/index.h"
#include "learn/rules/patterns/mining.h"

/* Weights are scaled to 16 bits, which leaves room for each of a sample's to be rounded up. */
constexpr int FULL_WEIGHT = 60000;
constexpr int FINDS_PER_SITE = 2;

/* A sanitizer would check these fixed-size loops a lane at a time, a hundred times more slowly. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))

typedef struct {
    const Proposal *proposal;
    PhraseIndex *index;
    int16_t (*changes)[LANES]; /* For each node. */
    uint32_t *site_bits;       /* For each node, the sites whose phrase occurs. */
    int16_t highest[SITES][LANES], lowest[SITES][LANES];
    /* The weight of the rows in which each condition holds: [site][bad][below][rung][lane]. */
    uint16_t sums[SITES][2][2][RUNGS][LANES];
} Bank;

static void bank_free(Bank *bank)
{
    phrase_index_free(bank->index);
    g_free(bank->changes);
    g_free(bank->site_bits);
    g_free(bank);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bank, bank_free)

/* The index lists the sites, and then each trigger of all the lanes. */
static void tabulate(Bank *bank)
{
    static const int16_t changes[TRIGGER_COUNT] = {1, -1, -MAX_COUNTER - 1};
    const PhraseIndex *index = bank->index;
    bank->changes = g_malloc0_n(index->node_count, sizeof *bank->changes);
    bank->site_bits = g_new0(uint32_t, index->node_count);
    for (uint32_t node = 0; node < index->node_count; node++)
        for (uint32_t place = index->starts[node]; place < index->starts[node + 1]; place++) {
            uint32_t item = index->items[place];
            if (item < SITES)
                bank->site_bits[node] |= 1U << item;
            else
                bank->changes[node][(item - SITES) % LANES] += changes[(item - SITES) / LANES];
        }
}

static Bank *bank_new(const Proposal *proposal, size_t event_count, whyseq_error **error)
{
    static const Phrase never = {3, {BOUNDARY, BOUNDARY, BOUNDARY}};
    Phrase phrases[SITES + TRIGGER_COUNT * LANES], *phrase = phrases;
    for (unsigned site = 0; site < SITES; site++)
        *phrase++ = proposal->sites[site].phrase;
    for (Trigger trigger = 0; trigger < TRIGGER_COUNT; trigger++)
        for (const Counter *counter = proposal->counters; counter < proposal->counters + LANES;
             counter++)
            *phrase++ = counter_has(counter, trigger) ? counter->triggers[trigger] : never;
    g_autoptr(Bank) bank = g_new0(Bank, 1);
    bank->proposal = proposal;
    bank->index = phrase_index_new(phrases, G_N_ELEMENTS(phrases), event_count, error);
    if (!bank->index)
        return nullptr;
    tabulate(bank);
    return g_steal_pointer(&bank);
}

UNCHECKED ALWAYS_INLINE void visit_site(Bank *restrict bank, unsigned site,
                                        const int16_t *restrict values, uint32_t *visited)
{
    const Pattern *pattern = &bank->proposal->sites[site];
    if (pattern->condition_count &&
        (values[site] >= pattern->conditions[0].level) == pattern->conditions[0].below)
        return;
    if (!(*visited & 1U << site)) {
        *visited |= 1U << site;
        memcpy(bank->highest[site], values, sizeof bank->highest[site]);
        memcpy(bank->lowest[site], values, sizeof bank->lowest[site]);
        return;
    }
    for (unsigned lane = 0; lane < LANES; lane++) {
        bank->highest[site][lane] = MAX(bank->highest[site][lane], values[lane]);
        bank->lowest[site][lane] = MIN(bank->lowest[site][lane], values[lane]);
    }
}

UNCHECKED ALWAYS_INLINE void add_site(Bank *restrict bank, unsigned site, bool bad, uint16_t weight)
{
    for (unsigned rung = 0; rung < RUNGS; rung++) {
        const int16_t *restrict levels = bank->proposal->levels[rung];
        uint16_t *restrict reached = bank->sums[site][bad][false][rung];
        uint16_t *restrict missed = bank->sums[site][bad][true][rung];
#pragma omp simd
        for (unsigned lane = 0; lane < LANES; lane++) {
            reached[lane] += (uint16_t)(bank->highest[site][lane] >= levels[lane] ? weight : 0);
            missed[lane] += (uint16_t)(bank->lowest[site][lane] < levels[lane] ? weight : 0);
        }
    }
}

UNCHECKED VECTORISED static void add_row(Bank *restrict bank, const Row *row, uint16_t weight)
{
    alignas(64) int16_t values[LANES] = {};
    uint32_t node = bank->index->start, visited = 0;
    for (uint32_t step = 0; step < row->run.length + !row->cut; step++) {
        Event event = step < row->run.length ? row->run.events[step] : BOUNDARY;
        node = phrase_index_step(bank->index, node, event);
        for (uint32_t sites = bank->site_bits[node]; sites; sites &= sites - 1)
            visit_site(bank, __builtin_ctz(sites), values, &visited);
        const int16_t *restrict changes = bank->changes[node];
        for (unsigned lane = 0; lane < LANES; lane++) {
            int16_t value = values[lane] + changes[lane];
            value = MAX(value, (int16_t)0);
            values[lane] = MIN(value, (int16_t)MAX_COUNTER);
        }
    }
    for (; visited; visited &= visited - 1)
        add_site(bank, __builtin_ctz(visited), row->bad, weight);
}

/* Each lane's best gain at a site, and the choice (below * RUNGS + rung) that gives it. */
VECTORISED static void rate_lanes(const Bank *bank, unsigned site, float unit, Tally total,
                                  float *restrict gains, int *restrict choices)
{
    for (int choice = 0; choice < 2 * RUNGS; choice++) {
        const uint16_t *good = bank->sums[site][false][choice / RUNGS][choice % RUNGS];
        const uint16_t *bad = bank->sums[site][true][choice / RUNGS][choice % RUNGS];
#pragma omp simd
        for (unsigned lane = 0; lane < LANES; lane++) {
            float gain = split_gain(good[lane] * unit, bad[lane] * unit, total);
            choices[lane] = gain > gains[lane] ? choice : choices[lane];
            gains[lane] = MAX(gain, gains[lane]);
        }
    }
}

static void offer_site(const Bank *bank, unsigned site, const float *gains, const int *choices,
                       const RowTable *table, Shortlist *list)
{
    Find finds[FINDS_PER_SITE], find = {bank->proposal->sites[site]};
    Shortlist best = {finds, 0, FINDS_PER_SITE};
    Condition *added = &find.pattern.conditions[find.pattern.condition_count++];
    for (unsigned lane = 0; lane < LANES; lane++) {
        if (gains[lane] <= MAX(shortlist_floor(&best), 0))
            continue;
        *added =
            (Condition){bank->proposal->counters[lane],
                        bank->proposal->levels[choices[lane] % RUNGS][lane], choices[lane] / RUNGS};
        find.gain = gains[lane];
        find.score = find.gain - COST_WEIGHT * pattern_cost(table, &find.pattern);
        shortlist_offer(&best, &find);
    }
    for (size_t index = 0; index < best.count; index++)
        shortlist_offer(list, &finds[index]);
}

bool mine_conditions(const RowTable *table, const Sample *sample, const Proposal *proposal,
                     Shortlist *list, whyseq_error **error)
{
    g_autoptr(Bank) bank = bank_new(proposal, table->event_count, error);
    if (!bank)
        return false;
    float unit = MAX(sample->total.of[false], sample->total.of[true]) / FULL_WEIGHT;
    Tally total = {};
    for (const Pick *pick = sample->picks; pick < sample->picks + sample->count; pick++) {
        uint16_t weight = lroundf(pick->weight / unit);
        total.of[pick->bad] += weight * unit;
        add_row(bank, &table->rows[pick->row], weight);
    }
    for (unsigned site = 0; site < SITES; site++) {
        float gains[LANES] = {};
        int choices[LANES] = {};
        rate_lanes(bank, site, unit, total, gains, choices);
        offer_site(bank, site, gains, choices, table, list);
    }
    return true;
}
