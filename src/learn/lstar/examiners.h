/* Two ways to look for counterexamples without knowing the system's automaton. */
#pragma once

#include "base/random.h"
#include "learn/lstar/questions.h"

/* Offers each recorded run that the hypothesis misjudges, going round and round, until a
 * whole round has added no state. Then it asks `next`, if there is one. */
typedef struct {
    Examiner examiner;
    const Run *runs;
    size_t count;
    size_t position;
    size_t fruitless; /* Runs looked at since the hypothesis last grew. */
    uint32_t state_count;
    Examiner *next;
} RecordExaminer;

/* `runs` may be null. */
RecordExaminer record_examiner(const Dataset *runs, Examiner *next);

/* The randomised Wp-method: a test reaches a state, takes a random walk, and ends with one of the
 * suffixes that identify the state in which it should then be. */
typedef struct {
    Examiner examiner;
    const Hypothesis *hypothesis;
    Questions *questions;
    uint64_t test_count; /* For each hypothesis; 0 scales it with the hypothesis's edges. */
    Random random;
    Word *counterexample;
} ConformanceExaminer;

ConformanceExaminer conformance_examiner(const Hypothesis *hypothesis, Questions *questions,
                                         uint64_t test_count, uint64_t seed);
void conformance_examiner_clear(ConformanceExaminer *examiner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ConformanceExaminer, conformance_examiner_clear)
