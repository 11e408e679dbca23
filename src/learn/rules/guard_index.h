/* The look-up tables of a guard set. */
#pragma once

#include "learn/rules/guard_set.h"

/* An effect, and the register that it changes. */
typedef struct {
    uint32_t target;
    Effect effect;
} Change;

typedef struct Packed Packed;

struct GuardIndex {
    /* An event's entries are those from first[event] up to first[event + 1]. */
    uint32_t *first_guard, *first_change;
    const Guard **guards; /* Likeliest first. */
    Change *changes;      /* In register order. */
    uint32_t *restless;   /* The registers whose usual operation changes them, then UINT32_MAX. */
    Packed *packed;       /* NULL if the set is too large for it. */
};

static inline float odds_of(float chance)
{
    return chance / (1 - chance);
}

/* The score of a run from the summed odds of its steps. No single step of a passing run is likely
 * to be blocked, so its score is kept below that of any blocked run. */
static inline Judgement judge_run(float odds, uint32_t steps, int32_t blocking_rule)
{
    /* Selections by index: a branch here would be mispredicted for every other run. */
    bool is_blocked = blocking_rule != NO_RULE;
    float score = odds / (1 + odds), squeezed = 0.4F + (score - 0.4F) / 8;
    const float scores[] = {MIN(score, squeezed), score};
    const whyseq_verdict verdicts[] = {WHYSEQ_PASS, WHYSEQ_BLOCKED};
    return (Judgement){verdicts[is_blocked], scores[is_blocked], steps * is_blocked, blocking_rule};
}

/* All registers as the bits of a few words, so that a step takes no branch. */
Packed *packed_new(const GuardSet *set);
void packed_free(Packed *packed);
void packed_predict(const Packed *packed, const Run *runs, size_t count, Judgement *judgements);
