#include "learn/rules/guard_index.h"

#include <stdlib.h>

GuardSet *guard_set_new(size_t event_count, size_t register_count, size_t guard_count)
{
    GuardSet *set = g_new(GuardSet, 1);
    *set = (GuardSet){.event_count = event_count,
                      .registers = g_new0(Register, register_count),
                      .register_count = register_count,
                      .guards = g_new0(Guard, guard_count),
                      .guard_count = guard_count,
                      .base_chances = g_new0(float, event_count)};
    return set;
}

static void index_free(GuardIndex *index)
{
    g_free(index->first_guard);
    g_free(index->first_change);
    g_free(index->guards);
    g_free(index->changes);
    g_free(index->restless);
    g_free(index->base_odds);
    g_free(index);
}

void guard_set_free(GuardSet *set)
{
    if (!set)
        return;
    for (size_t index = 0; index < set->register_count; index++)
        g_free(set->registers[index].effects);
    for (size_t index = 0; index < set->guard_count; index++)
        g_free(set->guards[index].example);
    g_clear_pointer(&set->index, index_free);
    g_free(set->registers);
    g_free(set->guards);
    g_free(set->base_chances);
    g_free(set);
}

int likeliest_guard_first(const void *left_item, const void *right_item)
{
    const Guard *left = *(const Guard *const *)left_item;
    const Guard *right = *(const Guard *const *)right_item;
    if (left->chance != right->chance)
        return left->chance > right->chance ? -1 : 1;
    return left < right ? -1 : 1;
}

static int by_event_and_chance(const void *left, const void *right)
{
    int order = (*(const Guard *const *)left)->event - (*(const Guard *const *)right)->event;
    return order ? order : likeliest_guard_first(left, right);
}

/* Turns the count of each event's entries into the position after its last. */
static uint32_t accumulate(uint32_t *counts, size_t event_count)
{
    for (size_t event = 1; event <= event_count; event++)
        counts[event] += counts[event - 1];
    return counts[event_count];
}

static void index_guards(const GuardSet *set, GuardIndex *index)
{
    index->first_guard = g_new0(uint32_t, set->event_count + 1);
    index->guards = g_new(const Guard *, set->guard_count + 1);
    for (size_t place = 0; place < set->guard_count; place++) {
        index->guards[place] = &set->guards[place];
        index->first_guard[set->guards[place].event + 1]++;
    }
    accumulate(index->first_guard, set->event_count);
    qsort(index->guards, set->guard_count, sizeof *index->guards, by_event_and_chance);
}

static void index_changes(const GuardSet *set, GuardIndex *index)
{
    index->first_change = g_new0(uint32_t, set->event_count + 1);
    uint32_t *restless = index->restless = g_new(uint32_t, set->register_count + 1);
    for (uint32_t target = 0; target < set->register_count; target++) {
        if (set->registers[target].usual != OPERATION_KEEP)
            *restless++ = target;
        for (uint32_t place = 0; place < set->registers[target].effect_count; place++)
            index->first_change[set->registers[target].effects[place].event]++;
    }
    *restless = UINT32_MAX;
    index->changes = g_new(Change, accumulate(index->first_change, set->event_count));
    for (uint32_t target = set->register_count; target-- > 0;)
        for (uint32_t place = 0; place < set->registers[target].effect_count; place++) {
            Effect effect = set->registers[target].effects[place];
            index->changes[--index->first_change[effect.event]] = (Change){target, effect};
        }
}

static void index_for_crowds(const GuardSet *set, GuardIndex *index)
{
    index->base_odds = g_new(float, set->event_count);
    for (size_t event = 0; event < set->event_count; event++)
        index->base_odds[event] = odds_of(set->base_chances[event]);
    for (size_t target = 0; target < set->register_count; target++)
        index->level_count += set->registers[target].top + 1;
    index->vectors_in_step = set->event_count / 8 + MAX_TESTS * set->guard_count +
                             index->first_change[set->event_count] + index->level_count;
}

void guard_set_index(GuardSet *set)
{
    g_clear_pointer(&set->index, index_free);
    set->index = g_new0(GuardIndex, 1);
    set->blocking_count = 0;
    for (size_t place = 0; place < set->guard_count; place++)
        set->blocking_count += guard_blocks(&set->guards[place]);
    index_guards(set, set->index);
    index_changes(set, set->index);
    index_for_crowds(set, set->index);
}

void guard_set_start(const GuardSet *set, uint8_t *values)
{
    for (size_t index = 0; index < set->register_count; index++)
        values[index] = set->registers[index].start;
}

/* Applies the usual operation to the restless registers below `end`, and returns the next one. */
static const uint32_t *apply_usual(const GuardSet *set, uint8_t *values, const uint32_t *restless,
                                   uint32_t end)
{
    for (; *restless < end; restless++) {
        const Register *target = &set->registers[*restless];
        values[*restless] = register_apply(target, target->usual, values[*restless]);
    }
    return restless;
}

void guard_set_advance(const GuardSet *set, uint8_t *values, Event event)
{
    const GuardIndex *index = set->index;
    const uint32_t *restless = index->restless;
    for (uint32_t place = index->first_change[event]; place < index->first_change[event + 1];
         place++) {
        const Change *change = &index->changes[place];
        restless = apply_usual(set, values, restless, change->target);
        restless += *restless == change->target;
        Operation operation = test_holds(change->effect.condition, values)
                                  ? change->effect.operation
                                  : change->effect.otherwise;
        values[change->target] =
            register_apply(&set->registers[change->target], operation, values[change->target]);
    }
    apply_usual(set, values, restless, set->register_count);
}

const Guard *guard_set_match(const GuardSet *set, const uint8_t *values, Event event)
{
    const GuardIndex *index = set->index;
    for (uint32_t place = index->first_guard[event]; place < index->first_guard[event + 1]; place++)
        if (guard_matches(index->guards[place], values))
            return index->guards[place];
    return nullptr;
}

Judgement guard_set_judge(const GuardSet *set, const uint8_t *values, Event event)
{
    const Guard *guard = guard_set_match(set, values, event);
    if (guard && guard_blocks(guard))
        return (Judgement){WHYSEQ_BLOCKED, guard->chance, 0, guard - set->guards};
    return (Judgement){WHYSEQ_PASS, guard ? guard->chance : set->base_chances[event], 0, NO_RULE};
}
