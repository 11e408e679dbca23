#include "learn/edsm/dense_merger.h"

#include <math.h>

#include "learn/edsm/future.h"

enum {
    EVENTS = 2,
    MOST_HEIGHT = 17,
    MOST_STATES = 254,
    MOST_BITS_A_NODE = 32,
    /* Work is counted as if in pairs of nodes. These give about the same time for it. */
    WORDS_A_WORK = 40,
    WORDS_A_TRIAL = 24,
    UNROLLING_COST = 6,
    MOST_SHARED = 31 /* More verdicts of one kind in common promise no more. */
};

/* Two different states often reach the same state on the same events, so agreement that no merge
 * has yet put to the test counts for less. */
constexpr float FORESEEN_SHARE = 0.7F;
/* The head start of a merge that the familiar automaton makes too. */
constexpr float FAMILIAR_BITS = 5.0F;

/* It leads to a state, to a blue node, or with neither target nor weight nowhere. */
typedef struct {
    uint32_t future; /* The blue node's place in the store. */
    uint32_t weight; /* How many verdicts that holds. */
    uint8_t height;
    uint8_t target;
} Edge;

typedef struct {
    Edge edges[EVENTS];
    uint32_t familiar; /* Where its first run leads in the familiar automaton. */
    uint8_t known[2];  /* OWN_BIT if it is known to pass, and if to fail. */
} State;

/* All that a series of decisions has led to. */
typedef struct {
    Hypothesis hypothesis;
    bool refused;
    size_t stored; /* The words of the store that it and the earlier stages use. */
    State states[ROOT + MOST_STATES];
} Stage;

struct DenseMerger {
    const Evidence *evidence;
    const Dfa *familiar;
    uint32_t most_states;
    float shared_bits[2]; /* What a shared verdict gains, if it passes and if it fails. */
    /* What a merge promises: by whether it agrees, and the passing and failing verdicts shared. */
    float odds[2][MOST_SHARED + 1][MOST_SHARED + 1];
    Stage *stages;         /* By depth. */
    GArray *store;         /* FutureWord. A stage never changes what an earlier one stored. */
    FutureWords *unrolled; /* The future of every state. */
    Comparand blue;
    FutureWord *scratch; /* A future of each height. */
};

static unsigned height_of(const PrefixTree *tree, uint32_t node, unsigned most)
{
    unsigned height = 0;
    for (unsigned event = 0; most > 0 && event < EVENTS; event++) {
        uint32_t child = prefix_tree_row(tree, node)[event];
        unsigned through = child == NO_NODE ? 0 : 1 + height_of(tree, child, most - 1);
        height = MAX(height, through);
    }
    return height;
}

bool dense_merger_suits(const PrefixTree *tree)
{
    if (tree->event_count != EVENTS || tree->has_stops)
        return false;
    unsigned height = height_of(tree, ROOT, MOST_HEIGHT + 1);
    return height <= MOST_HEIGHT &&
           (size_t)2 << height <= (size_t)MOST_BITS_A_NODE * (tree->node_count - tree->first_plain);
}

static void note_verdicts(const PrefixTree *tree, uint32_t node, size_t bit, FutureWord *future)
{
    int votes = tree->votes[node].of[VOTE_BAD];
    future[bit / 64][votes > 0] |= (uint64_t)(votes != 0) << bit % 64;
    for (unsigned event = 0; event < EVENTS; event++)
        if (prefix_tree_row(tree, node)[event] != NO_NODE)
            note_verdicts(tree, prefix_tree_row(tree, node)[event], 2 * bit + event, future);
}

static FutureWord *stored_at(const DenseMerger *merger, size_t place)
{
    return (FutureWord *)merger->store->data + place;
}

ALWAYS_INLINE FutureWord *scratch_for(const DenseMerger *merger, unsigned height)
{
    return merger->scratch + height + future_words(height);
}

ALWAYS_INLINE void tally_shared(const DenseMerger *merger, const unsigned shared[2], Tally *tally)
{
    tally->bits +=
        (float)shared[0] * merger->shared_bits[0] + (float)shared[1] * merger->shared_bits[1];
}

