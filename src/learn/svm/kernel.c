#include "learn/svm/kernel.h"

#include <string.h>

#include "base/job.h"
#include "base/linear_algebra.h"
#include "base/vector.h"
#include "learn/svm/row_cache.h"

enum {
    BAND = 64 /* Columns of the matrix that a thread computes at a time. */
};

VECTORISED static float sum_of_squares(const float *vector, size_t width)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t index = 0; index < width; index++)
        sum += vector[index] * vector[index];
    return sum;
}

float squared_length(const float *vector, size_t width)
{
    return sum_of_squares(vector, width);
}

float *squared_lengths(Points points)
{
    float *lengths = g_new0(float, whole_vectors(points.count + 1));
    for (size_t index = 0; index < points.count; index++)
        lengths[index] = sum_of_squares(points.vectors + index * points.width, points.width);
    return lengths;
}

/* expm1f for x <= 0, in a form that compilers vectorise: 2^n * (expm1(rest) + 1) - 1. */
ALWAYS_INLINE float exp_less_one(float x)
{
    const float rounder = 0x1.8p23F; /* Adding it leaves an integer in the low bits. */
    x = MAX(x, -30.0F);
    union {
        float real;
        uint32_t bits;
    } power = {x * (float)(1 / G_LN2) + rounder};
    float rest = x - (power.real - rounder) * (float)G_LN2;
    power.bits = (power.bits + 127) << 23;
    float tail = 1.0F / 24 + rest * (1.0F / 120 + rest * (1.0F / 720 + rest * (1.0F / 5040)));
    float series = rest + rest * rest * (0.5F + rest * (1.0F / 6 + rest * tail));
    return power.real * series + (power.real - 1);
}

VECTORISED static void apply_rbf(float gamma, float length, const float *lengths,
                                 const float *products, size_t count, float *values)
{
#pragma omp simd
    for (size_t index = 0; index < count; index++) {
        float distance = length + lengths[index] - 2 * products[index];
        values[index] = exp_less_one(-gamma * MAX(distance, 0.0F));
    }
}

void kernel_from_products(KernelFunction function, float length, const float *lengths,
                          const float *products, size_t count, float *values)
{
    if (function.kind == KERNEL_RBF)
        apply_rbf(function.gamma, length, lengths, products, count, values);
    else if (values != products)
        memcpy(values, products, count * sizeof *values);
}

typedef struct {
    Points points;
    float *products;
} Products;

/* Computes a band from the diagonal down, and mirrors it. */
static void multiply_band(void *context, size_t band, [[maybe_unused]] int worker)
{
    const Products *all = context;
    size_t start = band * BAND, below = all->points.count - start, columns = MIN(BAND, below);
    size_t width = all->points.width, stride = whole_vectors(all->points.count);
    const float *vectors = all->points.vectors + start * width;
    float *corner = all->products + start * stride + start;
    g_autofree float *panel = g_new0(float, width *BAND);
    matrix_transpose(columns, width, vectors, width, panel, BAND);
    matrix_multiply(below, whole_vectors(columns), width, (Operand){vectors, width},
                    (Operand){panel, BAND}, false, corner, stride);
    if (below > BAND)
        matrix_transpose(below - BAND, BAND, corner + BAND * stride, stride, corner + BAND, stride);
}

static float *allocate_matrix(size_t count, whyseq_error **error)
{
    return allocate_large(count * whole_vectors(count) + 1, sizeof(float), "the kernel matrix",
                          error);
}

float *all_products(Points points, int threads, whyseq_error **error)
{
    Products all = {points, allocate_matrix(points.count, error)};
    if (all.products)
        parallel_for(threads, (points.count + BAND - 1) / BAND, multiply_band, &all);
    return all.products;
}

static Kernel *empty_kernel(KernelFunction function, Points points)
{
    Kernel *kernel = g_new(Kernel, 1);
    *kernel = (Kernel){function, points, whole_vectors(points.count), squared_lengths(points)};
    return kernel;
}

