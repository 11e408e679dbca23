/* Finds the first rule of a short list that fires on a run. Each clause has a lane of a vector,
 * with counters of its own, so that a step takes no branch. */
#pragma once

#include "learn/rules/patterns/book.h"

typedef struct Watch Watch;

/* Borrows the book. Memory grows with the square of its size. */
Watch *watch_new(const RuleBook *list, size_t event_count, whyseq_error **error);
void watch_free(Watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watch, watch_free)

/* A rule that fired, and the step from which its outcome was settled but for its complements. */
typedef struct {
    int32_t rule;
    uint32_t step;
} Firing;

/* For each run: the final rule that fires earliest; else the first rule that fires at its end. */
void watch_judge(const Watch *watch, const Run *runs, size_t count, Firing *firings);