/* Gives the blue node at `edge` a new future, with these verdicts added. */
ALWAYS_INLINE void add_to_blue(DenseMerger *merger, Stage *stage, Edge *edge,
                               const FutureWord *added, unsigned height, Tally *tally)
{
    size_t old_words = edge->weight ? future_words(edge->height) : 0;
    size_t added_words = future_words(height), common = MIN(old_words, added_words);
    size_t place = stage->stored, words = MAX(old_words, added_words);
    stage->stored += words;
    if (stage->stored > merger->store->len)
        g_array_set_size(merger->store, stage->stored);
    const FutureWord *old = stored_at(merger, edge->future);
    FutureWord *joined = stored_at(merger, place);
    unsigned shared[2] = {};
    uint64_t clashes = 0;
    for (size_t word = 0; word < common; word++) {
        FutureWord both = old[word] & added[word];
        joined[word] = old[word] | added[word];
        shared[0] += (unsigned)__builtin_popcountll(both[0]);
        shared[1] += (unsigned)__builtin_popcountll(both[1]);
        clashes |= joined[word][0] & joined[word][1];
    }
    memcpy(joined + common, (old_words > common ? old : added) + common,
           (words - common) * sizeof *joined);
    tally_shared(merger, shared, tally);
    tally->refused |= clashes != 0;
    *edge = (Edge){(uint32_t)place, edge->weight - shared[0] - shared[1],
                   (uint8_t)MAX(edge->height, height)};
}

/* Adds a future to a state's, and passes the rest of it on along the edges. */
VECTORISED static void pour(DenseMerger *merger, Stage *stage, State *state,
                            const FutureWord *future, unsigned height, Tally *tally)
{
    unsigned shared[2];
    for (int verdict = 0; verdict < 2; verdict++) {
        shared[verdict] = (state->known[verdict] & future[0][verdict]) / OWN_BIT;
        state->known[verdict] |= future[0][verdict] & OWN_BIT;
    }
    tally_shared(merger, shared, tally);
    tally->refused |= state->known[0] & state->known[1];
    for (unsigned event = 0; height > 0 && event < EVENTS && !tally->refused; event++) {
        FutureWord *child = scratch_for(merger, height - 1);
        future_of_child(future, height, event, child);
        unsigned weight = 0;
        for (size_t word = 0; word < future_words(height - 1); word++)
            weight += count_known(child[word]);
        Edge *edge = &state->edges[event];
        if (weight && edge->target) {
            pour(merger, stage, &stage->states[edge->target], child, height - 1, tally);
        } else if (weight) {
            add_to_blue(merger, stage, edge, child, height - 1, tally);
            edge->weight += weight;
        }
    }
}

static FutureWords *new_futures(size_t count, unsigned height)
{
    size_t words = MAX(future_words(height), WORDS_AT_ONCE);
    return g_aligned_alloc(count * words, sizeof(FutureWord), sizeof(FutureWords));
}

DenseMerger *dense_merger_new(const PrefixTree *tree, const Evidence *evidence, const Dfa *familiar)
{
    unsigned height = height_of(tree, ROOT, MOST_HEIGHT);
    DenseMerger *merger = g_new(DenseMerger, 1);
    *merger = (DenseMerger){
        .evidence = evidence,
        .familiar = familiar,
        .most_states = MIN(MOST_STATES, tree->first_plain - ROOT),
        .shared_bits = {-node_bits(evidence, VOTE_BAD, -1), -node_bits(evidence, VOTE_BAD, 1)},
        .stages = g_new0(Stage, EVENTS * MOST_STATES + 1),
        .store = g_array_new(false, false, sizeof(FutureWord)),
        .unrolled = new_futures(MOST_STATES, height),
        .blue = {new_futures(1, height), new_futures(1, height)},
        .scratch = g_new0(FutureWord, height + 2 * future_words(height)),
    };
    for (unsigned passing = 0; passing <= MOST_SHARED; passing++)
        for (unsigned failing = 0; failing <= MOST_SHARED; failing++) {
            Tally tally = {};
            tally_shared(merger, (unsigned[]){passing, failing}, &tally);
            tally.bits *= FORESEEN_SHARE;
            merger->odds[true][passing][failing] = exp2f((float)tally_merit(&tally, evidence));
        }
    FutureWord *whole = scratch_for(merger, height);
    note_verdicts(tree, ROOT, 1, whole);
    /* An edge that leads nowhere has the first word as its future. */
    g_array_append_val(merger->store, (FutureWord){});
    merger->stages[0].stored = 1;
    merger->stages[0].states[ROOT].familiar = familiar ? familiar->start : 0;
    merger->stages[0].hypothesis = NO_DECISIONS;
    pour(merger, merger->stages, &merger->stages[0].states[ROOT], whole, height, &(Tally){});
    return merger;
}

