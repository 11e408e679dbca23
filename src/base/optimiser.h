/* Gradient descent for the networks: Adam with decoupled weight decay (AdamW). */
#pragma once

#include "base/error.h"

typedef struct {
    size_t count;
    float *gradient;      /* The caller adds to it; each update clears it. */
    float *mean, *square; /* Running moments of the gradient. */
    uint64_t updates;
} Optimiser;

/* For `count` parameters that lie in one array. */
Optimiser *optimiser_new(size_t count, whyseq_error **error);
void optimiser_free(Optimiser *optimiser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Optimiser, optimiser_free)

/* Moves the parameters against the gradient, and shrinks them by the share `rate * decay`. */
void optimiser_update(Optimiser *optimiser, float *parameters, float rate, float decay);

/* The share of the peak learning rate to use when `progress` (0 to 1) of the training is done: a
 * short rise, then a straight fall to nothing. */
float learning_rate_share(double progress);
