/* How far to trust the networks and the rules, event by event. */
#pragma once

#include "network/committee.h"

/* A step that neither side had trained on. */
typedef struct {
    Opinion opinion;
    Event event;
    bool blocked;
} Trial;

/* Appends a trial for each executed step of the runs. Where a blocked run has no mark, the step
 * that both sides together suspect most stands for it. */
void trials_add(GArray *trials, const Committee *committee, const Dataset *runs);

/* One blend an event, to be released with g_free. Reorders the trials. */
Blend *blends_fit(GArray *trials, size_t event_count);
