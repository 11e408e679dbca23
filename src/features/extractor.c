#include "features/extractor.h"

#include <string.h>

void extractor_run(const Extractor *extractor, Profile *profile)
{
    const size_t cells[] = {[PER_EVENT] = profile->slot_count,
                            [PER_PAIR] = profile->pair_slot_count * profile->stride,
                            [PER_POSITION] = profile->window};
    memset(profile->table, 0, cells[extractor->shape] * sizeof *profile->table);
    extractor->extract(profile, profile->table);
}
