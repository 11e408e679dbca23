/* x2(a, b): the most occurrences of a in a stretch with no b. */
#include "base/vector.h"
#include "features/extractor.h"

/* Ends a stretch that began when the counts were `start`, and counts the event that ended it. That
 * is part of the loop because a vector load would stall on a lone store. */
ALWAYS_INLINE void end_stretch(int32_t stride, int32_t ender, int32_t *restrict counts,
                               int32_t *restrict start, int32_t *restrict most)
{
    for (int32_t slot = 0; slot < stride; slot++) {
        most[slot] = MAX(most[slot], counts[slot] - start[slot]);
        start[slot] = counts[slot];
        counts[slot] += slot == ender;
    }
}

static void transpose(int32_t *table, size_t size, size_t stride)
{
    for (size_t row = 0; row < size; row++)
        for (size_t column = 0; column < row; column++) {
            int32_t value = table[row * stride + column];
            table[row * stride + column] = table[column * stride + row];
            table[column * stride + row] = value;
        }
}

/* Works with a row for each b, so that a step is one vector operation. */
VECTORISED static void extract(const Profile *profile, int32_t *table)
{
    size_t size = profile->pair_slot_count, stride = whole_vectors(size);
    int32_t *counts = profile_scratch(profile, (size + 1) * stride), *starts = counts + stride;
    for (size_t index = 0; index < profile->run->length; index++) {
        size_t slot = profile_slot_at(profile, index);
        if (slot < size)
            end_stretch(stride, slot, counts, starts + slot * stride, table + slot * stride);
    }
    for (size_t slot = 0; slot < size; slot++)
        end_stretch(stride, -1, counts, starts + slot * stride, table + slot * stride);
    transpose(table, size, stride);
}

const Extractor x2_extractor = {"x2", PER_PAIR, extract};
