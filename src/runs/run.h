/* One run, and the words for its verdict. */
#pragma once

#include "runs/alphabet.h"

/* A view: the data set owns the memory. */
typedef struct {
    const Event *events;
    uint32_t length;
    uint32_t mark; /* The step, from 1, that was blocked or at which the failure showed; or 0. */
    whyseq_verdict verdict;
    uint64_t line;
    const char *file; /* Null for a run that was not read from a file. */
    const char *id;   /* Null if it has none of its own. */
} Run;

static inline bool verdict_is_bad(whyseq_verdict verdict)
{
    return verdict == WHYSEQ_FAIL || verdict == WHYSEQ_BLOCKED;
}

/* How many steps were tried, a blocked one included. */
static inline uint32_t run_tried_length(const Run *run)
{
    return run->verdict == WHYSEQ_BLOCKED && run->mark ? run->mark : run->length;
}

/* How many leading steps are known to have been available. */
static inline uint32_t run_available_length(const Run *run)
{
    if (run->verdict == WHYSEQ_BLOCKED)
        return run->mark ? run->mark - 1 : 0;
    if (run->verdict == WHYSEQ_FAIL && run->mark)
        return run->mark;
    return run->verdict == WHYSEQ_UNKNOWN ? 0 : run->length;
}

/* Reads "pass", "Passed", "OK", "failed", "infeasible" and the like. */
bool verdict_parse(const char *word, size_t length, whyseq_verdict *verdict);
/* Whether a word is a verdict with its colon forgotten or misplaced: `pass`, `pass:a`, `pass,a`.
 * Narrower than verdict_parse, because events are often called "ok" or "error". */
bool verdict_is_mistyped(const char *word, size_t length);

/* Both look at the events alone. */
uint64_t run_hash(const Run *run);
bool run_same_events(const Run *left, const Run *right);
