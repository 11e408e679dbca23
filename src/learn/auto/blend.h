/* How far to trust the networks and the rules, event by event. */
#pragma once

#include "network/committee.h"

/* A step that neither side had trained on. */
typedef struct {
    Opinion opinion;
    Event event;
    bool blocked;
} Trial;

/* Appends a trial for each step whose outcome is known. Where most blocked runs have no mark, those
 * steps would be a biased sample: none is added, which leaves the blends even. */
void trials_add(GArray *trials, const Committee *committee, const Dataset *runs);

/* One blend an event, to be released with g_free. Reorders the trials. */
Blend *blends_fit(GArray *trials, size_t event_count);
