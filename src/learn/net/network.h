/* A multilayer perceptron: leaky rectifiers, then one logit. */
#pragma once

#include "base/random.h"
#include "features/profile.h"

enum {
    MOST_HIDDEN_LAYERS = 16,
    MOST_UNITS = 4096,
};

typedef struct {
    size_t units;
    /* Padded to whole vectors. The padding's weights start at 0 and get no gradient. */
    size_t inputs, width;
    size_t offset; /* Among the parameters, of `inputs` rows of weights and then one of biases. */
} Layer;

typedef struct {
    Layer layers[MOST_HIDDEN_LAYERS + 1]; /* The last gives the logit. */
    size_t layer_count;
    size_t parameter_count;
} Architecture;

/* `hidden` lists the sizes of the hidden layers: "64,32" or "3-3-3"; "0" is none. */
bool architecture_parse(const char *hidden, size_t inputs, Architecture *architecture,
                        whyseq_error **error);

/* Sets the weights that are not padding. `columns` of the inputs are real. */
void network_initialise(const Architecture *architecture, size_t columns, Random *random,
                        float *parameters);

/* Each layer's outputs for a batch. */
typedef struct {
    const Architecture *architecture;
    float *outputs[MOST_HIDDEN_LAYERS + 1];
    float *errors, *next_errors;
} Pass;

Pass *pass_new(const Architecture *architecture, size_t most_rows);
void pass_free(Pass *pass);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pass, pass_free)

void pass_forward(Pass *pass, const float *parameters, const float *inputs, size_t rows);
float pass_logit(const Pass *pass, size_t row);
/* After pass_forward: adds to `gradient` that of a loss whose slope by each logit is given. */
void pass_backward(Pass *pass, const float *parameters, const float *inputs, size_t rows,
                   const float *slopes, float *gradient);
