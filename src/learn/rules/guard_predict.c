/* Judging runs by guards. Hundreds of runs take each step together, as one bit each of a vector: a
 * test is then one AND, and an operation on a register a few for each of its levels. */
#include "learn/rules/guard_index.h"

#include <string.h>

#include "learn/rules/lanes.h"

enum {
    /* In instructions, roughly: a step of a single run, and a vector's test, effect or level. */
    COST_OF_STEP = 100,
    COST_OF_VECTOR = 10,
    COST_OF_LANE = 6
};

/* Runs that go together. */
typedef struct {
    const GuardSet *set;
    const Run *runs;
    Judgement *judgements;
    size_t count;
    uint32_t step;     /* From 0. */
    uint32_t next_end; /* No run ends before this many steps. */
    Lanes going;
    size_t going_count;
    const Event *longest;
    /* A lane that has no run going reads the longest run's. */
    alignas(Lanes) const Event *events[LANES];
    Event step_events[GROUP][GROUPS]; /* By place in the group, then by group. */
    float odds[LANES], step_odds[LANES];
    Lanes *tries;    /* For each event: who tries it at this step. */
    Lanes *matches;  /* For each guard, in the order of the index: whom it matches. */
    Lanes **reached; /* For each register and level from 0 to its top: who is at least there. */
} Crowd;

/* The score of a run from the summed odds of its steps. No single step of a passing run is likely
 * to be blocked, so its score is kept below that of any blocked run. */
ALWAYS_INLINE Judgement judge_passing(float odds)
{
    float score = odds / (1 + odds);
    return (Judgement){WHYSEQ_PASS, MIN(score, 0.4F + (score - 0.4F) / 8), 0, NO_RULE};
}

ALWAYS_INLINE Judgement judge_blocked(float odds, uint32_t step, int32_t rule)
{
    return (Judgement){WHYSEQ_BLOCKED, odds / (1 + odds), step + 1, rule};
}

/* Takes one run to its end, from `step` on. */
static Judgement walk_alone(const GuardSet *set, const Run *run, uint32_t step, float odds,
                            uint8_t *values)
{
    for (; step < run->length; step++) {
        Judgement judgement = guard_set_judge(set, values, run->events[step]);
        odds += odds_of(judgement.score);
        if (judgement.verdict == WHYSEQ_BLOCKED)
            return judge_blocked(odds, step, judgement.rule);
        guard_set_advance(set, values, run->events[step]);
    }
    return judge_passing(odds);
}

/* Keeps those of `lanes` for whom the test holds. */
ALWAYS_INLINE void apply_test(const Crowd *crowd, Test test, Lanes *lanes)
{
    const Lanes *reached = &crowd->reached[test.index][test.level];
    uint16_t negation = -test.below;
    EACH_HALF (half)
        lanes->in[half] &= reached->in[half] ^ negation;
}

ALWAYS_INLINE void fetch_events(Crowd *crowd)
{
    const float *base_odds = crowd->set->index->base_odds;
    size_t step = crowd->step;
    for (size_t group = 0; group * GROUP < crowd->count; group++)
#pragma GCC unroll 16
        for (size_t place = 0; place < GROUP; place++) {
            Event event = crowd->events[group * GROUP + place][step];
            crowd->step_events[place][group] = event;
            crowd->step_odds[group * GROUP + place] = base_odds[event];
        }
}

/* Finds those whose event has this bit in its number. */
ALWAYS_INLINE void find_bit(const Crowd *crowd, Event bit, Lanes *lanes)
{
    for (size_t group = 0; group < GROUPS; group++) {
        uint16_t found = 0;
#pragma GCC unroll 16
        for (size_t place = 0; place < GROUP; place++)
            found |= crowd->step_events[place][group] & bit ? 1 << place : 0;
        lanes->groups[group] = found;
    }
}

/* Starts with everybody at event 0, and lets each bit of an event's number divide them further. */
ALWAYS_INLINE void find_tries(Crowd *crowd)
{
    size_t event_count = crowd->set->event_count;
    Lanes *tries = crowd->tries, movers;
    copy_lanes(&tries[0], &crowd->going);
    for (size_t bit = 1; bit < event_count; bit *= 2) {
        find_bit(crowd, (Event)bit, &movers);
        for (size_t event = 0; event < MIN(bit, event_count - bit); event++) {
            EACH_HALF (half) {
                HalfOfLanes both = tries[event].in[half];
                tries[event + bit].in[half] = both & movers.in[half];
                tries[event].in[half] = both & ~movers.in[half];
            }
        }
    }
}

