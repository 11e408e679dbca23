/* Finding bytes in text a vector at a time. Bit n of a mask stands for byte n. */
#pragma once

#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/vector.h"

typedef uint8_t Bytes __attribute__((vector_size(16)));

ALWAYS_INLINE Bytes load_bytes(const char *text)
{
    Bytes bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

ALWAYS_INLINE uint64_t mask_of(Bytes comparison)
{
#ifdef __SSE2__
    return (uint64_t)_mm_movemask_epi8((__m128i)comparison);
#else
    typedef uint64_t Halves __attribute__((vector_size(16)));
    /* The product gathers one bit of each byte in the top byte. */
    Halves bits = (((Halves)comparison & 0x0101010101010101U) * 0x0102040810204080U) >> 56;
    return bits[0] | bits[1] << 8;
#endif
}

/* A gap is a space or a control character. */
ALWAYS_INLINE uint64_t gaps_in_16(const char *text)
{
    return mask_of((Bytes)(load_bytes(text) <= ' '));
}

ALWAYS_INLINE uint64_t gaps_in_64(const char *text)
{
    uint64_t mask = 0;
    for (int done = 0; done < 64; done += 16)
        mask |= gaps_in_16(text + done) << done;
    return mask;
}

ALWAYS_INLINE uint64_t matches_in_64(const char *text, uint8_t wanted)
{
    uint64_t mask = 0;
    for (int done = 0; done < 64; done += 16)
        mask |= mask_of((Bytes)(load_bytes(text + done) == wanted)) << done;
    return mask;
}

/* Of 64 numbers rather than bytes. */
ALWAYS_INLINE uint64_t at_least_in_64(const uint16_t *numbers, uint16_t least)
{
    char flags[64];
    for (size_t index = 0; index < sizeof flags; index++)
        flags[index] = (char)(numbers[index] >= least);
    return matches_in_64(flags, true);
}

ALWAYS_INLINE uint64_t first_bits(size_t count)
{
    return count < 64 ? ((uint64_t)1 << count) - 1 : UINT64_MAX;
}
