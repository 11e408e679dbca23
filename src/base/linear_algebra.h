/* Dense matrix products, on the calling thread. Matrices are row-major floats. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A view of a matrix as an operand. */
typedef struct {
    const float *values;
    size_t stride; /* From one stored row to the next. */
    bool transposed;
} Operand;

/* result (rows x columns) = left (rows x depth) * right (depth x columns), added to what `result`
 * holds if `accumulate`. */
void matrix_multiply(size_t rows, size_t columns, size_t depth, Operand left, Operand right,
                     bool accumulate, float *result, size_t result_stride);
