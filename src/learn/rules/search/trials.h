/* Leaps out of a local optimum: a random change to a draft, and the climbs that make the most of
 * it. */
#pragma once

#include "learn/rules/search/climb.h"

/* Other drafts of the same focus, to copy from. There are none early in a search. */
typedef struct {
    const Draft *drafts;
    unsigned count;
} Donors;

/* Changes something on which the event's guard depends. Leaves the draft settled, for better or
 * worse. */
void run_trial(Scorer *scorer, unsigned event, const Donors *donors, Random *random);
