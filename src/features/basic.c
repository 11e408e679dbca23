/* basic(a): how often a occurs. */
#include "features/extractor.h"

static void extract(const Profile *profile, int32_t *table)
{
    for (size_t slot = 1; slot < profile->slot_count; slot++)
        table[slot] = profile_occurrences(profile, slot).count;
}

const Extractor basic_extractor = {"basic", PER_EVENT, extract};
