/* repeats(a): how often a comes right after a, the pair that `pairwise` leaves out. */
#include "features/extractor.h"

static void extract(const Profile *profile, int32_t *restrict table)
{
    const Event *events = profile->run->events;
    for (size_t index = 1; index < profile->run->length; index++)
        table[profile->slots[events[index]]] += events[index] == events[index - 1];
}

const Extractor repeats_extractor = {"repeats", PER_EVENT, extract};
