/* pairwise(a, b): how often b comes right after a. */
#include "features/extractor.h"

static void extract(const Profile *profile, int32_t *restrict table)
{
    for (size_t index = 1; index < profile->run->length; index++) {
        size_t first = profile_slot_at(profile, index - 1);
        size_t second = profile_slot_at(profile, index);
        if (MAX(first, second) < profile->pair_slot_count)
            table[first * profile->stride + second]++;
    }
}

const Extractor pairwise_extractor = {"pairwise", PER_PAIR, extract, &basic_extractor};
