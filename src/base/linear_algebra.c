/* A register-blocked product. Each result is one chain of multiply-adds in order of depth, whatever
 * tile computes it, so its bits do not depend on the shape of the matrices around it. */
#include "base/linear_algebra.h"

#include <glib.h>
#include <string.h>

#include "base/vector.h"

enum {
    TILE_HEIGHT = 4,
    MOST_VECTORS = 4, /* Across a tile. */
    ROW_VECTORS = 8,  /* Across a lone row, which needs that many sums to hide their latency. */
    MOST_LANES = 16,
    PANEL_WIDTH = MOST_VECTORS * MOST_LANES,
    PANEL_DEPTH = 128, /* A panel of the right operand then fits the first-level cache. */
    PANEL_HEIGHT = 512,
};

/* A part of the product that is at most one tile wide. */
typedef struct {
    size_t rows, columns, depth;
    const float *left, *right;
    size_t left_row_step, left_depth_step, right_stride;
    float *result;
    size_t result_stride;
    bool accumulate;
} Panel;

/* A macro because a vector type needs a constant size. `height` and `vectors` are constants at each
 * call, so the loops unroll and the sums stay in registers. */
// clang-format off
// NOLINTNEXTLINE(bugprone-macro-parentheses): `index` is declared here.
#define EACH(index, count) _Pragma("GCC unroll 8") for (int index = 0; (index) < (count); (index)++)
#define DEFINE_TILE(lanes)                                                                         \
    ALWAYS_INLINE void tile_##lanes(const Panel *panel, size_t top, int height, int vectors)       \
    {                                                                                              \
        typedef float Vector __attribute__((vector_size((lanes) * 4), aligned(4), may_alias));     \
        const float *left = panel->left + top * panel->left_row_step, *right = panel->right;       \
        Vector sums[TILE_HEIGHT][ROW_VECTORS], *results[TILE_HEIGHT];                              \
        EACH(row, height)                                                                          \
            results[row] = (Vector *)(panel->result + (top + row) * panel->result_stride);         \
        EACH(row, height) EACH(part, vectors)                                                      \
            sums[row][part] = panel->accumulate ? results[row][part] : (Vector){};                 \
        for (size_t level = 0; level < panel->depth; level++) {                                    \
            EACH(row, height) EACH(part, vectors)                                                  \
                sums[row][part] += left[row * panel->left_row_step] * ((Vector *)right)[part];     \
            left += panel->left_depth_step;                                                        \
            right += panel->right_stride;                                                          \
        }                                                                                          \
        EACH(row, height) EACH(part, vectors)                                                      \
            results[row][part] = sums[row][part];                                                  \
    }
// clang-format on
DEFINE_TILE(4)
DEFINE_TILE(8)
DEFINE_TILE(16)

ALWAYS_INLINE void tile(const Panel *panel, size_t top, int height, int vectors, int lanes)
{
    if (lanes == 16)
        tile_16(panel, top, height, vectors);
    else if (lanes == 8)
        tile_8(panel, top, height, vectors);
    else
        tile_4(panel, top, height, vectors);
}

ALWAYS_INLINE void column_of_tiles(Panel panel, int vectors, int lanes)
{
    size_t top = 0;
    for (; top + TILE_HEIGHT <= panel.rows; top += TILE_HEIGHT)
        tile(&panel, top, TILE_HEIGHT, vectors, lanes);
    for (; top < panel.rows; top++)
        tile(&panel, top, 1, vectors, lanes);
}

ALWAYS_INLINE void multiply_in_lanes(const Panel *panel, int lanes)
{
    size_t vectors = panel->columns / lanes;
    if (vectors == ROW_VECTORS && lanes < MOST_LANES)
        tile(panel, 0, 1, ROW_VECTORS, lanes);
    else if (vectors == 1)
        column_of_tiles(*panel, 1, lanes);
    else if (vectors == 2)
        column_of_tiles(*panel, 2, lanes);
    else if (vectors == 3 || lanes < MOST_LANES)
        column_of_tiles(*panel, 3, lanes);
    else
        column_of_tiles(*panel, MOST_VECTORS, lanes);
}

/* Multiplies panels of whole vectors. Only AVX-512 has registers for a tile four vectors wide. */
typedef struct {
    void (*multiply)(const Panel *panel);
    size_t lanes, width;
} Kernel;

static void multiply_portably(const Panel *panel)
{
    multiply_in_lanes(panel, 4);
}

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) static void multiply_with_avx2(const Panel *panel)
{
    multiply_in_lanes(panel, 8);
}

__attribute__((target("avx512f,fma"))) static void multiply_with_avx512(const Panel *panel)
{
    multiply_in_lanes(panel, 16);
}
#endif

