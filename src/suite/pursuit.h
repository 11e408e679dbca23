/* Searching for each open target on its own: for a test that reaches it, or what is in the way. */
#pragma once

#include "suite/scout.h"

typedef enum {
    FINDING_REACHED,
    FINDING_UNSEEN,   /* The model never saw the obstacle's event. */
    FINDING_CUT_OFF,  /* No path from the start leads to the obstacle's event or edge. */
    FINDING_REFUSED,  /* The model refused the obstacle's step. */
    FINDING_TOO_LONG, /* The model refused no step of the target, but no test was found. */
    FINDING_STOPPED,
} FindingKind;

typedef struct {
    uint32_t target;
    FindingKind kind;
    bool proved;
    Obstacle obstacle;
    GArray *opening; /* If reached: a path that covers the target. */
} Finding;

/* A GArray with a Finding for each open target, taking no step that is riskier than `caution`. */
GArray *pursue_targets(const World *world, const Cover *cover, float caution, const Job *job);
/* Why the target is not covered. Release it with g_free. */
char *finding_reason(const Finding *finding, const World *world, const Cover *cover);
