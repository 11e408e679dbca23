/* The gradient of a network's loss over a batch of segments, by backpropagation through time. */
#pragma once

#include "base/random.h"
#include "network/gru.h"
#include "network/segments.h"

/* Working memory, and what each segment last handed on to the others of its run. */
typedef struct Tape Tape;

/* For batches of at most `most_steps` steps. `dropout` is the share of the state's units that the
 * gates and the readout do not see at each step. */
Tape *tape_new(const Gru *network, const Segments *segments, size_t most_steps, float dropout,
               Random random, whyseq_error **error);
void tape_free(Tape *tape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tape, tape_free)

/* Adds to `gradient` that of the negative log-likelihood of the segments numbered in `batch`. */
void tape_add_gradient(Tape *tape, const uint32_t *batch, size_t count,
                       float *const gradient[BLOCK_COUNT]);
