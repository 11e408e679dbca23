/* A few events in one vector, so that testing against all of them takes no loop. */
#pragma once

#include <string.h>

#include "base/vector.h"
#include "runs/alphabet.h"

typedef Event EightEvents __attribute__((vector_size(8 * sizeof(Event))));

ALWAYS_INLINE EightEvents load_eight_events(const Event *events)
{
    EightEvents loaded;
    memcpy(&loaded, events, sizeof loaded);
    return loaded;
}

ALWAYS_INLINE bool is_among(Event event, EightEvents events)
{
    typedef uint64_t Halves __attribute__((vector_size(sizeof events)));
    Halves matches = (Halves)(events == event);
    return matches[0] | matches[1];
}
