/* Learning a guard set from runs. */
#pragma once

#include "learn/rules/search/search.h"

/* Blocked runs need no marks: the blocked step is then inferred along with the guards. */
GuardSet *guard_set_learn(const Dataset *runs, const SearchOptions *options, const Job *job);

/* Counts the evidence for each guard in runs whose blocked steps are marked, sets all chances from
 * it, and orders the guards. Redundant guards go; an event that is mostly blocked regardless gains
 * a guard without tests. From `first_guessed` on the marks are guesses, which cannot be the first
 * to contradict a guard. */
void guard_set_weigh(GuardSet *set, const Dataset *runs, size_t first_guessed);

/* A run that gets past such a guard is probably mislabelled, and its later steps are no evidence.
 */
static inline bool guard_is_firm(const Guard *guard)
{
    return guard->chance > 0.85F;
}
