/* Training one network by mini-batch gradient descent, with early stopping. */
#pragma once

#include "features/examples.h"
#include "learn/net/network.h"

typedef struct {
    int64_t epochs, patience, batch;
    double rate, decay;
    double bad_weight;
} Schedule;

typedef struct {
    const Examples *examples;
    const Architecture *architecture;
    Schedule schedule;
    const Job *job;
} Course;

/* Trains on the examples outside `fold`, keeps in `parameters` (zeros at first) the network with
 * the least loss on those inside, and stores their logits in `logits` (one an example). With no
 * patience it trains on every example for all the epochs, and stores no logit. */
bool descend(const Course *course, unsigned fold, float *parameters, float *logits,
             whyseq_error **error);
