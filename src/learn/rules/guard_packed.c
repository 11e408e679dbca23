/* A register of top n takes n bits, the lowest `value` of them set. A test is then one bit, raising
 * and lowering are shifts, and one step updates every register with a few word operations. All of
 * an event's guards and conditions are decided together, by one look-up for each byte that they
 * read. */
#include "learn/rules/guard_index.h"

#include <string.h>

#include "base/vector.h"

enum {
    MAX_WORDS = 4,
    MAX_CONDITIONS = 8,
    MAX_GUARDS = 23,
    WALKERS = 64,
    MAX_TABLE_BYTES = 4 << 20
};

/* What one byte of the state says. Of an answer, the low MAX_CONDITIONS bits stand for the event's
 * conditions, and the rest for its guards and then for no match; a bit is on if the byte allows it.
 */
typedef uint32_t Probe[256];

typedef struct {
    uint64_t keep, raise, lower, flip;
} Update;

typedef struct {
    float odds;
    int32_t rule;
} Outcome;

typedef struct {
    Probe *probes;
    Outcome *outcomes; /* For each guard, then for no match. */
    Update *updates;   /* For each set of conditions that may hold, one a word. */
    uint8_t bytes[MAX_WORDS * sizeof(uint64_t)]; /* Where in memory each probe reads. */
} PackedEvent;

struct Packed {
    size_t words, event_count;
    size_t probe_count; /* The same for all events, so that no loop's length varies. */
    uint64_t start[MAX_WORDS];
    PackedEvent *events;
};

/* A test, as a bit of the state that must be on or off for a bit of the answer to be on. */
typedef struct {
    unsigned bit;
    bool below;
    uint32_t answer;
} Demand;

typedef struct {
    Demand items[MAX_CONDITIONS + MAX_GUARDS * MAX_TESTS];
    unsigned count;
    uint32_t bytes;   /* The set of those that are read. */
    uint32_t answers; /* The bits that are in use. */
} Demands;

/* Each register's lowest bit, none straddling two words; returns the number of words. */
static size_t lay_out(const GuardSet *set, unsigned *places)
{
    unsigned next = 0;
    for (size_t index = 0; index < set->register_count; index++) {
        if (next % 64 + set->registers[index].top > 64)
            next += 64 - next % 64;
        places[index] = next;
        next += set->registers[index].top;
    }
    size_t words = MAX((next + 63) / 64, 1);
    return words == 3 ? 4 : words;
}

ALWAYS_INLINE size_t place_in_memory(size_t byte)
{
    return G_BYTE_ORDER == G_LITTLE_ENDIAN ? byte : byte ^ 7;
}

static uint64_t low_bits(unsigned count, unsigned place)
{
    return (((uint64_t)1 << count) - 1) << place % 64;
}

static void set_operation(Update *updates, const Register *target, unsigned place,
                          Operation operation)
{
    uint64_t all = low_bits(target->top, place), lowest = low_bits(1, place);
    const Update masks[OPERATION_COUNT] = {
        [OPERATION_KEEP] = {.keep = all},
        [OPERATION_SET] = {.flip = all},
        [OPERATION_RAISE] = {.raise = all ^ lowest, .flip = lowest},
        [OPERATION_LOWER] = {.lower = low_bits(target->top - 1, place)},
        [OPERATION_TOGGLE] = {.keep = all, .flip = all},
        [OPERATION_RESET] = {.flip = low_bits(target->start, place)},
    };
    Update *update = &updates[place / 64];
    *update = (Update){(update->keep & ~all) | masks[operation].keep,
                       (update->raise & ~all) | masks[operation].raise,
                       (update->lower & ~all) | masks[operation].lower,
                       (update->flip & ~all) | masks[operation].flip};
}

static size_t count_guards(const GuardIndex *index, size_t event)
{
    return index->first_guard[event + 1] - index->first_guard[event];
}

static size_t count_conditions(const GuardIndex *index, size_t event)
{
    size_t count = 0;
    for (uint32_t place = index->first_change[event]; place < index->first_change[event + 1];
         place++)
        count += effect_is_conditional(&index->changes[place].effect);
    return count;
}

static void add_demand(Demands *demands, const unsigned *places, Test test, uint32_t answer)
{
    unsigned bit = places[test.index] + test.level - 1;
    demands->items[demands->count++] = (Demand){bit, test.below, answer};
    demands->bytes |= 1U << bit / 8;
    demands->answers |= answer;
}

