/* How much a run is expected to teach. */
#pragma once

#include "suite/experience.h"

typedef struct Appraiser Appraiser;

/* For runs of at most `length` steps. `runs` are those of the experience, which must outlive it. */
Appraiser *appraiser_new(const Experience *experience, const Dataset *runs, uint32_t length);
void appraiser_free(Appraiser *appraiser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Appraiser, appraiser_free)

double appraiser_value(Appraiser *appraiser, const Event *events, uint32_t length);
/* Notes that the run will be executed, which lowers the value of others like it. */
void appraiser_expect(Appraiser *appraiser, const Event *events, uint32_t length);
