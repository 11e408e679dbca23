/* Hill climbing on one part of a draft. Each function takes it settled and leaves it settled. */
#pragma once

#include "base/random.h"
#include "learn/rules/search/scorer.h"

/* Smaller gains are rounding errors. */
constexpr double LEAST_GAIN = 1e-6;

constexpr int POOL_RULES = 128;
#define MAX_POOL (2 * (DRAFT_REGISTERS * MAX_TOP + FOCUS_EVENTS))

/* The tests that a climb may add. */
typedef struct {
    Test tests[MAX_POOL];
    unsigned count;
    DraftRule rules[POOL_RULES]; /* Conjunctions, to add whole. */
    unsigned rule_count;
} Pool;

/* Each level of `registers`, and each of `previous` as the previous event; both ways round.
 * Also the conjunctions in which any guard reads those registers, at nearby levels too. */
void pool_fill(Pool *pool, const Draft *draft, Members registers, Members previous);

/* Edits the register's effects, using only the set of `operations`. */
void climb_effects(Scorer *scorer, unsigned index, Members operations, Random *random);
/* Edits its effects, its range and the levels at which it is read. */
void climb_register(Scorer *scorer, unsigned index, Random *random);
/* Makes the effects of `events` depend on tests of the pool. Returns whether any now does. */
bool climb_conditions(Scorer *scorer, unsigned index, Members events, const Pool *pool);
/* Adds, drops and replaces the guard's tests and rules. */
void climb_guard(Scorer *scorer, unsigned event, const Pool *pool);
/* Raises the top by `room`, unless the cases show a ceiling. */
void widen_counter(Scorer *scorer, unsigned index, unsigned room);
