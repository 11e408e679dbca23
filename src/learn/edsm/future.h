/* What is known of the runs that go on from a node, over two events, as bits.
 *
 * The continuation of `length` events that spell the binary number `value`, first event highest,
 * is bit 2^length + value. So those of one length are a block, whose halves belong to the node's
 * two children. Lengths up to 5 share the first word. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/vector.h"

/* 64 continuations: those known to pass, and those known to fail. */
typedef uint64_t FutureWord __attribute__((vector_size(16)));

/* The bit of the empty continuation, which is the node's own verdict. */
constexpr int OWN_BIT = 2;

/* For continuations of up to `height` events. */
ALWAYS_INLINE size_t future_words(unsigned height)
{
    return height < 6 ? 1 : (size_t)1 << (height - 5);
}

/* Writes the future of a child, which is one lower. */
ALWAYS_INLINE void future_of_child(const FutureWord *future, unsigned height, unsigned event,
                                   FutureWord *child)
{
    FutureWord first = {};
    if (height >= 6)
        first = future[1] >> 32 * event << 32;
    for (unsigned bits = 1; bits < 32; bits *= 2)
        first |= (future[0] >> (2 + event) * bits & (((uint64_t)1 << bits) - 1)) << bits;
    child[0] = first;
    for (size_t words = 1; words < future_words(height - 1); words *= 2)
        for (size_t word = 0; word < words; word++)
            child[words + word] = future[(2 + event) * words + word];
}

/* A parent's block of 2 * `bits` continuations, up to 32, from its children's first words. */
ALWAYS_INLINE FutureWord join_blocks(FutureWord first, FutureWord second, unsigned bits)
{
    uint64_t block = (((uint64_t)1 << bits) - 1) << bits;
    return (first & block) << bits | (second & block) << 2 * bits;
}

ALWAYS_INLINE unsigned count_known(FutureWord word)
{
    return (unsigned)__builtin_popcountll(word[0] | word[1]);
}

/* In pairs, because with AVX2 a wider vector would be kept in memory. */
constexpr int WORDS_AT_ONCE = 4;
typedef uint64_t FuturePair __attribute__((vector_size(2 * sizeof(FutureWord)), may_alias));
typedef struct {
    alignas(WORDS_AT_ONCE * sizeof(FutureWord)) FuturePair front;
    FuturePair back;
} FutureWords;

#define WORD_OF(pair, index) __builtin_shufflevector(pair, pair, 2 * (index), 2 * (index) + 1)

/* A future made ready to be compared with many others. */
typedef struct {
    FutureWords *same, *opposite; /* The second with passing and failing swapped. */
    size_t count;
} Comparand;

ALWAYS_INLINE void comparand_set(Comparand *comparand, const FutureWord *future, size_t words)
{
    FutureWord *same = (FutureWord *)comparand->same, *opposite = (FutureWord *)comparand->opposite;
    comparand->count = (words + WORDS_AT_ONCE - 1) / WORDS_AT_ONCE;
    comparand->same[0] = comparand->opposite[0] = (FutureWords){};
    for (size_t word = 0; word < words; word++) {
        same[word] = future[word];
        opposite[word] = (FutureWord){future[word][1], future[word][0]};
    }
}

/* Whether two futures agree, and how many passing and failing continuations they share. Words are
 * laid over each other before counting, so large counts come out too low. */
ALWAYS_INLINE bool futures_agree(Comparand one, const FutureWords *other, unsigned shared[2])
{
    FuturePair both = {}, clashes = {};
    size_t index = 0;
    do {
        FuturePair front = other[index].front, back = other[index].back;
        both |= (one.same[index].front & front) | (one.same[index].back & back);
        clashes |= (one.opposite[index].front & front) | (one.opposite[index].back & back);
    } while (++index < one.count);
    for (int verdict = 0; verdict < 2; verdict++)
        shared[verdict] = (unsigned)(__builtin_popcountll(both[verdict]) +
                                     __builtin_popcountll(both[2 + verdict]));
    FutureWord any = WORD_OF(clashes, 0) | WORD_OF(clashes, 1);
    return !(any[0] | any[1]);
}