/* The likeliest guard that matched in this lane. */
ALWAYS_INLINE const Guard *matching_guard(const Crowd *crowd, size_t lane)
{
    const GuardIndex *index = crowd->set->index;
    uint32_t place = index->first_guard[crowd->events[lane][crowd->step]];
    while (!has_lane(&crowd->matches[place], lane))
        place++;
    return index->guards[place];
}

ALWAYS_INLINE void apply_guards(Crowd *crowd)
{
    const GuardSet *set = crowd->set;
    Lanes blocked, matched;
    clear_lanes(&blocked);
    clear_lanes(&matched);
    for (size_t place = 0; place < set->guard_count; place++) {
        const Guard *guard = set->index->guards[place];
        Lanes *matches = &crowd->matches[place];
        copy_lanes(matches, &crowd->tries[guard->event]);
        for (unsigned test = 0; test < guard->test_count; test++)
            apply_test(crowd, guard->tests[test], matches);
        add_lanes(guard_blocks(guard) ? &blocked : &matched, matches);
    }
    uint16_t lanes[LANES];
    remove_lanes(&matched, &blocked);
    for (size_t index = 0, count = list_lanes(&matched, lanes); index < count; index++)
        crowd->step_odds[lanes[index]] = odds_of(matching_guard(crowd, lanes[index])->chance);
    size_t count = list_lanes(&blocked, lanes);
    for (const uint16_t *lane = lanes; lane < lanes + count; lane++) {
        const Guard *guard = matching_guard(crowd, *lane);
        crowd->judgements[*lane] = judge_blocked(crowd->odds[*lane] + odds_of(guard->chance),
                                                 crowd->step, guard - set->guards);
        crowd->events[*lane] = crowd->longest;
    }
    remove_lanes(&crowd->going, &blocked);
    crowd->going_count -= count;
    for (size_t lane = 0; lane < LANES; lane++)
        crowd->odds[lane] += crowd->step_odds[lane];
}

/* Sorts the lanes by what their events do to the register. */
ALWAYS_INLINE void find_operations(const Crowd *crowd, const Register *target,
                                   Lanes by[OPERATION_COUNT])
{
#pragma GCC unroll 8
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++)
        clear_lanes(&by[operation]);
    for (const Effect *effect = target->effects; effect < target->effects + target->effect_count;
         effect++) {
        const Lanes *tries = &crowd->tries[effect->event];
        if (G_LIKELY(!effect_is_conditional(effect))) {
            add_lanes(&by[effect->operation], tries);
            continue;
        }
        Lanes holds;
        copy_lanes(&holds, tries);
        apply_test(crowd, effect->condition, &holds);
        add_lanes(&by[effect->otherwise], tries);
        remove_lanes(&by[effect->otherwise], &holds);
        add_lanes(&by[effect->operation], &holds);
    }
    Lanes unaffected;
    copy_lanes(&unaffected, &crowd->going);
#pragma GCC unroll 8
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++)
        remove_lanes(&unaffected, &by[operation]);
    add_lanes(&by[target->usual], &unaffected);
}

ALWAYS_INLINE void update_register(const Crowd *crowd, const Register *target, Lanes *reached)
{
    Lanes by[OPERATION_COUNT], below;
    find_operations(crowd, target, by);
    copy_lanes(&below, &reached[0]);
    for (size_t level = 1; level <= target->top; level++) {
        Lanes *here = &reached[level], next;
        copy_lanes(&next, &by[OPERATION_TOGGLE]);
        remove_lanes(&next, here);
        add_lanes(&next, &by[OPERATION_SET]);
        add_common_lanes(&next, &by[OPERATION_KEEP], here);
        add_common_lanes(&next, &by[OPERATION_RAISE], &below);
        if (level < target->top)
            add_common_lanes(&next, &by[OPERATION_LOWER], here + 1);
        if (level <= target->start)
            add_lanes(&next, &by[OPERATION_RESET]);
        copy_lanes(&below, here);
        copy_lanes(here, &next);
    }
}

/* Judges the runs that have no step left. */
ALWAYS_INLINE void end_runs(Crowd *crowd)
{
    uint16_t lanes[LANES];
    size_t count = list_lanes(&crowd->going, lanes);
    uint32_t next_end = UINT32_MAX, step = crowd->step;
    Lanes going = {{}};
    size_t going_count = 0;
    for (size_t index = 0; index < count; index++) {
        size_t lane = lanes[index];
        if (crowd->runs[lane].length > step) {
            next_end = MIN(next_end, crowd->runs[lane].length);
            going.groups[lane / GROUP] |= 1 << lane % GROUP;
            going_count++;
        } else {
            crowd->judgements[lane] = judge_passing(crowd->odds[lane]);
            crowd->events[lane] = crowd->longest;
        }
    }
    crowd->going = going;
    crowd->going_count = going_count;
    crowd->next_end = next_end;
}

