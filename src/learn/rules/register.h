/* Registers: the flags and bounded counters in which guards remember a run's past. */
#pragma once

#include "runs/run.h"

constexpr int MAX_TOP = 32;

typedef enum {
    OPERATION_KEEP,
    OPERATION_SET, /* To the top. */
    OPERATION_CLEAR,
    OPERATION_RAISE,  /* By one, unless at the top. */
    OPERATION_LOWER,  /* By one, unless at 0. */
    OPERATION_TOGGLE, /* Flags only. */
    OPERATION_RESET,  /* To the start. */
    OPERATION_COUNT,
} Operation;

/* Whether a register has reached `level`, or with `below`, whether it has not. */
typedef struct {
    uint16_t index;
    uint8_t level;
    bool below;
} Test;

/* What one event does to one register. The condition reads the values from before the event, and
 * only of a later register: so registers can be updated in place, first to last. An effect without
 * a condition has equal operations and a condition of all zeros, which always holds. */
typedef struct {
    Event event;
    uint8_t operation; /* If the condition holds. */
    uint8_t otherwise;
    Test condition;
} Effect;

/* A value from 0 to `top`. A flag is a register whose top is 1. */
typedef struct {
    uint8_t top;
    uint8_t start;
    uint8_t usual; /* The operation of every event that has no effect of its own. */
    uint32_t effect_count;
    Effect *effects; /* In event order, at most one an event. */
} Register;

static inline bool test_holds(Test test, const uint8_t *values)
{
    return (values[test.index] >= test.level) != test.below;
}

static inline bool effect_is_conditional(const Effect *effect)
{
    return effect->operation != effect->otherwise;
}

static inline uint8_t register_apply(const Register *target, Operation operation, uint8_t value)
{
    const uint8_t results[OPERATION_COUNT] = {
        [OPERATION_KEEP] = value,
        [OPERATION_SET] = target->top,
        [OPERATION_CLEAR] = 0,
        [OPERATION_RAISE] = value + (value < target->top),
        [OPERATION_LOWER] = value - (value > 0),
        [OPERATION_TOGGLE] = !value,
        [OPERATION_RESET] = target->start,
    };
    return results[operation];
}
