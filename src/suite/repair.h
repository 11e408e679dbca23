/* Editing a test until it is predicted to run. */
#pragma once

#include "suite/world.h"

typedef struct {
    GArray *path; /* Null if nothing of the test could be kept. */
    uint32_t edits;
} Repair;

/* Loses as few of the test's events as it can, and then makes the fewest edits: so it inserts
 * where that helps, and otherwise deletes or replaces. If the world's tests have an exact length,
 * it replaces instead of inserting. `events` are the graph's, or NO_EVENT. */
Repair repair_test(const World *world, const Event *events, uint32_t length, float risk);
