/* x4(a, b): 1 if every a has a later b, every b an earlier a, and a b lies between any two a's. */
#include "base/vector.h"
#include "features/extractor.h"

static void require_order(const Profile *profile, int32_t *table)
{
    table[ABSENT] = 1; /* With neither event, nothing is asked. */
    for (size_t first = 1; first < profile->pair_slot_count; first++) {
        Occurrences opener = profile_occurrences(profile, first);
        for (size_t second = 1; second < profile->pair_slot_count; second++) {
            Occurrences closer = profile_occurrences(profile, second);
            table[first * profile->stride + second] =
                (opener.first < closer.first) & (opener.last < closer.last);
        }
    }
}

/* The opener occurs at `step`. Every other event must have occurred since it last did. */
ALWAYS_INLINE void require_between(int32_t stride, int32_t opener, int32_t step,
                                   int32_t *restrict latest, int32_t *restrict holds)
{
    int32_t previous = latest[opener];
    for (int32_t slot = 0; slot < stride; slot++) {
        holds[slot] &= latest[slot] >= previous;
        latest[slot] += (slot == opener) * (step - previous);
    }
}

VECTORISED static void extract(const Profile *profile, int32_t *table)
{
    size_t size = profile->pair_slot_count, stride = whole_vectors(size);
    int32_t *latest = profile_scratch(profile, stride);
    require_order(profile, table);
    for (size_t index = 0; index < profile->run->length; index++) {
        size_t slot = profile_slot_at(profile, index);
        if (slot < size)
            require_between(stride, slot, (int32_t)index + 1, latest, table + slot * stride);
    }
}

const Extractor x4_extractor = {"x4", PER_PAIR, extract};
