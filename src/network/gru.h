/* A gated recurrent unit (GRU) with a small readout: the logit that a step goes wrong.
 *
 *   logit = outputs[event] . relu(state * readout + inputs[event].readout) + biases[event]
 *   z, r  = sigmoid(state * recurrence.{z,r} + inputs[event].{z,r})
 *   state += z * (tanh(r * (state * recurrence.c) + inputs[event].c) - state)
 */
#pragma once

#include "base/json.h"
#include "runs/run.h"

enum {
    LANES = 16, /* A width is a multiple of this, so that no loop has a remainder. */
    WIDEST_GRU = 512,
};

typedef enum {
    BLOCK_RECURRENCE, /* width x 3 width: update gate, reset gate, candidate */
    BLOCK_READOUT,    /* width x width */
    BLOCK_INPUTS,     /* events x 4 width: what an event adds to the three above and the readout */
    BLOCK_OUTPUTS,    /* events x width */
    BLOCK_BIASES,     /* events */
    BLOCK_START,      /* width */
    BLOCK_COUNT,
} Block;

typedef struct {
    size_t event_count; /* The last stands for the end of the run. */
    size_t width;
    float *blocks[BLOCK_COUNT];
} Gru;

/* All zeros. */
Gru *gru_new(size_t event_count, size_t width);
void gru_free(Gru *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gru, gru_free)
size_t gru_block_size(const Gru *network, Block block);

json_t *gru_save(const Gru *network);
Gru *gru_load(const json_t *json, size_t event_count, whyseq_error **error);
/* As field_floats, but none so large that a sum could overflow. */
float *field_parameters(const json_t *json, const char *key, size_t count, whyseq_error **error);

/* The states of several runs, and the event that each of them tries next. */
typedef struct {
    size_t count;
    const float *states;
    size_t stride;
    const Event *events;
} Rows;

/* Stores a logit a row. `hidden` (count x width) receives the readout's activations. */
void gru_judge(const Gru *network, Rows rows, float *hidden, float *logits);

/* Moves the states in `after`, laid out as those of `rows`, past the events. The gates read the
 * states of `rows`: the same ones, except under dropout. `gates` (count x 4 width) receives the two
 * gates, the candidate's share of the product, and the candidate. */
void gru_advance(const Gru *network, Rows rows, float *gates, float *after);

/* Zeroed floats that start on a cache line. */
typedef float AlignedFloat;
AlignedFloat *aligned_floats(size_t count);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AlignedFloat, g_aligned_free)

/* Loops over the units of a layer, a vector at a time. */
// NOLINTBEGIN(bugprone-macro-parentheses): OpenMP needs the bare name.
#define EACH_UNIT(unit, width)                                                                     \
    for (size_t first_ = 0; first_ < (width); first_ += LANES)                                     \
    _Pragma("omp simd") for (size_t unit = first_; unit < first_ + LANES; unit++)
// NOLINTEND(bugprone-macro-parentheses)