static Demands list_demands(const GuardIndex *index, const unsigned *places, size_t event,
                            size_t words)
{
    /* Probing all of a single word is quicker than looking up which bytes to probe. */
    Demands demands = {.bytes = words == 1 ? 0xff : 0};
    for (uint32_t place = index->first_change[event]; place < index->first_change[event + 1];
         place++)
        if (effect_is_conditional(&index->changes[place].effect))
            add_demand(&demands, places, index->changes[place].effect.condition,
                       1U << demands.count);
    uint32_t answer = 1U << MAX_CONDITIONS;
    for (size_t slot = 0; slot < count_guards(index, event); slot++, answer <<= 1) {
        const Guard *guard = index->guards[index->first_guard[event] + slot];
        demands.answers |= answer;
        for (unsigned test = 0; test < guard->test_count; test++)
            add_demand(&demands, places, guard->tests[test], answer);
    }
    demands.answers |= answer;
    return demands;
}

static void pack_probes(PackedEvent *packed, size_t probe_count, Demands demands)
{
    packed->probes = g_new(Probe, probe_count);
    for (size_t probe = 0; probe < probe_count; probe++) {
        unsigned byte = demands.bytes ? __builtin_ctz(demands.bytes) : 0;
        demands.bytes &= demands.bytes - 1;
        packed->bytes[probe] = place_in_memory(byte);
        for (unsigned value = 0; value < 256; value++)
            packed->probes[probe][value] = demands.answers;
        for (const Demand *demand = demands.items; demand < demands.items + demands.count; demand++)
            for (unsigned value = 0; demand->bit / 8 == byte && value < 256; value++)
                if ((value >> demand->bit % 8 & 1) == demand->below)
                    packed->probes[probe][value] &= ~demand->answer;
    }
}

static void pack_outcomes(Outcome *outcomes, const GuardSet *set, size_t event)
{
    for (size_t slot = 0; slot < count_guards(set->index, event); slot++) {
        const Guard *guard = set->index->guards[set->index->first_guard[event] + slot];
        *outcomes++ =
            (Outcome){odds_of(guard->chance), guard_blocks(guard) ? guard - set->guards : NO_RULE};
    }
    *outcomes = (Outcome){odds_of(set->base_chances[event]), NO_RULE};
}

/* `holding` is the set of the event's conditions that hold. */
static void pack_update(Update *updates, const GuardSet *set, const unsigned *places, size_t event,
                        unsigned holding)
{
    const GuardIndex *index = set->index;
    for (size_t target = 0; target < set->register_count; target++)
        set_operation(updates, &set->registers[target], places[target],
                      set->registers[target].usual);
    for (uint32_t place = index->first_change[event]; place < index->first_change[event + 1];
         place++) {
        const Change *change = &index->changes[place];
        set_operation(updates, &set->registers[change->target], places[change->target],
                      holding & 1 ? change->effect.operation : change->effect.otherwise);
        holding >>= effect_is_conditional(&change->effect);
    }
}

/* Sets the count of probes, and returns whether the tables are within the limits. */
static bool measure(Packed *shape, const GuardSet *set, const unsigned *places)
{
    size_t updates = 0;
    for (size_t event = 0; event < set->event_count; event++) {
        size_t conditions = count_conditions(set->index, event);
        if (shape->words > MAX_WORDS || count_guards(set->index, event) > MAX_GUARDS ||
            conditions > MAX_CONDITIONS)
            return false;
        size_t byte_count =
            __builtin_popcount(list_demands(set->index, places, event, shape->words).bytes);
        shape->probe_count = MAX(shape->probe_count, byte_count);
        updates += shape->words << conditions;
    }
    return set->event_count * shape->probe_count * sizeof(Probe) + updates * sizeof(Update) <=
           MAX_TABLE_BYTES;
}

