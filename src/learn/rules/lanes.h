/* A set of the runs that take a step together, as one bit each. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/vector.h"

enum {
    LANES = 512,
    GROUP = 16, /* Lanes whose bits make one integer. */
    GROUPS = LANES / GROUP
};

/* Two vectors rather than one, which without AVX-512 would be copied through memory at each use. */
typedef uint16_t HalfOfLanes __attribute__((vector_size(LANES / 16)));
typedef union {
    alignas(LANES / 8) uint16_t groups[GROUPS];
    HalfOfLanes in[2];
} Lanes;

// NOLINTNEXTLINE(bugprone-macro-parentheses): `half` is declared here.
#define EACH_HALF(half) _Pragma("GCC unroll 2") for (size_t half = 0; (half) < 2; (half)++)

ALWAYS_INLINE void clear_lanes(Lanes *lanes)
{
    EACH_HALF (half)
        lanes->in[half] = (HalfOfLanes){};
}

ALWAYS_INLINE void copy_lanes(Lanes *lanes, const Lanes *others)
{
    EACH_HALF (half)
        lanes->in[half] = others->in[half];
}

ALWAYS_INLINE void add_lanes(Lanes *lanes, const Lanes *others)
{
    EACH_HALF (half)
        lanes->in[half] |= others->in[half];
}

ALWAYS_INLINE void add_common_lanes(Lanes *lanes, const Lanes *some, const Lanes *others)
{
    EACH_HALF (half)
        lanes->in[half] |= some->in[half] & others->in[half];
}

ALWAYS_INLINE void remove_lanes(Lanes *lanes, const Lanes *others)
{
    EACH_HALF (half)
        lanes->in[half] &= ~others->in[half];
}

ALWAYS_INLINE bool has_lane(const Lanes *lanes, size_t lane)
{
    return lanes->groups[lane / GROUP] >> lane % GROUP & 1;
}

/* Writes the lanes' numbers, and returns how many there are. */
ALWAYS_INLINE size_t list_lanes(const Lanes *lanes, uint16_t *numbers)
{
    size_t count = 0;
    for (size_t first = 0; first < LANES; first += 64) {
        const uint16_t *four = lanes->groups + first / GROUP;
        uint64_t bits =
            four[0] | (uint64_t)four[1] << 16 | (uint64_t)four[2] << 32 | (uint64_t)four[3] << 48;
        for (; bits; bits &= bits - 1)
            numbers[count++] = (uint16_t)(first + (size_t)__builtin_ctzll(bits));
    }
    return count;
}
