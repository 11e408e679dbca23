#include "learn/regex/corpus.h"

#include "base/vector.h"

constexpr size_t USUAL_PLACES = (size_t)1 << 20;
/* Of all the streams together. */
constexpr size_t MOST_BITS = (size_t)1 << 31;

/* The streams that follow those of the events. */
enum {
    NOTHING,
    STEPS,
    STARTS,
    BAD,
    GOOD,
    EXTRA_STREAMS
};

typedef struct {
    const Run *run;
    uint32_t length, lane, start;
} Placement;

/* In places. A lane is made longer than usual if a typical run would not fit otherwise. */
static size_t lane_length(const Dataset *runs)
{
    size_t total = 0;
    for (size_t index = 0; index < runs->count; index++)
        total += runs->runs[index].length + 1;
    size_t wanted = MAX(USUAL_PLACES / LANES, 2 * total / MAX(runs->count, 1));
    return MIN(wanted, MOST_BITS / (alphabet_size(runs->alphabet) + EXTRA_STREAMS) / LANES);
}

/* Gives each run that fits a place in the emptiest lane. The runs are as good as shuffled, so those
 * that fit are a fair sample. */
static GArray *place_runs(const Dataset *runs, whyseq_verdict verdict, bool prefixes,
                          uint32_t used[LANES], size_t *left_out)
{
    size_t room = lane_length(runs);
    GArray *placements = g_array_new(false, false, sizeof(Placement));
    for (size_t index = 0; index < runs->count; index++) {
        const Run *run = &runs->runs[index];
        /* A blocked run does not show whether it would have failed. */
        if (run->verdict == WHYSEQ_BLOCKED && verdict != WHYSEQ_BLOCKED)
            continue;
        bool cut = run->mark && (prefixes || run->verdict != verdict);
        Placement placement = {run, cut ? run->mark : run->length};
        for (uint32_t lane = 1; lane < LANES; lane++)
            placement.lane = used[lane] < used[placement.lane] ? lane : placement.lane;
        placement.start = used[placement.lane];
        if (placement.start + placement.length >= room) {
            ++*left_out;
            continue;
        }
        used[placement.lane] += placement.length + 1;
        g_array_append_val(placements, placement);
    }
    return placements;
}

static Bits *stream_of(const Corpus *corpus, size_t number)
{
    return corpus->streams + number * corpus->block_count;
}

static void set_bit(Corpus *corpus, size_t stream, const Placement *placement, uint32_t steps)
{
    uint32_t place = placement->start + steps;
    stream_of(corpus, stream)[place / 64].lanes[placement->lane] |= (uint64_t)1 << (place % 64);
}

static void add_run(Corpus *corpus, const Placement *placement, bool is_bad, bool prefixes)
{
    const Run *run = placement->run;
    size_t extra = corpus->event_count;
    for (uint32_t step = 0; step < placement->length; step++) {
        set_bit(corpus, run->events[step], placement, step);
        set_bit(corpus, extra + STEPS, placement, step);
    }
    set_bit(corpus, extra + STARTS, placement, 0);
    set_bit(corpus, extra + (is_bad ? BAD : GOOD), placement, placement->length);
    if (is_bad && prefixes && run->mark)
        set_bit(corpus, extra + GOOD, placement, run->mark - 1);
    BadRun bad_run = {run, placement->lane, placement->start + placement->length};
    if (is_bad)
        g_array_append_val(corpus->bad_runs, bad_run);
}

