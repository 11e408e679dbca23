/* How a breadth-first search reached each of its nodes. */
#pragma once

#include "runs/alphabet.h"

/* Node 0 is the start, and its entry is unused. */
typedef struct {
    uint32_t parent;
    Event event;
} TrailStep;

/* The Events that lead from the start to `node`. */
GArray *trail_events(const TrailStep *trail, uint32_t node);