void dense_merger_free(DenseMerger *merger)
{
    if (!merger)
        return;
    g_free(merger->stages);
    g_array_unref(merger->store);
    g_aligned_free(merger->unrolled);
    g_aligned_free(merger->blue.same);
    g_aligned_free(merger->blue.opposite);
    g_free(merger->scratch);
    g_free(merger);
}

static uint32_t familiar_target(const DenseMerger *merger, const Stage *stage, uint32_t edge)
{
    uint32_t source = stage->states[edge / EVENTS].familiar;
    return merger->familiar ? dfa_step(merger->familiar, source, edge % EVENTS) : 0;
}

/* `from` is at the stage, but for its merit. */
static Hypothesis decided(const DenseMerger *merger, const Stage *stage, const Hypothesis *from,
                          Decision decision, const Tally *tally)
{
    Hypothesis after = hypothesis_after(from, decision, tally, merger->evidence, EVENTS);
    if (merger->familiar && after.states == from->states &&
        stage->states[decision.target].familiar == familiar_target(merger, stage, decision.edge))
        after.merit += FAMILIAR_BITS;
    return after;
}

void dense_merger_decide(DenseMerger *merger, size_t depth, Decision decision)
{
    const Stage *before = &merger->stages[depth];
    Stage *stage = &merger->stages[depth + 1];
    uint32_t end = ROOT + before->hypothesis.states;
    memcpy(stage, before, offsetof(Stage, states) + end * sizeof(State));
    if (decision.target == end)
        stage->states[end] = (State){.familiar = familiar_target(merger, stage, decision.edge)};
    Edge *edge = &stage->states[decision.edge / EVENTS].edges[decision.edge % EVENTS];
    Edge blue = *edge;
    *edge = (Edge){.target = (uint8_t)decision.target};
    /* A copy, because the store may move. */
    FutureWord *future = memcpy(scratch_for(merger, blue.height), stored_at(merger, blue.future),
                                future_words(blue.height) * sizeof(FutureWord));
    Tally tally = {};
    pour(merger, stage, &stage->states[decision.target], future, blue.height, &tally);
    stage->refused = tally.refused;
    stage->hypothesis = decided(merger, before, &before->hypothesis, decision, &tally);
}

const Hypothesis *dense_merger_at(const DenseMerger *merger, size_t depth)
{
    return merger->stages[depth].refused ? nullptr : &merger->stages[depth].hypothesis;
}

/* Where the future behind an edge is. Past its `words` it is empty. */
typedef struct {
    const FutureWord *future;
    size_t words;
} Source;

/* Copies the block of `size` words from behind each edge into its state's future. */
ALWAYS_INLINE void unroll_blocks(const Source *sources, size_t state_count, size_t size,
                                 FutureWord *futures, size_t words)
{
    for (size_t state = 0; state < state_count; state++, futures += words)
        for (size_t event = 0; event < EVENTS; event++, sources++) {
            FutureWord *block = futures + (2 + event) * size;
            if (size < sources->words)
                memcpy(block, sources->future + size, size * sizeof *block);
            else
                memset(block, 0, size * sizeof *block);
        }
}

/* The futures of all states, `words` each, built up by length since edges form cycles. */
ALWAYS_INLINE void unroll(DenseMerger *merger, const Stage *stage, size_t words)
{
    size_t count = stage->hypothesis.states;
    FutureWord *futures = (FutureWord *)merger->unrolled;
    Source sources[EVENTS * MOST_STATES];
    for (size_t index = 0; index < count; index++) {
        const State *state = &stage->states[ROOT + index];
        futures[index * words] = (FutureWord){state->known[0], state->known[1]};
        for (size_t event = 0; event < EVENTS; event++) {
            Edge edge = state->edges[event];
            sources[EVENTS * index + event] =
                edge.target ? (Source){futures + (edge.target - ROOT) * words, words}
                            : (Source){stored_at(merger, edge.future), future_words(edge.height)};
        }
    }
#pragma GCC unroll 5
    for (unsigned bits = 1; bits < 32; bits *= 2)
        for (size_t index = 0; index < count; index++)
            futures[index * words] |= join_blocks(*sources[EVENTS * index].future,
                                                  *sources[EVENTS * index + 1].future, bits);
    for (size_t index = 0; index < count; index++)
        futures[index * words + 1] =
            *sources[EVENTS * index].future >> 32 | *sources[EVENTS * index + 1].future >> 32 << 32;
    /* Unrolled, so that the usual sizes are constants. */
#pragma GCC unroll 5
    for (size_t size = 1; size < 32; size *= 2)
        if (4 * size <= words)
            unroll_blocks(sources, count, size, futures, words);
    for (size_t size = 32; 4 * size <= words; size *= 2)
        unroll_blocks(sources, count, size, futures, words);
}

