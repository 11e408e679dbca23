/* The description length of a draft, and of small edits to it. */
#pragma once

#include "learn/rules/search/prices.h"

/* A guard as it was when the draft was last settled. */
typedef struct {
    GArray *slices;
    Tally *slice_tallies;
    Tally tally;
    uint64_t stamp;
    double price;         /* Of its rules. */
    double outcome_price; /* Of the verdicts, given its rules. */
} ScoredGuard;

typedef struct {
    Draft draft; /* Edit it at will, then settle. */
    double total;
    Members events, guarded;
    Prices prices;
    double register_prices[DRAFT_REGISTERS];
    ScoredGuard guards[FOCUS_EVENTS];
    Tallying tallying;
    uint64_t last_stamp;
    uint64_t peaks[1 << 14]; /* Hashes of the places where climbs have ended. */
} Scorer;

/* Starts with an empty draft, settled. */
Scorer *scorer_new(const Cases *cases, const Focus *focus, double price_scale);
void scorer_free(Scorer *scorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scorer, scorer_free)

/* Brings the total and the guards' figures up to date, recounting only what has changed. */
double scorer_settle(Scorer *scorer);

/* What an edit of one register can change. */
typedef struct {
    unsigned index;
    Members registers, guards;
} Reach;

Reach scorer_reach(const Scorer *scorer, unsigned index);

/* Both return how much shorter the description is for an edit that has not been settled. They give
 * up, with minus infinity, once the cases counted so far make a gain unlikely. */

/* The register differs only in how it treats `events`. */
double scorer_register_gain(Scorer *scorer, const Reach *reach, Members events);

typedef enum {
    RULES_IN_PLACE,
    RULES_MOVED, /* Partial counts then mislead, so every case is counted. */
} GuardEdit;

double scorer_guard_gain(Scorer *scorer, unsigned event, GuardEdit edit);
