/* The open targets that a test has begun. A stem is a node of the cover's forest whose symbols the
 * steps so far match; a test's stems are all that its next steps can build on. */
#pragma once

#include "suite/cover.h"

typedef struct {
    uint32_t node;
    uint32_t group;
    uint32_t level; /* How many symbols are matched. */
} Stem;

/* In order of their nodes, except in an array. */
typedef struct {
    const Stem *items;
    uint32_t count;
} Stems;

static inline Stems stems_in(const GArray *array)
{
    return (Stems){(const Stem *)array->data, array->len};
}

/* What a test tries to cover. */
typedef struct {
    const Cover *cover;
    const Target *only; /* Null for any open target. */
    bool everything;    /* Closed targets count too. */
} Aim;

/* The stems of the empty test, as a GArray of Stem. */
GArray *stems_start(const Aim *aim);
/* Appends to `next` the stems after a step. `position` counts from 0; `symbol` may be NO_INDEX. */
void stems_advance(const Aim *aim, Stems stems, uint32_t position, uint32_t symbol, GArray *next);
/* Advances `*stems` in place, with `*spare` as working space. */
void stems_step(const Aim *aim, GArray **stems, GArray **spare, uint32_t position, uint32_t symbol);
/* Appends to `targets` those that the step completes. */
void stems_complete(const Aim *aim, Stems stems, uint32_t position, uint32_t symbol,
                    GArray *targets);

/* Whether the step at `position` can match the stem's next symbol. */
static inline bool stem_is_due(const Cover *cover, Stem stem, uint32_t position)
{
    return cover->kind != COVER_ARRAY ||
           cover->positions[stem.group * cover->strength + stem.level] == position;
}

typedef struct {
    uint32_t gain; /* The open targets that a step completes. */
    float promise; /* Those that it advances, discounted by how much they still need. */
} Rating;

/* Rates each of the arcs as the step at `position`. */
void stems_rate(const Cover *cover, Stems stems, uint32_t position, ArcRange arcs, Rating *ratings);
