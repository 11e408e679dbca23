#include "base/optimiser.h"

#include <math.h>

#include "base/vector.h"

static const float MEAN_MEMORY = 0.9F, SQUARE_MEMORY = 0.99F;
static const double WARM_UP = 0.1;

Optimiser *optimiser_new(size_t count, whyseq_error **error)
{
    float *block = allocate_large(MAX(count, 1), 3 * sizeof *block, "training a network", error);
    if (!block)
        return nullptr;
    Optimiser *optimiser = g_new(Optimiser, 1);
    *optimiser = (Optimiser){count, block, block + count, block + 2 * count};
    return optimiser;
}

void optimiser_free(Optimiser *optimiser)
{
    if (optimiser)
        g_free(optimiser->gradient);
    g_free(optimiser);
}

/* Values that only ever shrink would end as denormal numbers, which are very slow. */
ALWAYS_INLINE float flush_tiny(float value)
{
    return fabsf(value) < 1e-25F ? 0 : value;
}

VECTORISED static void descend(Optimiser state, float *parameters, float step, float kept)
{
#pragma omp simd
    for (size_t index = 0; index < state.count; index++) {
        float slope = state.gradient[index];
        float mean = MEAN_MEMORY * state.mean[index] + (1 - MEAN_MEMORY) * slope;
        float square = SQUARE_MEMORY * state.square[index] + (1 - SQUARE_MEMORY) * slope * slope;
        parameters[index] =
            flush_tiny(kept * parameters[index] - step * mean / (sqrtf(square) + 1e-8F));
        state.mean[index] = flush_tiny(mean);
        state.square[index] = flush_tiny(square);
        state.gradient[index] = 0;
    }
}

void optimiser_update(Optimiser *optimiser, float *parameters, float rate, float decay)
{
    float updates = (float)++optimiser->updates;
    float unbiased = sqrtf(1 - powf(SQUARE_MEMORY, updates)) / (1 - powf(MEAN_MEMORY, updates));
    descend(*optimiser, parameters, rate * unbiased, 1 - rate * decay);
}

float learning_rate_share(double progress)
{
    return (float)(progress < WARM_UP ? 0.04 + 0.96 * progress / WARM_UP
                                      : (1 - progress) / (1 - WARM_UP));
}
