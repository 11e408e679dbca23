/* Leaps out of a local optimum: a random change to a draft, and the climbs that make the most of
 * it. */
#pragma once

#include "learn/rules/search/climb.h"

/* Changes something on which the event's guard depends. Leaves the draft settled, for better or
 * worse. */
void run_trial(Scorer *scorer, unsigned event, Random *random);
