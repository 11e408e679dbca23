/* Branch and bound over all phrases: the places where one occurs are sorted by the event that comes
 * next, which gives the places of each longer one. */
#include "learn/rules/patterns/mining.h"

constexpr int COUNT_BINS = 48;

typedef struct {
    uint32_t position; /* In `text`, of the phrase's first event. */
    uint32_t pick;
} Place;

/* A phrase one event longer, and its range of places. */
typedef struct {
    Event event;
    uint32_t start, end;
} Branch;

typedef struct {
    const RowTable *table;
    const Sample *sample;
    Shortlist *list;
    Event *text;       /* The sampled runs, each between boundaries of its own. */
    Place *places[2];  /* Phrases of even and odd length take turns. */
    uint32_t *cursors; /* One an event; zero between uses. */
} Miner;

/* Exact up to 7, then four bins to each doubling. */
static unsigned count_bin(uint32_t count)
{
    unsigned shift = count < 8 ? 0 : g_bit_storage(count) - 3;
    return MIN(4 * shift + (count >> shift), COUNT_BINS - 1);
}

/* Moves `*place` past the places in one run, and says how many there were. */
static uint32_t skip_pick(const Place **place, const Place *end, uint32_t pick)
{
    const Place *start = *place;
    while (*place < end && (*place)->pick == pick)
        ++*place;
    return *place - start;
}

typedef struct {
    const Place *start, *end;
} Range;

/* Offers the pattern that matches at `places` but not at `except`, at its best level. Returns the
 * most that it or any longer phrase could score. */
static float offer(const Miner *miner, const Pattern *pattern, Range places, Range except)
{
    Tally bins[COUNT_BINS] = {}, inside = {}, total = miner->sample->total;
    unsigned last_bin = 0;
    bool needs_end = pattern->phrase.events[pattern->phrase.length - 1] == BOUNDARY;
    while (places.start < places.end) {
        uint32_t pick = places.start->pick;
        unsigned bin = count_bin(skip_pick(&places.start, places.end, pick) -
                                 skip_pick(&except.start, except.end, pick));
        const Pick *picked = &miner->sample->picks[pick];
        if (needs_end && miner->table->rows[picked->row].cut)
            continue;
        bins[bin].of[picked->bad] += picked->weight;
        last_bin = MAX(last_bin, bin);
    }
    float gain = 0;
    for (unsigned bin = last_bin; bin > 0; bin--) {
        inside.of[false] += bins[bin].of[false];
        inside.of[true] += bins[bin].of[true];
        gain = MAX(gain, split_gain(inside.of[false], inside.of[true], total));
    }
    float penalty = COST_WEIGHT * pattern_cost(miner->table, pattern);
    if (gain > 0 && gain - penalty > shortlist_floor(miner->list))
        shortlist_offer(miner->list, &(Find){*pattern, gain - penalty, gain});
    return MAX(split_gain(inside.of[false], 0, total), split_gain(0, inside.of[true], total)) -
           penalty;
}

/* Sorts the places of a phrase of `length` events into the other buffer, by the next event. */
static GArray *branch_out(const Miner *miner, unsigned length, uint32_t start, uint32_t end)
{
    const Place *from = miner->places[length % 2];
    const Event *next = miner->text + length;
    GArray *branches = g_array_new(FALSE, FALSE, sizeof(Branch));
    for (uint32_t index = start; index < end; index++)
        if (miner->cursors[next[from[index].position]]++ == 0)
            g_array_append_vals(branches, &(Branch){next[from[index].position]}, 1);
    uint32_t used = start;
    for (guint index = 0; index < branches->len; index++) {
        Branch *branch = &g_array_index(branches, Branch, index);
        branch->start = used;
        branch->end = used += miner->cursors[branch->event];
        miner->cursors[branch->event] = branch->start;
    }
    for (uint32_t index = start; index < end; index++)
        miner->places[!(length % 2)][miner->cursors[next[from[index].position]]++] = from[index];
    for (guint index = 0; index < branches->len; index++)
        miner->cursors[g_array_index(branches, Branch, index).event] = 0;
    return branches;
}

static void extend(const Miner *miner, const Phrase *phrase, uint32_t start, uint32_t end)
{
    unsigned length = phrase->length;
    g_autoptr(GArray) branches = branch_out(miner, length, start, end);
    Range all = {miner->places[length % 2] + start, miner->places[length % 2] + end};
    const Place *sorted = miner->places[!(length % 2)];
    Pattern longer = {.phrase = *phrase};
    longer.phrase.length++;
    /* Going deeper overwrites `all`, so each branch is offered first. */
    g_autofree float *bounds = g_new(float, branches->len);
    for (guint index = 0; index < branches->len; index++) {
        const Branch *branch = &g_array_index(branches, Branch, index);
        Range own = {sorted + branch->start, sorted + branch->end};
        longer.phrase.events[length] = branch->event;
        longer.broken = length > 0 && branches->len > 2 && 3 * (own.end - own.start) > end - start;
        if (longer.broken)
            offer(miner, &longer, all, own);
        longer.broken = false;
        bounds[index] = offer(miner, &longer, own, (Range){});
    }
    for (guint index = 0; index < branches->len && length + 1 < MAX_PHRASE; index++) {
        const Branch *branch = &g_array_index(branches, Branch, index);
        longer.phrase.events[length] = branch->event;
        bool ends = length > 0 && branch->event == BOUNDARY;
        if (!ends && bounds[index] > shortlist_floor(miner->list))
            extend(miner, &longer.phrase, branch->start, branch->end);
    }
}

/* Every position but a closing boundary starts a phrase. Returns how many do. */
static uint32_t lay_out(const Miner *miner)
{
    uint32_t position = 0, count = 0;
    for (uint32_t pick = 0; pick < miner->sample->count; pick++) {
        const Run *run = &miner->table->rows[miner->sample->picks[pick].row].run;
        for (uint32_t step = 0; step <= run->length; step++) {
            miner->text[position] = step ? run->events[step - 1] : BOUNDARY;
            miner->places[0][count++] = (Place){position++, pick};
        }
        miner->text[position++] = BOUNDARY;
    }
    return count;
}

bool mine_phrases(const RowTable *table, const Sample *sample, Shortlist *list,
                  whyseq_error **error)
{
    size_t size = 1;
    for (size_t pick = 0; pick < sample->count; pick++)
        size += table->rows[sample->picks[pick].row].run.length + 2;
    g_autofree Event *text = allocate_large(size, sizeof *text, "mining phrases", error);
    g_autofree Place *places = allocate_large(2 * size, sizeof *places, "mining phrases", error);
    if (!text || !places)
        return false;
    g_autofree uint32_t *cursors = g_new0(uint32_t, BOUNDARY + 1);
    Miner miner = {.table = table,
                   .sample = sample,
                   .list = list,
                   .text = text,
                   .places = {places, places + size},
                   .cursors = cursors};
    extend(&miner, &(Phrase){}, 0, lay_out(&miner));
    return true;
}
