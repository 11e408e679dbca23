/* Delta debugging: leaving out ever smaller pieces of a run while it stays bad in the same way. */
#pragma once

#include "model/trained.h"

typedef struct {
    /* Sets the verdict and mark of each run. False ends the reduction with the best so far. */
    bool (*test)(void *context, Run *runs, size_t count);
    void *context;
    size_t batch;              /* Runs that it tests at once. The result does not depend on it. */
    const Dataset *source;     /* For its alphabet. */
    const whyseq_model *guide; /* Edits that it predicts to stay bad go first. May be null. */
} Reduction;

/* Whether `run` has the verdict of `bad` and, if that is marked, the same marked event. */
bool same_trouble(const Run *run, const Run *bad);

/* Reduces `bad`, whose events are `events`, in place. False if the test ended it early. */
bool reduce_run(const Reduction *reduction, Event *events, Run *bad);
/* As reduce_run, with the guide's predictions in place of the test. */
void reduce_by_guide(const Reduction *reduction, Event *events, Run *bad);