static Kernel best_kernel(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return (Kernel){multiply_with_avx512, 16, PANEL_WIDTH};
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return (Kernel){multiply_with_avx2, 8, 24};
#endif
    return (Kernel){multiply_portably, 4, 12};
}

static const float *element(Operand matrix, size_t row, size_t column)
{
    return matrix.values +
           (matrix.transposed ? column * matrix.stride + row : row * matrix.stride + column);
}

static void copy_rows(size_t rows, size_t columns, const float *from, size_t from_stride, float *to,
                      size_t to_stride)
{
    for (size_t row = 0; row < rows; row++)
        memcpy(to + row * to_stride, from + row * from_stride, columns * sizeof *to);
}

void matrix_transpose(size_t rows, size_t columns, const float *from, size_t from_stride, float *to,
                      size_t to_stride)
{
    enum {
        BAND = 16
    }; /* Rows at a time, so that each cache line of `to` is written whole. */
    for (size_t top = 0; top < rows; top += BAND)
        for (size_t column = 0; column < columns; column++)
            for (size_t row = top; row < MIN(top + BAND, rows); row++)
                to[column * to_stride + row] = from[row * from_stride + column];
}

/* Copies the panel's part of the right operand into consecutive rows of `width`, padded with 0. */
static void pack_right(Panel *panel, bool transposed, size_t width, float *packed)
{
    if (width != panel->columns)
        memset(packed, 0, panel->depth * width * sizeof *packed);
    if (transposed)
        matrix_transpose(panel->columns, panel->depth, panel->right, panel->right_stride, packed,
                         width);
    else
        copy_rows(panel->depth, panel->columns, panel->right, panel->right_stride, packed, width);
    panel->right = packed;
    panel->right_stride = width;
}

/* For a panel that ends within a vector: its result passes through rows of `width`. */
static void multiply_ragged(Kernel kernel, const Panel *panel, size_t width)
{
    enum {
        BAND = 4 * TILE_HEIGHT
    };
    float padded[BAND * PANEL_WIDTH] = {};
    Panel band = *panel;
    band.columns = band.result_stride = width;
    band.result = padded;
    for (size_t top = 0; top < panel->rows; top += BAND) {
        float *result = panel->result + top * panel->result_stride;
        band.rows = MIN(BAND, panel->rows - top);
        band.left = panel->left + top * panel->left_row_step;
        if (panel->accumulate)
            copy_rows(band.rows, panel->columns, result, panel->result_stride, padded, width);
        kernel.multiply(&band);
        copy_rows(band.rows, panel->columns, padded, width, result, panel->result_stride);
    }
}

static void multiply_panel(Kernel kernel, Panel panel, bool right_transposed)
{
    alignas(64) float packed[PANEL_DEPTH * PANEL_WIDTH];
    size_t width = (panel.columns + kernel.lanes - 1) & ~(kernel.lanes - 1);
    bool scattered = panel.right_stride > 4 * PANEL_WIDTH && panel.rows > 8 * TILE_HEIGHT;
    if (right_transposed || scattered || width != panel.columns)
        pack_right(&panel, right_transposed, width, packed);
    if (width == panel.columns)
        kernel.multiply(&panel);
    else
        multiply_ragged(kernel, &panel, width);
}

static size_t panel_width(Kernel kernel, size_t rows, size_t columns_left)
{
    size_t row_width = MIN(ROW_VECTORS * kernel.lanes, PANEL_WIDTH);
    return rows == 1 && columns_left >= row_width ? row_width : MIN(kernel.width, columns_left);
}

void matrix_multiply(size_t rows, size_t columns, size_t depth, Operand left, Operand right,
                     bool accumulate, float *result, size_t result_stride)
{
    Kernel kernel = best_kernel();
    Panel panel = {.left_row_step = left.transposed ? 1 : left.stride,
                   .left_depth_step = left.transposed ? left.stride : 1,
                   .right_stride = right.stride,
                   .result_stride = result_stride};
    for (size_t top = 0; top < rows; top += PANEL_HEIGHT) {
        panel.rows = MIN(PANEL_HEIGHT, rows - top);
        for (size_t level = 0; level == 0 || level < depth; level += PANEL_DEPTH) {
            panel.depth = MIN(PANEL_DEPTH, depth - level);
            panel.accumulate = accumulate || level > 0;
            panel.left = element(left, top, level);
            for (size_t column = 0; column < columns; column += panel.columns) {
                panel.columns = panel_width(kernel, panel.rows, columns - column);
                panel.right = element(right, level, column);
                panel.result = result + top * result_stride + column;
                multiply_panel(kernel, panel, right.transposed);
            }
        }
    }
}
