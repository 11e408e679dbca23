/* The look-up tables of a guard set. */
#pragma once

#include "learn/rules/guard_set.h"

/* An effect, and the register that it changes. */
typedef struct {
    uint32_t target;
    Effect effect;
} Change;

struct GuardIndex {
    /* An event's entries are those from first[event] up to first[event + 1]. */
    uint32_t *first_guard, *first_change;
    const Guard **guards;   /* Likeliest first. */
    Change *changes;        /* In register order. */
    uint32_t *restless;     /* The registers whose usual operation changes them, then UINT32_MAX. */
    float *base_odds;       /* For each event. */
    size_t level_count;     /* Of all registers, level 0 included. */
    size_t vectors_in_step; /* The events, tests, effects and levels that a crowd's step visits. */
};

static inline float odds_of(float chance)
{
    return chance / (1 - chance);
}
