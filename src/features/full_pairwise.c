/* full-pairwise(a, b): how often b occurs after the first a. */
#include <string.h>

#include "features/extractor.h"

static void extract(const Profile *profile, int32_t *table)
{
    int32_t *later = profile_scratch(profile, profile->stride);
    for (size_t step = profile->run->length; step > 0; step--) {
        size_t slot = profile_slot_at(profile, step - 1);
        if (slot >= profile->pair_slot_count)
            continue;
        if (step == (size_t)profile_occurrences(profile, slot).first)
            memcpy(table + slot * profile->stride, later, profile->stride * sizeof *later);
        later[slot]++;
    }
}

const Extractor full_pairwise_extractor = {"full-pairwise", PER_PAIR, extract, &basic_extractor};
