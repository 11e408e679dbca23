/* Byte strings of one size, numbered in the order in which they were first added. */
#pragma once

#include "base/error.h"

typedef struct {
    size_t state_size;
    uint32_t count;
    uint32_t capacity;
    uint8_t *states;
    uint32_t *slots; /* 2 * capacity entries: a state's number plus 1, or 0. */
} StateSet;

constexpr uint32_t NO_STATE = UINT32_MAX;

/* An empty set is {.state_size = size}. */
void state_set_clear(StateSet *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StateSet, state_set_clear)

/* The number of `state`, which is `count` before the call if it is new. NO_STATE and an error if
 * memory runs out. */
uint32_t state_set_add(StateSet *set, const void *state, whyseq_error **error);

/* Adds `state`, and says whether it is new. False also if memory runs out. */
bool state_set_add_new(StateSet *set, const void *state);

/* Not aligned, and valid only until the next addition. */
static inline const void *state_set_at(const StateSet *set, uint32_t number)
{
    return set->states + number * set->state_size;
}