static void fill_matrix(Kernel *kernel, const float *products)
{
    size_t stride = kernel->stride;
    /* Lengths from the same sums as the products put identical vectors at distance 0 exactly. */
    for (size_t row = 0; row < kernel->points.count; row++)
        kernel->lengths[row] = products[row * stride + row];
    for (size_t row = 0; row < kernel->points.count; row++)
        kernel_from_products(kernel->function, kernel->lengths[row], kernel->lengths,
                             products + row * stride, stride, kernel->matrix + row * stride);
}

Kernel *kernel_new(KernelFunction function, Points points, size_t bytes, int threads,
                   whyseq_error **error)
{
    g_autoptr(Kernel) kernel = empty_kernel(function, points);
    size_t rows = bytes / sizeof(float) / MAX(kernel->stride, 1);
    if (rows < points.count) {
        kernel->cache = row_cache_new(kernel, MAX(rows, 1), threads, error);
        return kernel->cache ? g_steal_pointer(&kernel) : nullptr;
    }
    kernel->matrix = all_products(points, threads, error);
    if (!kernel->matrix)
        return nullptr;
    fill_matrix(kernel, kernel->matrix);
    return g_steal_pointer(&kernel);
}

Kernel *kernel_of_products(KernelFunction function, Points points, const float *products,
                           whyseq_error **error)
{
    g_autoptr(Kernel) kernel = empty_kernel(function, points);
    kernel->matrix = allocate_matrix(points.count, error);
    if (!kernel->matrix)
        return nullptr;
    fill_matrix(kernel, products);
    return g_steal_pointer(&kernel);
}

void kernel_free(Kernel *kernel)
{
    if (!kernel)
        return;
    g_free(kernel->lengths);
    g_free(kernel->matrix);
    row_cache_free(kernel->cache);
    g_free(kernel);
}

float *gather_vectors(Points points, const uint32_t *members, size_t count)
{
    float *vectors = g_new(float, count *points.width);
    for (size_t index = 0; index < count; index++)
        memcpy(vectors + index * points.width, points.vectors + members[index] * points.width,
               points.width * sizeof *vectors);
    return vectors;
}

static void compute_block(const Kernel *kernel, const uint32_t *members, size_t count, float *block)
{
    size_t stride = whole_vectors(count), width = kernel->points.width;
    g_autofree float *vectors = gather_vectors(kernel->points, members, count);
    g_autofree float *lengths = squared_lengths((Points){vectors, count, width});
    matrix_multiply(count, count, width, (Operand){vectors, width}, (Operand){vectors, width, true},
                    false, block, stride);
    for (size_t row = 0; row < count; row++)
        kernel_from_products(kernel->function, lengths[row], lengths, block + row * stride, count,
                             block + row * stride);
}

void kernel_block(const Kernel *kernel, const uint32_t *members, size_t count, float *block)
{
    if (!kernel->matrix) {
        compute_block(kernel, members, count, block);
        return;
    }
    for (size_t row = 0; row < count; row++) {
        const float *values = kernel->matrix + members[row] * kernel->stride;
        for (size_t column = 0; column < count; column++)
            block[row * whole_vectors(count) + column] = values[members[column]];
    }
}

VECTORISED static void subtract_row(const float *row, double factor, size_t count, double *totals)
{
    for (size_t index = 0; index < count; index++)
        totals[index] -= factor * row[index];
}

void kernel_subtract_rows(const Kernel *kernel, const uint32_t *members, const double *factors,
                          size_t count, double *totals)
{
    for (size_t index = 0; index < count;) {
        size_t end = count;
        if (kernel->cache)
            end = index + row_cache_fetch(kernel->cache, members + index, count - index);
        for (; index < end; index++) {
            const float *row = kernel->cache ? row_cache_row(kernel->cache, members[index])
                                             : kernel->matrix + members[index] * kernel->stride;
            subtract_row(row, factors[index], kernel->stride, totals);
        }
    }
}
