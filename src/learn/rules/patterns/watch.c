#include "learn/rules/patterns/watch.h"

#include "base/vector.h"

constexpr int CLAUSES = 8; /* In a group. */

/* For each clause of a group, or for each of its conditions. As a mask, -1 means yes. */
typedef int32_t ByClause __attribute__((vector_size(CLAUSES * sizeof(int32_t)), aligned(4)));
typedef int16_t ByCondition __attribute__((vector_size(sizeof(ByClause)), aligned(4)));
static_assert(sizeof(ByCondition) == CLAUSES * MAX_CONDITIONS * sizeof(int16_t));

/* What the phrases that occur at a node of the index do. */
typedef struct {
    ByClause patterns; /* A mask. Of a broken pattern, all but its last event has occurred. */
    ByCondition changes, ceilings; /* A counter is changed, and held between 0 and its ceiling. */
} Occurrences;

typedef struct {
    ByClause levels, broken, last_events;
    ByCondition condition_levels, below, tops;
    Occurrences *nodes;
} Group;

struct Watch {
    const RuleBook *list;
    PhraseIndex *index;
    Group *groups; /* The clauses are numbered through, rule by rule. */
    size_t group_count;
};

/* Whose phrase one of the index is. */
typedef struct {
    size_t clause;
    unsigned condition;
    Trigger trigger; /* TRIGGER_COUNT for the pattern's own. */
} Owner;

typedef struct {
    GArray *phrases, *owners;
} Plan;

static void plan_phrase(Plan *plan, Phrase phrase, Owner owner)
{
    g_array_append_val(plan->phrases, phrase);
    g_array_append_val(plan->owners, owner);
}

static void plan_clause(Watch *watch, Plan *plan, const Clause *clause, size_t number)
{
    const Pattern *pattern = &book_patterns(watch->list)[clause->pattern];
    const Phrase *phrase = &pattern->phrase;
    Group *group = &watch->groups[number / CLAUSES];
    size_t lane = number % CLAUSES;
    group->levels[lane] = (int32_t)clause->level;
    group->broken[lane] = -pattern->broken;
    group->last_events[lane] = phrase->events[phrase->length - 1];
    plan_phrase(plan, phrase_part(phrase, 0, phrase->length - pattern->broken),
                (Owner){number, .trigger = TRIGGER_COUNT});
    for (unsigned index = 0; index < pattern->condition_count; index++) {
        const Condition *condition = &pattern->conditions[index];
        group->condition_levels[lane * MAX_CONDITIONS + index] = (int16_t)condition->level;
        group->below[lane * MAX_CONDITIONS + index] = (int16_t)-condition->below;
        group->tops[lane * MAX_CONDITIONS + index] = (int16_t)condition_top(condition);
        for (Trigger trigger = 0; trigger < TRIGGER_COUNT; trigger++)
            if (counter_has(&condition->counter, trigger))
                plan_phrase(plan, condition->counter.triggers[trigger],
                            (Owner){number, index, trigger});
    }
}

/* A counter's triggers come in their order. */
static void note_occurrence(Occurrences *here, Owner owner)
{
    size_t lane = owner.clause % CLAUSES * MAX_CONDITIONS + owner.condition;
    if (owner.trigger == TRIGGER_RAISE) {
        here->changes[lane]++;
    } else if (owner.trigger == TRIGGER_LOWER) {
        here->changes[lane]--;
        here->ceilings[lane]--;
    } else if (owner.trigger == TRIGGER_CLEAR) {
        here->ceilings[lane] = 0;
    } else {
        here->patterns[owner.clause % CLAUSES] = -1;
    }
}

static bool note_occurrences(Watch *watch, const Owner *owners, whyseq_error **error)
{
    const PhraseIndex *index = watch->index;
    Occurrences *all = allocate_large(watch->group_count * index->node_count + 1, sizeof *all,
                                      "the failure rules", error);
    if (!all)
        return false;
    for (size_t group = 0; group <= watch->group_count; group++)
        watch->groups[group].nodes = all + group * index->node_count;
    for (uint32_t node = 0; node < index->node_count; node++) {
        for (Group *group = watch->groups; group < watch->groups + watch->group_count; group++)
            group->nodes[node].ceilings = group->tops;
        for (uint32_t place = index->starts[node]; place < index->starts[node + 1]; place++) {
            Owner owner = owners[index->items[place]];
            note_occurrence(&watch->groups[owner.clause / CLAUSES].nodes[node], owner);
        }
    }
    return true;
}

