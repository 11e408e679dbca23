/* Proposing patterns that separate the bad rows of a sample from the good ones. */
#pragma once

#include "learn/rules/patterns/rows.h"

typedef struct {
    Pattern pattern;
    float score;
    float gain; /* Finds with exactly the same gain are taken to match the same rows. */
} Find;

/* The best few finds so far, best first. */
typedef struct {
    Find *finds;
    size_t count, capacity;
} Shortlist;

/* The score that a find must beat to get in. */
static inline float shortlist_floor(const Shortlist *list)
{
    return list->count < list->capacity ? -G_MAXFLOAT : list->finds[list->count - 1].score;
}

void shortlist_offer(Shortlist *list, const Find *find);

/* Searches all phrases, whole and broken, by how often they occur. */
bool mine_phrases(const RowTable *table, const Sample *sample, Shortlist *list,
                  whyseq_error **error);

constexpr int LANES = 256;
constexpr int RUNGS = 8;
constexpr int SITES = 32;

/* Patterns of at most one condition (sites), and counters with levels to try at each of them. The
 * counter of a site's own condition is in the lane with the site's number. */
typedef struct {
    Pattern sites[SITES];
    Counter counters[LANES];
    int16_t levels[RUNGS][LANES];
} Proposal;

/* Draws from the sample's runs, and from variations on `parents`, which have done well. False if
 * the sample has no events. */
bool propose_conditions(const RowTable *table, const Sample *sample, const Pattern *parents,
                        size_t parent_count, Random *random, Proposal *proposal);
/* Tries every site with every level of every counter as one more condition. */
bool mine_conditions(const RowTable *table, const Sample *sample, const Proposal *proposal,
                     Shortlist *list, whyseq_error **error);
