/* A walk through a GraphWalker model, in which edges and vertices take turns. */
#pragma once

#include "formats/format.h"

typedef struct {
    char *name; /* Empty for an unnamed edge. */
    bool failed;
} WalkElement;

GArray *walk_new(void);
void walk_append(GArray *walk, const char *name, bool failed);

/* Adds the walk's edges as a run. A failed vertex marks the edge that led to it. `run` gives the
 * id, the line and the verdict if nothing failed. */
bool walk_add_run(const GArray *walk, Run run, const Reading *reading, whyseq_error **error);
