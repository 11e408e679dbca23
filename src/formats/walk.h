/* A walk through a GraphWalker model, in which edges and vertices take turns. */
#pragma once

#include "formats/format.h"
#include "formats/text.h"

typedef struct Walk Walk;

Walk *walk_new(const Reading *reading);
void walk_free(Walk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Walk, walk_free)

/* The name and the id may be empty. An error has no file or line yet. */
bool walk_append(Walk *walk, Word name, Word id, bool failed, whyseq_error **error);

/* Adds the walk's edges as a run, and starts a new walk. A failed vertex marks the edge that led to
 * it. `run` gives the id, the line and the verdict if nothing failed. */
bool walk_add_run(Walk *walk, Run run, whyseq_error **error);
