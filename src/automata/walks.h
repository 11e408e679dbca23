/* An automaton laid out for speed. Several walks go side by side, so that each look-up hides the
 * wait for the others, and no branch depends on one run. */
#pragma once

#include "automata/dfa.h"

constexpr int WALKED_AT_ONCE = 8;

typedef struct WalkTable WalkTable;

/* `weights` is null or has one for each state. The table borrows nothing. */
WalkTable *walk_table_new(const Dfa *dfa, const uint64_t *weights, whyseq_error **error);
void walk_table_free(WalkTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WalkTable, walk_table_free)

typedef struct {
    uint32_t state;
    /* Of the weights of the states that the run entered. The last may count any number of times. */
    uint64_t sum;
} Arrival;

/* Walks from 1 to WALKED_AT_ONCE runs. */
void walk_together(const WalkTable *table, const Run *runs, size_t count,
                   Arrival arrivals[WALKED_AT_ONCE]);

/* Walks a run without each of the `omitted` events in turn, and lastly without all of them. They
 * are omitted only from the first `earlier` steps. NO_EVENT fills the list up. Bit n of the result
 * says whether walk n passes; it may be 0 for a walk that omits NO_EVENT. */
unsigned walk_without(const WalkTable *table, const Run *run, uint32_t earlier,
                      const Event omitted[WALKED_AT_ONCE]);