Watch *watch_new(const RuleBook *list, size_t event_count, whyseq_error **error)
{
    g_autoptr(Watch) watch = g_new(Watch, 1);
    *watch = (Watch){list, .groups = g_new0(Group, list->rules.count * MAX_CLAUSES / CLAUSES + 2)};
    g_autoptr(GArray) phrases = g_array_new(false, false, sizeof(Phrase));
    g_autoptr(GArray) owners = g_array_new(false, false, sizeof(Owner));
    size_t number = 0;
    for (uint32_t rule = 0; rule < list->rules.count; rule++)
        for (unsigned clause = 0; clause < book_rules(list)[rule].clause_count; clause++)
            plan_clause(watch, &(Plan){phrases, owners}, &book_rules(list)[rule].clauses[clause],
                        number++);
    watch->group_count = (number + CLAUSES - 1) / CLAUSES;
    watch->index = phrase_index_new((Phrase *)phrases->data, phrases->len, event_count, error);
    if (!watch->index || !note_occurrences(watch, (Owner *)owners->data, error))
        return nullptr;
    return g_steal_pointer(&watch);
}

void watch_free(Watch *watch)
{
    if (!watch)
        return;
    phrase_index_free(watch->index);
    g_free(watch->groups[0].nodes);
    g_free(watch->groups);
    g_free(watch);
}

/* A group part of the way through a run. */
typedef struct {
    uint32_t node;
    ByCondition counters;
    ByClause occurred; /* The `patterns` of the node. */
    ByClause missing;  /* How many more matches each clause needs to reach its level. */
    ByClause steps;    /* Taken while it needed any. */
} Progress;

ALWAYS_INLINE void take_step(const PhraseIndex *index, const Group *group, Progress *at,
                             Event event)
{
    at->node = phrase_index_step(index, at->node, event);
    const Occurrences *here = &group->nodes[at->node];
    ByClause holds = (ByClause)((at->counters >= group->condition_levels) ^ group->below) == -1;
    ByClause broke = at->occurred & (group->last_events != event);
    at->occurred = here->patterns;
    at->steps -= at->missing > 0;
    at->missing += (group->broken & broke) | (~group->broken & at->occurred & holds);
    ByCondition changed = at->counters + here->changes, ceilings = here->ceilings, held;
    for (size_t lane = 0; lane < CLAUSES * MAX_CONDITIONS; lane++)
        held[lane] = MAX(MIN(changed[lane], ceilings[lane]), 0);
    at->counters = held;
}

/* The step at which each clause's level is reached. Ending the run is step `length` + 1, and any
 * higher number means never. */
ALWAYS_INLINE void find_levels(const PhraseIndex *index, const Group *group, const Run *run,
                               ByClause *reached)
{
    Progress at = {.node = index->start,
                   .occurred = group->nodes[index->start].patterns,
                   .missing = group->levels};
    for (uint32_t step = 0; step < run->length; step++)
        take_step(index, group, &at, run->events[step]);
    take_step(index, group, &at, BOUNDARY);
    *reached = at.steps - (at.missing > 0);
}

ALWAYS_INLINE Firing first_firing(const RuleBook *list, const int32_t *reached, uint32_t length)
{
    Firing at_end = {NOT_FIRED}, earliest = {NOT_FIRED, length + 1};
    for (uint32_t number = 0; number < list->rules.count; number++) {
        const PatternRule *rule = &book_rules(list)[number];
        bool fires = true;
        uint32_t settled = 0;
        for (unsigned index = 0; index < rule->clause_count; index++, reached++) {
            fires &= ((uint32_t)*reached <= length + 1) != rule->clauses[index].below;
            settled = MAX(settled, rule->clauses[index].below ? 0 : (uint32_t)*reached);
        }
        if (!fires)
            continue;
        if (settled < earliest.step && pattern_rule_is_final(rule))
            earliest = (Firing){(int32_t)number, settled};
        if (at_end.rule == NOT_FIRED)
            at_end = (Firing){(int32_t)number, settled ? MIN(settled, length) : length};
    }
    return earliest.rule == NOT_FIRED ? at_end : earliest;
}

VECTORISED static void judge_runs(const Watch *watch, const Run *runs, size_t count,
                                  ByClause *reached, Firing *firings)
{
    for (size_t index = 0; index < count; index++) {
        for (size_t group = 0; group < watch->group_count; group++)
            find_levels(watch->index, &watch->groups[group], &runs[index], &reached[group]);
        firings[index] = first_firing(watch->list, (const int32_t *)reached, runs[index].length);
    }
}

void watch_judge(const Watch *watch, const Run *runs, size_t count, Firing *firings)
{
    g_autofree ByClause *reached = g_new(ByClause, watch->group_count);
    judge_runs(watch, runs, count, reached, firings);
}
