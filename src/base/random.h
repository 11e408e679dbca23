/* Random numbers with explicit state (SplitMix64). */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

/* A bijection that scatters bits; also serves to hash integers. */
static inline uint64_t mix_bits(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Each `stream` of a seed is independent: give every parallel task its own. */
static inline Random random_new(uint64_t seed, uint64_t stream)
{
    return (Random){mix_bits(mix_bits(seed + 1) + stream)};
}

static inline uint64_t random_next(Random *random)
{
    return mix_bits(random->state += 0x9e3779b97f4a7c15U);
}

static inline uint32_t random_below(Random *random, uint32_t bound)
{
    return (uint32_t)(((random_next(random) >> 32) * bound) >> 32);
}

/* Uniform in [0, 1). */
static inline double random_real(Random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

double random_normal(Random *random);
void random_shuffle(Random *random, void *items, size_t count, size_t item_size);
