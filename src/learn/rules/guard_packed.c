/* A register of top n takes n bits, the lowest `value` of them set. A test is then one bit, raising
 * and lowering are shifts, and one step updates every register with a few word operations. */
#include "learn/rules/guard_index.h"

#include "base/vector.h"

enum {
    MAX_WORDS = 4,
    MAX_CONDITIONS = 8,
    MAX_GUARDS = 16,
    MAX_ENTRIES = 1 << 18
};

/* Holds if the state has all the bits of `needed` and none of `forbidden`. */
typedef struct {
    uint64_t needed, forbidden;
} Pattern;

typedef struct {
    uint64_t keep, raise, lower, flip;
} Update;

typedef struct {
    float odds;
    int32_t rule;
} Outcome;

/* Every event has as many guards and conditions as the one with most; the extra never hold. */
struct Packed {
    size_t words, guards, conditions;
    uint64_t start[MAX_WORDS];
    Pattern *patterns;        /* [event][guard][word] */
    Outcome *outcomes;        /* [event][guard], then one for no match */
    uint64_t *condition_bits; /* [event][condition][word] */
    Update *updates;          /* [event][set of conditions that hold][word] */
};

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

static void pack_guards(Packed *packed, const GuardSet *set, const unsigned *places, Event event)
{
    Outcome *outcomes = &packed->outcomes[event * (packed->guards + 1)];
    outcomes[packed->guards] = (Outcome){odds_of(set->base_chances[event]), NO_RULE};
    for (size_t slot = 0; slot < packed->guards; slot++) {
        Pattern *patterns = &packed->patterns[(event * packed->guards + slot) * packed->words];
        size_t position = set->index->first_guard[event] + slot;
        if (position >= set->index->first_guard[event + 1]) {
            patterns[0] = (Pattern){1, 1};
            continue;
        }
        const Guard *guard = set->index->guards[position];
        outcomes[slot] =
            (Outcome){odds_of(guard->chance), guard_blocks(guard) ? guard - set->guards : NO_RULE};
        for (const Test *test = guard->tests; test < guard->tests + guard->test_count; test++) {
            unsigned bit = places[test->index] + test->level - 1;
            Pattern *pattern = &patterns[bit / 64];
            *(test->below ? &pattern->forbidden : &pattern->needed) |= low_bits(1, bit);
        }
    }
}

/* `holding` is the set of the event's conditions whose bit is on. */
static void pack_update(Packed *packed, const GuardSet *set, const unsigned *places, Event event,
                        unsigned holding)
{
    Update *updates = &packed->updates[((event << packed->conditions) + holding) * packed->words];
    for (size_t index = 0; index < set->register_count; index++)
        set_operation(updates, &set->registers[index], places[index], set->registers[index].usual);
    size_t slot = 0;
    for (uint32_t position = set->index->first_change[event];
         position < set->index->first_change[event + 1]; position++) {
        const Change *change = &set->index->changes[position];
        Operation operation = change->effect.operation;
        if (effect_is_conditional(&change->effect)) {
            Test test = change->effect.condition;
            unsigned bit = places[test.index] + test.level - 1;
            packed->condition_bits[(event * packed->conditions + slot) * packed->words + bit / 64] =
                low_bits(1, bit);
            if ((holding >> slot++ & 1) == test.below)
                operation = change->effect.otherwise;
        }
        set_operation(updates, &set->registers[change->target], places[change->target], operation);
    }
}

static size_t count_conditions(const GuardIndex *index, size_t event)
{
    size_t count = 0;
    for (uint32_t place = index->first_change[event]; place < index->first_change[event + 1];
         place++)
        count += effect_is_conditional(&index->changes[place].effect);
    return count;
}

