/* The search for the registers and guards that describe the runs most briefly. From the top:
 *
 *   cases.h, focus.h      cut the runs for each guarded event, and divide the events into focuses
 *   walk.h                anneals the rules of one focus, which a draft (draft.h) holds
 *   trials.h, climb.h     make one step of a walk
 *   scorer.h              gives a draft's description length, from slices.h and prices.h
 *   finish.h, assemble.h  turn the best drafts into one guard set */
#pragma once

#include "learn/rules/guard_set.h"

typedef struct {
    double effort;     /* Multiplies the work allowed. */
    double simplicity; /* Multiplies the price of every part of a rule. */
} SearchOptions;

/* Learns from the marked blocked steps and the steps known to be available. The guards come
 * without evidence, and with the chances of a sample: see guard_set_weigh. In a large
 * alphabet, the mistakes of `earlier` guards, unless null, point to events that they overlooked. */
GuardSet *search_guards(const Dataset *runs, const GuardSet *earlier, const SearchOptions *options,
                        const Job *job);