/* Whether a step of the whole crowd costs less than a step of each run that is still going. */
static bool is_worth_going_together(const GuardSet *set, size_t count, size_t going_count)
{
    return going_count * COST_OF_STEP >
           count * COST_OF_LANE + set->index->vectors_in_step * COST_OF_VECTOR;
}

static void gather(Crowd *crowd)
{
    uint32_t shortest = UINT32_MAX, longest = 0;
    for (size_t lane = 0; lane < crowd->count; lane++) {
        const Run *run = &crowd->runs[lane];
        crowd->events[lane] = run->events;
        shortest = MIN(shortest, run->length);
        if (run->length > longest) {
            longest = run->length;
            crowd->longest = run->events;
        }
    }
    for (size_t lane = crowd->count; lane % GROUP; lane++)
        crowd->events[lane] = crowd->longest;
    crowd->step = 0;
    crowd->next_end = shortest;
    crowd->going_count = crowd->count;
    for (size_t group = 0; group < GROUPS; group++)
        crowd->going.groups[group] =
            (1 << MIN(crowd->count - MIN(GROUP * group, crowd->count), GROUP)) - 1;
    memset(crowd->odds, 0, sizeof crowd->odds);
    for (size_t index = 0; index < crowd->set->register_count; index++) {
        const Register *target = &crowd->set->registers[index];
        for (unsigned level = 0; level <= target->top; level++)
            memset(&crowd->reached[index][level], level <= target->start ? 0xff : 0, sizeof(Lanes));
    }
}

/* Lets the last few runs go on alone. */
static void disperse(const Crowd *crowd)
{
    const GuardSet *set = crowd->set;
    uint16_t lanes[LANES];
    size_t count = list_lanes(&crowd->going, lanes);
    for (const uint16_t *lane = lanes; lane < lanes + count; lane++) {
        uint8_t values[MAX_REGISTERS];
        for (size_t index = 0; index < set->register_count; index++) {
            values[index] = 0;
            for (unsigned level = 1; level <= set->registers[index].top; level++)
                values[index] += has_lane(&crowd->reached[index][level], *lane);
        }
        crowd->judgements[*lane] =
            walk_alone(set, &crowd->runs[*lane], crowd->step, crowd->odds[*lane], values);
    }
}

VECTORISED static void walk_together(Crowd *crowd)
{
    const GuardSet *set = crowd->set;
    for (;; crowd->step++) {
        if (crowd->step == crowd->next_end)
            end_runs(crowd);
        if (!is_worth_going_together(set, crowd->count, crowd->going_count))
            return;
        fetch_events(crowd);
        find_tries(crowd);
        apply_guards(crowd);
        for (size_t index = 0; index < set->register_count; index++)
            update_register(crowd, &set->registers[index], crowd->reached[index]);
    }
}

static void predict_in_crowds(const GuardSet *set, const Run *runs, size_t count,
                              Judgement *judgements)
{
    size_t used = set->event_count + set->guard_count;
    Lanes *vectors =
        g_aligned_alloc(used + set->index->level_count + 1, sizeof(Lanes), sizeof(Lanes));
    g_autofree Lanes **reached = g_new(Lanes *, set->register_count);
    for (size_t index = 0; index < set->register_count; used += set->registers[index++].top + 1)
        reached[index] = vectors + used;
    Crowd crowd = {
        .set = set, .tries = vectors, .matches = vectors + set->event_count, .reached = reached};
    for (size_t first = 0; first < count; first += LANES) {
        crowd.runs = runs + first;
        crowd.judgements = judgements + first;
        crowd.count = MIN(LANES, count - first);
        gather(&crowd);
        walk_together(&crowd);
        disperse(&crowd);
    }
    g_aligned_free(vectors);
}

void guard_set_predict(const GuardSet *set, const Run *runs, size_t count, Judgement *judgements)
{
    if (is_worth_going_together(set, MIN(count, LANES), MIN(count, LANES))) {
        predict_in_crowds(set, runs, count, judgements);
        return;
    }
    for (size_t index = 0; index < count; index++) {
        uint8_t values[MAX_REGISTERS];
        guard_set_start(set, values);
        judgements[index] = walk_alone(set, &runs[index], 0, 0, values);
    }
}
