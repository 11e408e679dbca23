/* The cases of one event, bit-sliced: a vector holds one fact about one step of 256 cases. */
#pragma once

#include "learn/rules/search/draft.h"

constexpr int SLICE_CASES = 256;
typedef uint64_t Bits __attribute__((vector_size(SLICE_CASES / 8)));

/* The values that a register took, as one row of steps for each level from 1: "has reached it". */
typedef struct {
    Bits *rows;
    unsigned levels; /* That there is room for. */
    uint64_t stamp;  /* Of the register that gave these rows. */
} Trace;

/* Up to SLICE_CASES cases of similar length. */
typedef struct {
    uint32_t depth;  /* The steps of the longest. */
    Members present; /* The events that occur. */
    uint32_t tried_count, blocked_count;
    Bits *occurs; /* For each event of the focus, an empty vector and then a row of steps. */
    Bits *tried;  /* A row: where the guarded event is. */
    Bits *blocked;
    Trace traces[DRAFT_REGISTERS];
} Slice;

/* Slices, the longest cases first. */
GArray *slices_new(const Cases *cases, const Focus *focus, unsigned guarded);

/* The tries that fall to each rule and then to the remainder, at position MAX_RULES. */
typedef struct {
    int32_t tried[MAX_RULES + 1], blocked[MAX_RULES + 1];
} Tally;

/* What tallying needs besides a slice. */
typedef struct {
    const Draft *draft;
    /* Equal stamps promise equal behaviour, so a register's trace is reused. Never 0. */
    uint64_t stamps[DRAFT_REGISTERS];
    Bits *scratch; /* OPERATION_COUNT rows as long as the deepest slice. */
    uint64_t work; /* Grows with the vector operations done. */
} Tallying;

Bits *bits_new(size_t count);
void slice_tally(Slice *slice, const DraftGuard *guard, Tallying *tallying, Tally *tally);
