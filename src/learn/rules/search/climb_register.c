/* Climbing on a register's effects, conditions and range. */
#include "learn/rules/search/climb.h"

#include <stdlib.h>

/* The best change found for one event. */
typedef struct {
    Effect effect;
    double gain;
} Proposal;

static double effect_gain(Scorer *scorer, const Reach *reach, Effect effect)
{
    DraftRegister *target = &scorer->draft.registers[reach->index];
    Effect before = draft_effect(target, effect.event);
    draft_set_effect(target, effect);
    double gain = scorer_register_gain(scorer, reach, only(effect.event));
    draft_set_effect(target, before);
    return gain;
}

static void consider(Scorer *scorer, const Reach *reach, Effect effect, Proposal *best)
{
    double gain = effect_gain(scorer, reach, effect);
    if (gain > best->gain)
        *best = (Proposal){effect, gain};
}

static int by_gain(const void *left_item, const void *right_item)
{
    const Proposal *left = left_item, *right = right_item;
    if (left->gain != right->gain)
        return left->gain > right->gain ? -1 : 1;
    return left->effect.event - right->effect.event;
}

/* Adopts, best first, the proposals that still gain after those before them. */
static bool adopt(Scorer *scorer, const Reach *reach, Proposal *proposals, unsigned count)
{
    qsort(proposals, count, sizeof *proposals, by_gain);
    for (unsigned place = 0; place < count; place++) {
        if (place > 0 && effect_gain(scorer, reach, proposals[place].effect) <= LEAST_GAIN)
            continue;
        draft_set_effect(&scorer->draft.registers[reach->index], proposals[place].effect);
        scorer_settle(scorer);
    }
    return count > 0;
}

static Proposal propose_operation(Scorer *scorer, const Reach *reach, Effect now,
                                  Members operations)
{
    Proposal best = {now, LEAST_GAIN};
    FOR_EACH_MEMBER (operation, operations) {
        if (effect_is_conditional(&now) || operation != now.operation)
            consider(scorer, reach, plain_effect(now.event, operation), &best);
        if (!effect_is_conditional(&now) || operation == now.operation ||
            operation == now.otherwise)
            continue;
        consider(scorer, reach, (Effect){now.event, operation, now.otherwise, now.condition},
                 &best);
        consider(scorer, reach, (Effect){now.event, now.operation, operation, now.condition},
                 &best);
    }
    return best;
}

/* Most trials lead back to where they began, and a climb from there is known to be in vain. */
static uint64_t place_hash(const Scorer *scorer, const Reach *reach, Members moves)
{
    uint64_t hash = scorer->tallying.stamps[reach->index] + moves;
    FOR_EACH_MEMBER (event, reach->guards)
        hash = mix_bits(hash + event) ^ scorer->guards[event].stamp;
    return mix_bits(hash);
}

static bool is_peak(Scorer *scorer, const Reach *reach, Members moves)
{
    uint64_t hash = place_hash(scorer, reach, moves);
    return scorer->peaks[hash % G_N_ELEMENTS(scorer->peaks)] == hash;
}

static void note_peak(Scorer *scorer, const Reach *reach, Members moves)
{
    uint64_t hash = place_hash(scorer, reach, moves);
    scorer->peaks[hash % G_N_ELEMENTS(scorer->peaks)] = hash;
}

void climb_effects(Scorer *scorer, unsigned index, Members operations, Random *random)
{
    const DraftRegister *target = &scorer->draft.registers[index];
    Reach reach = scorer_reach(scorer, index);
    Proposal proposals[FOCUS_EVENTS];
    unsigned count;
    do {
        if (is_peak(scorer, &reach, operations))
            return;
        count = 0;
        FOR_EACH_MEMBER (event, scorer->events) {
            Proposal best = propose_operation(scorer, &reach, draft_effect(target, event),
                                              operations & draft_operations(target));
            if (best.gain <= LEAST_GAIN)
                continue;
            best.gain *= 0.5 + random_real(random); /* So that repeated climbs differ. */
            proposals[count++] = best;
        }
    } while (adopt(scorer, &reach, proposals, count));
    note_peak(scorer, &reach, operations);
}

static Proposal propose_condition(Scorer *scorer, const Reach *reach, Effect now, const Pool *pool)
{
    const DraftRegister *target = &scorer->draft.registers[reach->index];
    Proposal best = {now, LEAST_GAIN};
    for (const Test *test = pool->tests; test < pool->tests + pool->count; test++) {
        if (test_source(*test) & reach->registers)
            continue;
        if (effect_is_conditional(&now)) {
            consider(scorer, reach, (Effect){now.event, now.operation, now.otherwise, *test},
                     &best);
            continue;
        }
        FOR_EACH_MEMBER (operation, draft_operations(target) & ~only(now.operation))
            consider(scorer, reach, (Effect){now.event, operation, now.operation, *test}, &best);
    }
    return best;
}

