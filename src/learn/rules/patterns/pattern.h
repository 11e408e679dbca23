/* The language of failure patterns: phrases, counters, patterns of a step, and rules of a run. */
#pragma once

#include "runs/run.h"

/* Stands before the first event of a run and after the last. Reaching the end is a step too. */
#define BOUNDARY NO_EVENT

constexpr int MAX_PHRASE = 11;
constexpr int MAX_CONDITIONS = 2;
constexpr int MAX_CLAUSES = 3;
constexpr int MAX_COUNTER = 16383;

/* These structs have no padding and keep unused parts zero, so their bytes can be
 * compared and hashed. */

/* Events in a row. It occurs at the step of its last event; the empty phrase at every step. */
typedef struct {
    uint16_t length;
    Event events[MAX_PHRASE];
} Phrase;

/* The operations of a counter, in the order in which one step applies them. */
typedef enum {
    TRIGGER_RAISE,
    TRIGGER_LOWER,
    TRIGGER_CLEAR,
    TRIGGER_COUNT,
} Trigger;

/* A register that phrases drive. It starts at 0 and never falls below. */
typedef struct {
    Phrase triggers[TRIGGER_COUNT];
} Counter;

/* Whether a counter had reached `level` before this step, or with `below`, whether it had not. */
typedef struct {
    Counter counter;
    uint16_t level;
    uint16_t below;
} Condition;

/* Matches a step at which its phrase occurs and its conditions hold. A `broken` pattern has no
 * conditions, and matches where anything but the phrase's last event follows the rest of it. */
typedef struct {
    Phrase phrase;
    uint16_t broken;
    uint16_t condition_count;
    Condition conditions[MAX_CONDITIONS];
} Pattern;

/* Whether a pattern matches at least `level` steps of a run, or with `below`, fewer. */
typedef struct {
    uint32_t pattern;
    uint32_t level;
    uint32_t below;
} Clause;

/* Fires on a run for which all its clauses hold. */
typedef struct {
    Clause clauses[MAX_CLAUSES];
    uint32_t clause_count;
} PatternRule;

/* Only the raising phrase counts when it is empty. */
static inline bool counter_has(const Counter *counter, Trigger trigger)
{
    return trigger == TRIGGER_RAISE || counter->triggers[trigger].length > 0;
}

/* Where the condition's counter saturates: far enough above its level to come down again. */
static inline uint16_t condition_top(const Condition *condition)
{
    if (!counter_has(&condition->counter, TRIGGER_LOWER))
        return condition->level;
    return MIN((1U << g_bit_storage(MAX(4U * condition->level, 63))) - 1, MAX_COUNTER);
}

static inline bool phrase_is_end(const Phrase *phrase)
{
    return phrase->length == 1 && phrase->events[0] == BOUNDARY;
}

static inline Phrase phrase_part(const Phrase *phrase, unsigned start, unsigned length)
{
    Phrase part = {.length = length};
    memcpy(part.events, phrase->events + start, length * sizeof(Event));
    return part;
}

static inline bool pattern_rule_fires(const PatternRule *rule, const uint32_t *counts)
{
    bool fires = true;
    for (unsigned index = 0; index < rule->clause_count; index++) {
        const Clause *clause = &rule->clauses[index];
        fires &= (counts[clause->pattern] >= clause->level) != clause->below;
    }
    return fires;
}

/* Whether the rule, once it fires, does so whatever follows. */
static inline bool pattern_rule_is_final(const PatternRule *rule)
{
    for (unsigned index = 0; index < rule->clause_count; index++)
        if (rule->clauses[index].below)
            return false;
    return true;
}

/* "fails when ...", for a rule over `patterns`. Release it with g_free. */
char *pattern_rule_sentence(const PatternRule *rule, const Pattern *patterns,
                            const Alphabet *alphabet);
