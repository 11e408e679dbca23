/* For each event that was ever blocked, the runs from which its guard is learned. */
#pragma once

#include "learn/rules/guard_set.h"

/* A run, cut after its last try of the event. */
typedef struct {
    const Event *events;
    uint32_t length;
    bool blocked;    /* Whether that last try was. */
    bool surprising; /* Whether earlier guards first went wrong in the run at this event. */
} Case;

typedef struct {
    size_t event_count;
    size_t guarded_count;
    GArray **by_event; /* Of Case, or null for an event that was never blocked. */
    /* The search sees only this many steps of a case: half from its start, half from its end. */
    uint32_t longest;
} Cases;

/* Where an event has very many cases, keeps a sample that favours the blocked ones.
 * `earlier` may be null. */
Cases *cases_collect(const Dataset *runs, const GuardSet *earlier);
void cases_free(Cases *cases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cases, cases_free)

static inline uint32_t case_length(const Cases *cases, const Case *item)
{
    return MIN(item->length, cases->longest);
}

static inline Event case_event(const Cases *cases, const Case *item, uint32_t step)
{
    uint32_t skipped = item->length - case_length(cases, item);
    return item->events[step < cases->longest / 2 ? step : step + skipped];
}
