/* Leaps out of a local optimum: a random change to a draft, and the climbs that make the most of
 * it. */
#pragma once

#include "learn/rules/search/climb.h"

/* What trials may do. */
typedef struct {
    bool conditions;     /* Added early, they patch up a poor register instead of replacing it. */
    const Draft *donors; /* Other drafts of the same focus, to copy from. */
    unsigned donor_count;
} Repertoire;

/* Changes something on which the event's guard depends. Leaves the draft settled, for better or
 * worse. */
void run_trial(Scorer *scorer, unsigned event, const Repertoire *repertoire, Random *random);
