/* x1(a, b): how often a occurs after the last b, or at all if there is no b. */
#include "features/extractor.h"

static void set_column(const Profile *profile, int32_t *table, size_t second, const int32_t *later)
{
    for (size_t first = 1; first < profile->pair_slot_count; first++)
        table[first * profile->stride + second] = later[first];
}

static void extract(const Profile *profile, int32_t *table)
{
    int32_t *later = profile_scratch(profile, profile->stride);
    for (size_t step = profile->run->length; step > 0; step--) {
        size_t slot = profile_slot_at(profile, step - 1);
        if (slot < profile->pair_slot_count && later[slot]++ == 0)
            set_column(profile, table, slot, later);
    }
    set_column(profile, table, ABSENT, later);
}

const Extractor x1_extractor = {"x1", PER_PAIR, extract};
