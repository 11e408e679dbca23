/* Training networks. */
#pragma once

#include "network/committee.h"

/* A width or a number of epochs of 0 is chosen from the size of the data. */
typedef struct {
    int64_t width, epochs;
    double rate, decay, dropout;
    double effort; /* Multiplies the number of epochs. */
} Regimen;

#define USUAL_RATE 0.04
#define USUAL_DECAY 0.4
#define USUAL_DROPOUT 0.25

/* Adds `count` networks, trained in parallel on the runs as the committee reads them. When the job
 * should stop, it keeps those that are finished, or else the first as far as it got. */
bool committee_train(Committee *committee, const Dataset *runs, size_t count, Regimen regimen,
                     const Job *job, whyseq_error **error);
