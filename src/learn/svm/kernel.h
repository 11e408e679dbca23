/* Kernel values between training vectors.
 *
 * The RBF kernel here is exp(-gamma * distance^2) - 1. A C-SVC's coefficients sum to 0, so the
 * constant changes nothing, and without it floats stay precise when gamma is small. */
#pragma once

#include "features/profile.h"

typedef enum {
    KERNEL_RBF,
    KERNEL_LINEAR,
} KernelKind;

typedef struct {
    KernelKind kind;
    float gamma;
} KernelFunction;

typedef struct {
    const float *vectors;
    size_t count, width;
} Points;

/* Each vector's squared length, then zeros up to whole vectors. Release it with g_free. */
float *squared_lengths(Points points);
float squared_length(const float *vector, size_t width);

/* Turns the dot products of one vector with `count` others into kernel values, given their squared
 * lengths. `values` may be `products`. */
void kernel_from_products(KernelFunction function, float length, const float *lengths,
                          const float *products, size_t count, float *values);

/* The dot products of all pairs, in rows of whole_vectors(count). */
float *all_products(Points points, int threads, whyseq_error **error);

typedef struct RowCache RowCache;

typedef struct {
    KernelFunction function;
    Points points;
    size_t stride; /* Of a row. */
    float *lengths;
    /* One of the two is null. A whole matrix may be shared by threads, and a cache may not. */
    float *matrix;
    RowCache *cache;
} Kernel;

/* Holds the whole matrix if that fits in `bytes`, and else as many rows as do. */
Kernel *kernel_new(KernelFunction function, Points points, size_t bytes, int threads,
                   whyseq_error **error);
/* A whole matrix, from what all_products gave. */
Kernel *kernel_of_products(KernelFunction function, Points points, const float *products,
                           whyseq_error **error);
void kernel_free(Kernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kernel, kernel_free)

/* The matrix of some of the points, in rows of whole_vectors(count). */
void kernel_block(const Kernel *kernel, const uint32_t *members, size_t count, float *block);
/* Subtracts from `totals` (one a point, padded as a row is) each member's row times its factor. */
void kernel_subtract_rows(const Kernel *kernel, const uint32_t *members, const double *factors,
                          size_t count, double *totals);
/* Copies the members' vectors together. Release them with g_free. */
float *gather_vectors(Points points, const uint32_t *members, size_t count);
