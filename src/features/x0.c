/* x0(n): the nth event from the end, by its number from 1 in event order; 0 before the start. */
#include "features/extractor.h"

static void extract(const Profile *profile, int32_t *table)
{
    const Run *run = profile->run;
    for (size_t position = 0; position < MIN(profile->window, run->length); position++)
        table[position] = run->events[run->length - 1 - position] + 1;
}

const Extractor x0_extractor = {"x0", PER_POSITION, extract};