Packed *packed_new(const GuardSet *set)
{
    g_autofree unsigned *places = g_new(unsigned, set->register_count);
    Packed shape = {lay_out(set, places), set->event_count, .probe_count = 1};
    if (!measure(&shape, set, places))
        return NULL;
    shape.events = g_new(PackedEvent, set->event_count);
    for (size_t target = 0; target < set->register_count; target++)
        shape.start[places[target] / 64] |= low_bits(set->registers[target].start, places[target]);
    for (size_t event = 0; event < set->event_count; event++) {
        PackedEvent *packed = &shape.events[event];
        pack_probes(packed, shape.probe_count,
                    list_demands(set->index, places, event, shape.words));
        packed->outcomes = g_new(Outcome, count_guards(set->index, event) + 1);
        pack_outcomes(packed->outcomes, set, event);
        unsigned rows = 1U << count_conditions(set->index, event);
        packed->updates = g_new0(Update, rows * shape.words);
        for (unsigned holding = 0; holding < rows; holding++)
            pack_update(&packed->updates[holding * shape.words], set, places, event, holding);
    }
    return g_memdup2(&shape, sizeof shape);
}

void packed_free(Packed *packed)
{
    if (!packed)
        return;
    for (size_t event = 0; event < packed->event_count; event++) {
        g_free(packed->events[event].probes);
        g_free(packed->events[event].outcomes);
        g_free(packed->events[event].updates);
    }
    g_free(packed->events);
    g_free(packed);
}

/* A run under way. */
typedef struct {
    uint64_t state[MAX_WORDS];
    const Event *next, *end;
    Outcome outcome; /* The summed odds, and the last step's rule. */
} Walker;

/* Returns whether the run goes on. `words` is a constant wherever this is inlined. */
ALWAYS_INLINE bool take_step(const Packed *packed, size_t words, Walker *walker)
{
    uint64_t *state = walker->state;
    const PackedEvent *event = &packed->events[*walker->next++];
    const uint8_t *bytes = (const uint8_t *)state;
    uint32_t answer = UINT32_MAX;
    for (size_t probe = 0; probe < (words == 1 ? sizeof *state : packed->probe_count); probe++)
        answer &=
            event->probes[probe][bytes[words == 1 ? place_in_memory(probe) : event->bytes[probe]]];
    Outcome outcome = event->outcomes[__builtin_ctz(answer >> MAX_CONDITIONS)];
    walker->outcome = (Outcome){walker->outcome.odds + outcome.odds, outcome.rule};
    const Update *update = &event->updates[answer % (1U << MAX_CONDITIONS) * words];
    for (size_t word = 0; word < words; word++, update++)
        state[word] = ((state[word] & update->keep) | (state[word] << 1 & update->raise) |
                       (state[word] >> 1 & update->lower)) ^
                      update->flip;
    return (outcome.rule == NO_RULE) & (walker->next != walker->end);
}

/* A run's steps wait for each other and its end is hard to foresee, so many runs take turns. */
ALWAYS_INLINE void walk_together(const Packed *packed, size_t words, const Run *runs, size_t count,
                                 Judgement *judgements)
{
    Walker walkers[WALKERS];
    /* A set: with a list, each step would wait to learn where the last was stored. */
    uint64_t going = 0;
    for (size_t index = 0; index < count; index++) {
        Walker *walker = &walkers[index];
        memcpy(walker->state, packed->start, sizeof walker->state);
        walker->next = runs[index].events;
        walker->end = runs[index].length ? walker->next + runs[index].length : walker->next;
        walker->outcome = (Outcome){0, NO_RULE};
        going |= (uint64_t)(runs[index].length > 0) << index;
    }
    while (going)
        for (uint64_t waiting = going; waiting; waiting &= waiting - 1) {
            unsigned index = __builtin_ctzll(waiting);
            going ^= (uint64_t)!take_step(packed, words, &walkers[index]) << index;
        }
    for (size_t index = 0; index < count; index++)
        judgements[index] =
            judge_run(walkers[index].outcome.odds, walkers[index].next - runs[index].events,
                      walkers[index].outcome.rule);
}

VECTORISED static void walk_group(Packed packed, const Run *runs, size_t count,
                                  Judgement *judgements)
{
    if (packed.words == 1)
        walk_together(&packed, 1, runs, count, judgements);
    else if (packed.words == 2)
        walk_together(&packed, 2, runs, count, judgements);
    else
        walk_together(&packed, MAX_WORDS, runs, count, judgements);
}

void packed_predict(const Packed *packed, const Run *runs, size_t count, Judgement *judgements)
{
    for (size_t first = 0; first < count; first += WALKERS)
        walk_group(*packed, runs + first, MIN(WALKERS, count - first), judgements + first);
}
