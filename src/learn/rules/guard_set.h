/* Guards: for each event, the rules that say when it is blocked. */
#pragma once

#include "learn/rules/register.h"
#include "model/learner.h"

constexpr int MAX_TESTS = 4;
constexpr int MAX_REGISTERS = 4096;

/* Matches a step that tries `event` while all its tests hold. */
typedef struct {
    Event event;
    uint8_t test_count;
    Test tests[MAX_TESTS];
    float chance; /* That such a step is blocked. */
    /* Training steps at which this was the likeliest rule that matched. */
    uint64_t held, exceptions;
    Event *example;
    uint32_t example_length;
} Guard;

/* A guard that does not block only raises the score. */
static inline bool guard_blocks(const Guard *guard)
{
    return guard->chance > 0.5F;
}

static inline bool guard_matches(const Guard *guard, const uint8_t *values)
{
    for (unsigned index = 0; index < guard->test_count; index++)
        if (!test_holds(guard->tests[index], values))
            return false;
    return true;
}

/* Sorts pointers to the guards of one set into the order in which they are tried. */
int likeliest_guard_first(const void *left_item, const void *right_item);

typedef struct GuardIndex GuardIndex;

/* Its state is one byte a register. A step is blocked if any blocking guard matches it. */
typedef struct {
    size_t event_count;
    Register *registers;
    size_t register_count;
    /* The blocking guards come first, strongest first: a position here is a Judgement's `rule`. */
    Guard *guards;
    size_t guard_count, blocking_count;
    float *base_chances;   /* For each event, the chance of a block when no guard matches. */
    uint64_t blocked_runs; /* In training. */
    GuardIndex *index;
} GuardSet;

/* Registers and guards are zeroed, for the caller to fill in before guard_set_index. */
GuardSet *guard_set_new(size_t event_count, size_t register_count, size_t guard_count);
void guard_set_free(GuardSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GuardSet, guard_set_free)
/* Prepares the look-up tables of what follows. Call it again after any change. */
void guard_set_index(GuardSet *set);

void guard_set_start(const GuardSet *set, uint8_t *values);
void guard_set_advance(const GuardSet *set, uint8_t *values, Event event);
/* The likeliest guard that matches, or null. */
const Guard *guard_set_match(const GuardSet *set, const uint8_t *values, Event event);
Judgement guard_set_judge(const GuardSet *set, const uint8_t *values, Event event);
/* As the `predict` of a Learner. */
void guard_set_predict(const GuardSet *set, const Run *runs, size_t count, Judgement *judgements);

/* The automaton of one blocking guard, or of the WHOLE_MODEL. */
Dfa *guard_set_automaton(const GuardSet *set, int32_t rule, size_t state_limit,
                         whyseq_error **error);

json_t *guard_set_save(const GuardSet *set);
GuardSet *guard_set_load(const json_t *json, size_t event_count, whyseq_error **error);
