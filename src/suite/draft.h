/* Drafting one test, a greedy step at a time. */
#pragma once

#include "suite/scout.h"

/* A path that starts with `opening`, which may be null, covers many open targets and is predicted
 * to run; `*gain` is how many. Null if it must have the full length and could not get there.
 * The scout's aim is `cover`, which is left as it was. */
GArray *draft_test(Scout *scout, Cover *cover, const GArray *opening, size_t *gain);
