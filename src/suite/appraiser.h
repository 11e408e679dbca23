/* How much a run is expected to teach. */
#pragma once

#include "suite/panel.h"

typedef struct Appraiser Appraiser;

/* For runs of at most `length` of the graph's `event_count` events. Valid until the panel
 * learns again. */
Appraiser *appraiser_new(Panel *panel, const Dataset *runs, size_t event_count, uint32_t length);
void appraiser_free(Appraiser *appraiser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Appraiser, appraiser_free)

double appraiser_value(Appraiser *appraiser, const Event *events, uint32_t length);
/* Notes that the run will be executed, which lowers the value of others like it. */
void appraiser_expect(Appraiser *appraiser, const Event *events, uint32_t length);
/* The Events after which the prediction for `event` was seen to change, and itself; or NULL. */
const GArray *appraiser_causes(const Appraiser *appraiser, Event event);
/* The Events that have hardly ever succeeded. */
GArray *appraiser_starved_events(const Appraiser *appraiser);
