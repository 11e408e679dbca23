#include "automata/state_set.h"

#include "base/random.h"

void state_set_clear(StateSet *set)
{
    g_free(set->states);
    g_free(set->slots);
    *set = (StateSet){.state_size = set->state_size};
}

static uint64_t hash_state(const uint8_t *state, size_t size)
{
    uint64_t hash = 0;
    for (; size >= sizeof hash; size -= sizeof hash, state += sizeof hash) {
        uint64_t word;
        memcpy(&word, state, sizeof word);
        hash = mix_bits(hash + word + 1);
    }
    uint64_t rest = 0;
    while (size--)
        rest = rest << 8 | *state++;
    return mix_bits(hash + rest);
}

/* The slot that holds `state`, or the empty one where it belongs. */
static uint32_t *find_slot(const StateSet *set, const void *state)
{
    size_t mask = 2 * (size_t)set->capacity - 1;
    size_t slot = hash_state(state, set->state_size) & mask;
    while (set->slots[slot] &&
           memcmp(state_set_at(set, set->slots[slot] - 1), state, set->state_size) != 0)
        slot = (slot + 1) & mask;
    return &set->slots[slot];
}

static bool grow(StateSet *set, whyseq_error **error)
{
    if (set->capacity > UINT32_MAX / 2)
        return fail(error, WHYSEQ_ERROR_LIMIT, "an automaton has too many states to number");
    g_auto(StateSet) larger = {
        .state_size = set->state_size, .count = set->count, .capacity = MAX(16, 2 * set->capacity)};
    const char *purpose = "the states of an automaton";
    larger.states = allocate_large(larger.capacity, MAX(set->state_size, 1), purpose, error);
    larger.slots = allocate_large(larger.capacity, 2 * sizeof *larger.slots, purpose, error);
    if (!larger.states || !larger.slots)
        return false;
    if (set->count)
        memcpy(larger.states, set->states, set->count * set->state_size);
    for (uint32_t number = 0; number < set->count; number++)
        *find_slot(&larger, state_set_at(set, number)) = number + 1;
    StateSet smaller = *set;
    *set = larger;
    larger = smaller;
    return true;
}

uint32_t state_set_add(StateSet *set, const void *state, whyseq_error **error)
{
    if (set->count == set->capacity && !grow(set, error))
        return NO_STATE;
    uint32_t *slot = find_slot(set, state);
    if (!*slot) {
        memcpy(set->states + set->count * set->state_size, state, set->state_size);
        *slot = ++set->count;
    }
    return *slot - 1;
}

bool state_set_add_new(StateSet *set, const void *state)
{
    uint32_t known = set->count;
    return state_set_add(set, state, nullptr) == known;
}