bool climb_conditions(Scorer *scorer, unsigned index, Members events, const Pool *pool)
{
    Reach reach = scorer_reach(scorer, index);
    Proposal proposals[FOCUS_EVENTS];
    unsigned count = 0;
    FOR_EACH_MEMBER (event, events) {
        Effect now = draft_effect(&scorer->draft.registers[index], event);
        proposals[count] = propose_condition(scorer, &reach, now, pool);
        count += proposals[count].gain > LEAST_GAIN;
    }
    return adopt(scorer, &reach, proposals, count);
}

/* Amounts to add to a register's start and top, and to the levels at which it is read. */
typedef struct {
    int start, top, levels;
} Shift;

static void shift_levels(const GPtrArray *tests, int amount)
{
    for (unsigned place = 0; place < tests->len; place++)
        ((Test *)tests->pdata[place])->level += amount;
}

static bool levels_fit(const GPtrArray *tests, int amount, int top)
{
    for (unsigned place = 0; place < tests->len; place++) {
        int level = ((const Test *)tests->pdata[place])->level + amount;
        if (level < 1 || level > top)
            return false;
    }
    return true;
}

/* Keeps the shift if the description grows by less than `allowance`. */
static bool try_shift(Scorer *scorer, const Reach *reach, const GPtrArray *tests, Shift shift,
                      double allowance)
{
    DraftRegister *target = &scorer->draft.registers[reach->index], before = *target;
    int start = target->start + shift.start, top = target->top + shift.top;
    if (start < 0 || start > top || top < 1 || top > MAX_TOP ||
        !levels_fit(tests, shift.levels, top))
        return false;
    double total = scorer->total;
    draft_set_range(target, start, top);
    shift_levels(tests, shift.levels);
    bool promising = scorer_register_gain(scorer, reach, ALL_MEMBERS) > -allowance;
    if (promising && scorer_settle(scorer) < total + allowance)
        return true;
    *target = before;
    shift_levels(tests, -shift.levels);
    if (promising)
        scorer_settle(scorer);
    return false;
}

static bool climb_range(Scorer *scorer, unsigned index)
{
    static const Shift shifts[] = {{1, 0, 0},   {-1, 0, 0}, {0, 1, 0},   {0, -1, 0},   {0, 3, 0},
                                   {0, 0, 1},   {0, 0, -1}, {1, 1, 1},   {-1, -1, -1}, {0, 1, 1},
                                   {0, -1, -1}, {1, 1, 0},  {-1, -1, 0}, {3, 3, 3}};
    g_autoptr(GPtrArray) tests = draft_tests_of(&scorer->draft, index);
    Reach reach = scorer_reach(scorer, index);
    bool changed = false;
    for (size_t place = 0; place < G_N_ELEMENTS(shifts); place++)
        while (try_shift(scorer, &reach, tests, shifts[place], -LEAST_GAIN))
            changed = true;
    return changed;
}

/* Lets the events that have no effect of their own do something else: all of them, or only those
 * outside the focus, which respells the register and is shorter if most events have that effect. */
static bool climb_usual(Scorer *scorer, unsigned index)
{
    DraftRegister *target = &scorer->draft.registers[index], before = *target;
    Reach reach = scorer_reach(scorer, index);
    FOR_EACH_MEMBER (usual, draft_operations(target) & ~only(target->usual)) {
        for (int respell = 0; respell < 2; respell++) {
            target->usual = usual;
            FOR_EACH_MEMBER (event, respell ? scorer->events : before.events)
                draft_set_effect(target, draft_effect(&before, event));
            if (scorer_register_gain(scorer, &reach, ALL_MEMBERS) > LEAST_GAIN) {
                scorer_settle(scorer);
                return true;
            }
            *target = before;
        }
    }
    return false;
}

void climb_register(Scorer *scorer, unsigned index, Random *random)
{
    Reach reach = scorer_reach(scorer, index);
    do
        climb_effects(scorer, index, ALL_MEMBERS, random);
    while (!is_peak(scorer, &reach, 0) &&
           (climb_range(scorer, index) || climb_usual(scorer, index)));
    note_peak(scorer, &reach, 0);
}

void widen_counter(Scorer *scorer, unsigned index, unsigned room)
{
    g_autoptr(GPtrArray) tests = draft_tests_of(&scorer->draft, index);
    Reach reach = scorer_reach(scorer, index);
    try_shift(scorer, &reach, tests, (Shift){.top = room}, 0.5);
}
