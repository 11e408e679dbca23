/* Each choice is an integer maximum over keys that hold a float's leading bits and its index. That
 * vectorises on every processor, which a search for the position of a float maximum does not. */
#include "learn/svm/smo.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"

constexpr float LEAST_CURVATURE = 1e-12F;
#define INDEX_MASK (SMO_MOST_POINTS - 1)

ALWAYS_INLINE int32_t bits_of(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

ALWAYS_INLINE int32_t key_of(int32_t bits, int32_t index)
{
    return (bits & ~INDEX_MASK) | index;
}

static void set_bars(Subproblem *problem, size_t index)
{
    double coefficient = problem->coefficients[index];
    problem->rise_bar[index] = coefficient < problem->upper[index] ? 0 : -INFINITY;
    problem->fall_bar[index] = coefficient > problem->lower[index] ? 0 : -INFINITY;
}

/* Applies a step to the residuals, and finds the highest of those whose coefficient can rise.
 * `shift` keeps that one near 0, where the keys are finest. */
ALWAYS_INLINE size_t update_and_find_riser(Subproblem *restrict problem, int32_t size,
                                           const float *risen, const float *fallen, float step,
                                           float shift)
{
    int32_t best = INT32_MIN;
    for (int32_t index = 0; index < size; index++) {
        float residual = problem->residuals[index] - shift - step * (risen[index] - fallen[index]);
        problem->residuals[index] = residual;
        int32_t bits = bits_of(residual + problem->rise_bar[index]);
        int32_t key = key_of(bits ^ ((bits >> 31) & INT32_MAX), index); /* Orders negatives too. */
        best = MAX(best, key);
    }
    return best & INDEX_MASK;
}

/* The coefficient whose fall gains most, or -1 if none violates optimality by `tolerance`. */
ALWAYS_INLINE int32_t find_faller(const Subproblem *problem, int32_t size, size_t riser,
                                  const float *row, float tolerance)
{
    float top = problem->residuals[riser] + problem->rise_bar[riser];
    float own = problem->diagonal[riser];
    int32_t best = INT32_MIN, widest = INT32_MIN;
    for (int32_t index = 0; index < size; index++) {
        float gap = top - problem->residuals[index] + problem->fall_bar[index];
        float curvature = own + problem->diagonal[index] - 2 * row[index];
        int32_t key = key_of(bits_of(gap * fabsf(gap) / MAX(curvature, LEAST_CURVATURE)), index);
        best = MAX(best, key);
        widest = MAX(widest, bits_of(gap));
    }
    return widest > bits_of(tolerance) ? best & INDEX_MASK : -1;
}

static double move_pair(Subproblem *problem, size_t riser, size_t faller, float between)
{
    double *rising = &problem->coefficients[riser], *falling = &problem->coefficients[faller];
    double headroom = problem->upper[riser] - *rising, legroom = *falling - problem->lower[faller];
    float curvature = problem->diagonal[riser] + problem->diagonal[faller] - 2 * between;
    float gap = problem->residuals[riser] - problem->residuals[faller];
    double step = MIN(gap / MAX(curvature, LEAST_CURVATURE), MIN(headroom, legroom));
    *rising = step == headroom ? problem->upper[riser] : *rising + step;
    *falling = step == legroom ? problem->lower[faller] : *falling - step;
    set_bars(problem, riser);
    set_bars(problem, faller);
    return step;
}

VECTORISED static size_t take_steps(Subproblem *problem, float tolerance, size_t most_steps)
{
    int32_t size = (int32_t)whole_vectors(problem->count);
    const float *risen = problem->kernel, *fallen = risen;
    float step = 0, shift = 0;
    for (size_t steps = 0; steps < most_steps; steps++) {
        size_t riser = update_and_find_riser(problem, size, risen, fallen, step, shift);
        if (riser >= problem->count)
            return steps;
        risen = problem->kernel + riser * size;
        int32_t faller = find_faller(problem, size, riser, risen, tolerance);
        if (faller < 0)
            return steps;
        fallen = problem->kernel + (size_t)faller * size;
        step = (float)move_pair(problem, riser, faller, risen[faller]);
        shift = problem->residuals[riser];
    }
    return most_steps;
}

size_t smo_optimise(Subproblem *problem, float tolerance, size_t most_steps)
{
    size_t size = whole_vectors(problem->count);
    for (size_t index = 0; index < problem->count; index++) {
        problem->diagonal[index] = problem->kernel[index * size + index];
        set_bars(problem, index);
    }
    for (size_t index = problem->count; index < size; index++) {
        problem->residuals[index] = problem->diagonal[index] = 0;
        problem->rise_bar[index] = problem->fall_bar[index] = -INFINITY;
    }
    return take_steps(problem, tolerance, most_steps);
}