Packed *packed_new(const GuardSet *set)
{
    g_autofree unsigned *places = g_new(unsigned, set->register_count);
    Packed shape = {.words = lay_out(set, places)};
    const GuardIndex *index = set->index;
    for (size_t event = 0; event < set->event_count; event++) {
        shape.guards = MAX(shape.guards, index->first_guard[event + 1] - index->first_guard[event]);
        shape.conditions = MAX(shape.conditions, count_conditions(index, event));
    }
    size_t rows = set->event_count * shape.words;
    if (shape.words > MAX_WORDS || shape.guards > MAX_GUARDS || shape.conditions > MAX_CONDITIONS ||
        (rows << shape.conditions) + rows * shape.guards > MAX_ENTRIES)
        return NULL;
    Packed *packed = g_memdup2(&shape, sizeof shape);
    packed->patterns = g_new0(Pattern, rows * shape.guards + 1);
    packed->outcomes = g_new0(Outcome, set->event_count * (shape.guards + 1));
    packed->condition_bits = g_new0(uint64_t, rows * shape.conditions + 1);
    packed->updates = g_new0(Update, rows << shape.conditions);
    for (size_t target = 0; target < set->register_count; target++)
        packed->start[places[target] / 64] |=
            low_bits(set->registers[target].start, places[target]);
    for (size_t event = 0; event < set->event_count; event++) {
        pack_guards(packed, set, places, event);
        for (unsigned holding = 0; holding < 1U << count_conditions(index, event); holding++)
            pack_update(packed, set, places, event, holding);
    }
    return packed;
}

void packed_free(Packed *packed)
{
    if (!packed)
        return;
    g_free(packed->patterns);
    g_free(packed->outcomes);
    g_free(packed->condition_bits);
    g_free(packed->updates);
    g_free(packed);
}

ALWAYS_INLINE Outcome judge_step(const Packed *packed, size_t words, const uint64_t *state,
                                 size_t event)
{
    const Pattern *pattern = &packed->patterns[event * packed->guards * words];
    unsigned matching = 1U << packed->guards;
    for (size_t slot = 0; slot < packed->guards; slot++) {
        uint64_t misses = 0;
        for (size_t word = 0; word < words; word++, pattern++)
            misses |= (~state[word] & pattern->needed) | (state[word] & pattern->forbidden);
        matching |= (unsigned)!misses << slot;
    }
    return packed->outcomes[event * (packed->guards + 1) + __builtin_ctz(matching)];
}

ALWAYS_INLINE void take_step(const Packed *packed, size_t words, uint64_t *state, size_t event)
{
    const uint64_t *bits = &packed->condition_bits[event * packed->conditions * words];
    size_t row = event << packed->conditions;
    for (size_t slot = 0; slot < packed->conditions; slot++) {
        uint64_t found = 0;
        for (size_t word = 0; word < words; word++)
            found |= state[word] & *bits++;
        row |= (size_t)(found != 0) << slot;
    }
    const Update *update = &packed->updates[row * words];
    for (size_t word = 0; word < words; word++, update++)
        state[word] = ((state[word] & update->keep) | (state[word] << 1 & update->raise) |
                       (state[word] >> 1 & update->lower)) ^
                      update->flip;
}

/* `words` is a constant wherever this is inlined, so the state stays in machine registers. */
ALWAYS_INLINE Judgement walk(const Packed *packed, size_t words, const Run *run)
{
    uint64_t state[MAX_WORDS];
    for (size_t word = 0; word < words; word++)
        state[word] = packed->start[word];
    float odds = 0;
    for (uint32_t step = 0; step < run->length; step++) {
        Outcome outcome = judge_step(packed, words, state, run->events[step]);
        odds += outcome.odds;
        if (outcome.rule != NO_RULE)
            return judge_run(odds, step + 1, outcome.rule);
        take_step(packed, words, state, run->events[step]);
    }
    return judge_run(odds, 0, NO_RULE);
}

void packed_predict(const Packed *packed, const Run *runs, size_t count, Judgement *judgements)
{
    for (size_t index = 0; index < count; index++)
        judgements[index] = packed->words == 1   ? walk(packed, 1, &runs[index])
                            : packed->words == 2 ? walk(packed, 2, &runs[index])
                                                 : walk(packed, MAX_WORDS, &runs[index]);
}
