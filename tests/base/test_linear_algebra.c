#include <math.h>

#include "base/linear_algebra.h"
#include "base/optimiser.h"
#include "base/random.h"

static float *random_floats(Random *random, size_t count)
{
    float *values = g_new(float, count + 1);
    for (size_t index = 0; index < count; index++)
        values[index] = (float)random_real(random) - 0.5F;
    return values;
}

static double at(Operand matrix, size_t row, size_t column)
{
    return matrix.transposed ? matrix.values[column * matrix.stride + row]
                             : matrix.values[row * matrix.stride + column];
}

static void check_product(Random *random, size_t rows, size_t columns, size_t depth)
{
    bool accumulate = random_below(random, 2);
    Operand left = {.transposed = random_below(random, 2)};
    Operand right = {.transposed = random_below(random, 2)};
    left.stride = left.transposed ? rows : depth;
    right.stride = right.transposed ? depth : columns;
    g_autofree float *left_values = random_floats(random, rows * depth);
    g_autofree float *right_values = random_floats(random, depth * columns);
    left.values = left_values;
    right.values = right_values;
    size_t stride = columns + 1;
    g_autofree float *before = random_floats(random, rows * stride);
    g_autofree float *result = g_memdup2(before, rows * stride * sizeof *before);
    g_autofree float *alone = g_memdup2(before, stride * sizeof *before);

    matrix_multiply(rows, columns, depth, left, right, accumulate, result, stride);
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            double sum = accumulate ? before[row * stride + column] : 0;
            for (size_t level = 0; level < depth; level++)
                sum += at(left, row, level) * at(right, level, column);
            g_assert_cmpfloat_with_epsilon(result[row * stride + column], sum, 1e-4);
        }
        g_assert_cmpfloat(result[row * stride + columns], ==, before[row * stride + columns]);
    }
    matrix_multiply(1, columns, depth, left, right, accumulate, alone, stride);
    g_assert_cmpmem(alone, columns * sizeof *alone, result, columns * sizeof *result);
}

static void products_match_plain_loops_and_ignore_the_batch(void)
{
    Random random = random_new(1, 0);
    for (int round = 0; round < 150; round++)
        check_product(&random, 1 + random_below(&random, 40), 1 + random_below(&random, 140),
                      random_below(&random, 150));
    check_product(&random, 530, 300, 9);
}

static void the_optimiser_finds_a_minimum(void)
{
    enum {
        COUNT = 37,
        UPDATES = 500
    };
    float parameters[COUNT] = {};
    g_autoptr(Optimiser) optimiser = optimiser_new(COUNT, nullptr);
    for (int update = 0; update < UPDATES; update++) {
        for (int index = 0; index < COUNT; index++)
            optimiser->gradient[index] += parameters[index] - sinf((float)index);
        optimiser_update(optimiser, parameters,
                         0.05F * learning_rate_share((double)update / UPDATES), 0);
    }
    for (int index = 0; index < COUNT; index++)
        g_assert_cmpfloat_with_epsilon(parameters[index], sinf((float)index), 1e-3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/linear-algebra/products", products_match_plain_loops_and_ignore_the_batch);
    g_test_add_func("/linear-algebra/optimiser", the_optimiser_finds_a_minimum);
    return g_test_run();
}