static const Edge *edge_at(const Stage *stage, uint32_t edge)
{
    return &stage->states[edge / EVENTS].edges[edge % EVENTS];
}

/* The states' futures, and a blue node to try with each. */
typedef struct {
    const FutureWords *futures;
    size_t stride, count;
    Comparand blue;
} Trials;

ALWAYS_INLINE void take_up(const DenseMerger *merger, const Edge *blue, Trials *trials)
{
    comparand_set(&trials->blue, stored_at(merger, blue->future), future_words(blue->height));
}

/* In bits: how much likelier the verdicts are, over all ways to decide the blue node. */
ALWAYS_INLINE float promise_of(const DenseMerger *merger, Trials trials, float promotion_odds)
{
    float odds = promotion_odds;
    for (size_t index = 0; index < trials.count; index++) {
        unsigned shared[2];
        bool agree = futures_agree(trials.blue, trials.futures + index * trials.stride, shared);
        odds += merger->odds[agree][MIN(shared[0], MOST_SHARED)][MIN(shared[1], MOST_SHARED)];
    }
    return log2f(odds / (promotion_odds + (float)trials.count));
}

ALWAYS_INLINE void append_choices(const DenseMerger *merger, const Stage *stage,
                                  const Hypothesis *from, uint32_t edge, Trials trials,
                                  GArray *choices)
{
    Hypothesis listed[MOST_STATES];
    size_t count = 0;
    for (uint32_t index = 0; index < MIN(from->states + 1, merger->most_states); index++) {
        unsigned shared[2] = {};
        if (index < from->states &&
            !futures_agree(trials.blue, trials.futures + index * trials.stride, shared))
            continue;
        Tally tally = {};
        tally_shared(merger, shared, &tally);
        listed[count++] = decided(merger, stage, from, (Decision){edge, ROOT + index}, &tally);
    }
    g_array_append_vals(choices, listed, count);
}

VECTORISED static uint64_t list_from(DenseMerger *merger, const Stage *stage, Outlook outlook,
                                     GArray *choices)
{
    Hypothesis from = stage->hypothesis;
    Heaviest blues = {.most = 1 + outlook.foresight};
    for (uint32_t edge = ROOT * EVENTS; edge < (ROOT + from.states) * EVENTS; edge++)
        heaviest_offer(&blues, edge, edge_at(stage, edge)->weight);
    if (!blues.count)
        return 0;
    size_t words = WORDS_AT_ONCE, compared = 0;
    for (size_t rank = 0; rank < blues.count; rank++) {
        size_t own_words = future_words(edge_at(stage, blues.edges[rank])->height);
        words = MAX(words, own_words);
        compared += own_words + WORDS_A_TRIAL;
    }
    unroll(merger, stage, words);
    Trials trials = {merger->unrolled, words / WORDS_AT_ONCE, from.states, merger->blue};
    for (size_t rank = 1; rank < blues.count; rank++) {
        take_up(merger, edge_at(stage, blues.edges[rank]), &trials);
        from.merit += promise_of(merger, trials, (float)outlook.promotion_odds);
    }
    take_up(merger, edge_at(stage, blues.edges[0]), &trials);
    append_choices(merger, stage, &from, blues.edges[0], trials, choices);
    return 1 + from.states * (UNROLLING_COST * (words + WORDS_A_TRIAL) + compared) / WORDS_A_WORK;
}

uint64_t dense_merger_list_choices(DenseMerger *merger, size_t depth, Outlook outlook,
                                   GArray *choices)
{
    return list_from(merger, &merger->stages[depth], outlook, choices);
}
