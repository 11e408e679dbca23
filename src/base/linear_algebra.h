/* Dense matrix products, on the calling thread. Matrices are row-major floats. */
#pragma once

#include <stddef.h>

/* A view of a matrix as an operand. */
typedef struct {
    const float *values;
    size_t stride; /* From one stored row to the next. */
    bool transposed;
} Operand;

/* result (rows x columns) = left (rows x depth) * right (depth x columns), added to what `result`
 * holds if `accumulate`. The bits of an element depend only on its own row and column, not on the
 * shape of the batch. Fastest when `right` is not transposed and `columns` is a multiple of 16. */
void matrix_multiply(size_t rows, size_t columns, size_t depth, Operand left, Operand right,
                     bool accumulate, float *result, size_t result_stride);

/* to (columns x rows) = the transpose of from (rows x columns). */
void matrix_transpose(size_t rows, size_t columns, const float *from, size_t from_stride, float *to,
                      size_t to_stride);
