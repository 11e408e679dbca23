/* x3(a, b): the occurrences of a less those of b. */
#include "features/extractor.h"

static void extract(const Profile *profile, int32_t *table)
{
    int32_t *counts = profile_scratch(profile, profile->stride);
    for (size_t slot = 1; slot < profile->pair_slot_count; slot++)
        counts[slot] = profile_occurrences(profile, slot).count;
    for (size_t first = 0; first < profile->pair_slot_count; first++)
        for (size_t second = 0; second < profile->stride; second++)
            table[first * profile->stride + second] = counts[first] - counts[second];
}

const Extractor x3_extractor = {"x3", PER_PAIR, extract};
