/* The shortest way to cover something that no single step covers. */
#pragma once

#include "suite/scout.h"

constexpr uint32_t UNLIMITED_WIDTH = UINT32_MAX;

typedef struct {
    /* At each depth, this many spots try every step. The others only follow their best one. */
    uint32_t width;
    /* For a single target: for each of its symbols, graph_distances_to it. Otherwise null. */
    const uint32_t *const *distances;
    bool narrowed; /* Set if the width left something untried, so that failure proves nothing. */
} SearchScope;

/* Searches breadth first from `spot`. If it finds steps that complete a target of the scout's aim,
 * it appends their arcs to `path` and returns true. */
bool search_onward(Scout *scout, const Spot *spot, SearchScope *scope, GArray *path);