Corpus *corpus_new(const Dataset *runs, whyseq_verdict verdict, bool prefixes, whyseq_error **error)
{
    uint32_t used[LANES] = {};
    g_autoptr(Corpus) corpus = g_new0(Corpus, 1);
    g_autoptr(GArray) placements = place_runs(runs, verdict, prefixes, used, &corpus->left_out);
    corpus->bad_runs = g_array_new(false, false, sizeof(BadRun));
    size_t extra = corpus->event_count = alphabet_size(runs->alphabet);
    for (int lane = 0; lane < LANES; lane++)
        corpus->block_count = MAX(corpus->block_count, used[lane] / 64 + 1);
    corpus->streams = allocate_large((extra + EXTRA_STREAMS) * corpus->block_count, sizeof(Bits),
                                     "the runs as bits", error);
    if (!corpus->streams)
        return nullptr;
    corpus->nothing = stream_of(corpus, extra + NOTHING);
    corpus->steps = stream_of(corpus, extra + STEPS);
    corpus->starts = stream_of(corpus, extra + STARTS);
    corpus->bad = stream_of(corpus, extra + BAD);
    corpus->good = stream_of(corpus, extra + GOOD);
    for (guint index = 0; index < placements->len; index++) {
        const Placement *placement = &g_array_index(placements, Placement, index);
        add_run(corpus, placement, placement->run->verdict == verdict, prefixes);
    }
    return g_steal_pointer(&corpus);
}

void corpus_free(Corpus *corpus)
{
    if (!corpus)
        return;
    g_array_unref(corpus->bad_runs);
    g_free(corpus->streams);
    g_free(corpus);
}

ALWAYS_INLINE void take_event(size_t count, const Bits *event, Bits *restrict places)
{
    uint64_t carries[LANES] = {};
    for (size_t block = 0; block < count; block++)
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            uint64_t taken = places[block].lanes[lane] & event[block].lanes[lane];
            places[block].lanes[lane] = taken << 1 | carries[lane];
            carries[lane] = taken >> 63;
        }
}

/* Adding a bit to a row of ones carries it to the end of the row, flipping every bit on the way. */
ALWAYS_INLINE void take_any_number(size_t count, const Bits *allowed,
                                   const Bits *const excluded[MAX_EXCLUDED], Bits *restrict places)
{
    uint64_t carries[LANES] = {};
    for (size_t block = 0; block < count; block++)
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            uint64_t row = allowed[block].lanes[lane] &
                           ~(excluded[0][block].lanes[lane] | excluded[1][block].lanes[lane] |
                             excluded[2][block].lanes[lane] | excluded[3][block].lanes[lane]);
            uint64_t entering = places[block].lanes[lane] & row;
            uint64_t sum = entering + row + carries[lane];
            carries[lane] = (entering | (row & ~sum)) >> 63;
            places[block].lanes[lane] |= sum ^ row;
        }
}

VECTORISED static void match(const Corpus *corpus, const Expression *expression, Bits *places)
{
    size_t count = corpus->block_count;
    const Bits *const none[] = {corpus->nothing, corpus->nothing, corpus->nothing, corpus->nothing};
    memcpy(places, corpus->starts, count * sizeof *places);
    for (unsigned index = 0; index < expression->length; index++) {
        const Item *item = &expression->items[index];
        const Bits *listed[MAX_EXCLUDED];
        for (int slot = 0; slot < MAX_EXCLUDED; slot++)
            listed[slot] = item->events[slot] == NO_EVENT ? corpus->nothing
                                                          : stream_of(corpus, item->events[slot]);
        if (item->kind == ITEM_EVENT)
            take_event(count, listed[0], places);
        else if (item->kind == ITEM_REPEAT)
            take_any_number(count, listed[0], none, places);
        else
            take_any_number(count, corpus->steps, listed, places);
    }
    take_any_number(count, corpus->steps, none, places);
}

void corpus_match(const Corpus *corpus, const Expression *expression, Bits *matched)
{
    match(corpus, expression, matched);
}

VECTORISED static MatchCounts count(const Corpus *corpus, const Bits *matched, const Bits *covered)
{
    MatchCounts counts = {};
    for (size_t block = 0; block < corpus->block_count; block++)
        for (int lane = 0; lane < LANES; lane++) {
            uint64_t fresh = matched[block].lanes[lane] & ~covered[block].lanes[lane];
            counts.bad += __builtin_popcountll(fresh & corpus->bad[block].lanes[lane]);
            counts.good += __builtin_popcountll(fresh & corpus->good[block].lanes[lane]);
        }
    return counts;
}

MatchCounts corpus_count(const Corpus *corpus, const Bits *matched, const Bits *covered)
{
    return count(corpus, matched, covered);
}
