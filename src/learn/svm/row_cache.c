#include "learn/svm/row_cache.h"

#include "base/job.h"
#include "base/linear_algebra.h"

enum {
    SLICE = 256 /* Columns that a thread computes at a time. */
};

typedef struct {
    GList link; /* In the order of use. */
    float *values;
    uint32_t point;
    bool filled;
} Slot;

struct RowCache {
    const Kernel *kernel;
    int threads;
    size_t capacity;
    float *values;
    Slot *slots;
    Slot **slot_of_point;
    GQueue by_use; /* The slot that was used longest ago is first. */
};

RowCache *row_cache_new(const Kernel *kernel, size_t capacity, int threads, whyseq_error **error)
{
    float *values =
        allocate_large(capacity * kernel->stride, sizeof *values, "the kernel cache", error);
    if (!values)
        return nullptr;
    RowCache *cache = g_new(RowCache, 1);
    *cache = (RowCache){.kernel = kernel,
                        .threads = threads,
                        .capacity = capacity,
                        .values = values,
                        .slots = g_new0(Slot, capacity),
                        .slot_of_point = g_new0(Slot *, kernel->points.count)};
    for (size_t index = 0; index < capacity; index++) {
        Slot *slot = &cache->slots[index];
        *slot = (Slot){.link.data = slot, .values = values + index * kernel->stride};
        g_queue_push_tail_link(&cache->by_use, &slot->link);
    }
    return cache;
}

void row_cache_free(RowCache *cache)
{
    if (!cache)
        return;
    g_free(cache->values);
    g_free(cache->slots);
    g_free(cache->slot_of_point);
    g_free(cache);
}

static void touch(RowCache *cache, Slot *slot)
{
    g_queue_unlink(&cache->by_use, &slot->link);
    g_queue_push_tail_link(&cache->by_use, &slot->link);
}

static void take_oldest_slot(RowCache *cache, uint32_t point)
{
    Slot *slot = g_queue_peek_head(&cache->by_use);
    if (slot->filled)
        cache->slot_of_point[slot->point] = nullptr;
    slot->filled = true;
    slot->point = point;
    cache->slot_of_point[point] = slot;
    touch(cache, slot);
}

typedef struct {
    const RowCache *cache;
    const uint32_t *points;
    size_t count;
    const float *vectors;
} Missing;

static void compute_slice(void *context, size_t slice, [[maybe_unused]] int worker)
{
    const Missing *missing = context;
    const Kernel *kernel = missing->cache->kernel;
    size_t start = slice * SLICE, columns = MIN(SLICE, kernel->points.count - start);
    size_t width = kernel->points.width;
    g_autofree float *products = g_new(float, missing->count *SLICE);
    matrix_multiply(missing->count, columns, width, (Operand){missing->vectors, width},
                    (Operand){kernel->points.vectors + start * width, width, true}, false, products,
                    SLICE);
    for (size_t row = 0; row < missing->count; row++) {
        uint32_t point = missing->points[row];
        kernel_from_products(kernel->function, kernel->lengths[point], kernel->lengths + start,
                             products + row * SLICE, columns,
                             missing->cache->slot_of_point[point]->values + start);
    }
}

size_t row_cache_fetch(RowCache *cache, const uint32_t *members, size_t count)
{
    count = MIN(count, cache->capacity);
    g_autofree uint32_t *points = g_new(uint32_t, count);
    Missing missing = {cache, points};
    for (size_t index = 0; index < count; index++) {
        Slot *slot = cache->slot_of_point[members[index]];
        if (slot)
            touch(cache, slot);
        else
            points[missing.count++] = members[index];
    }
    if (missing.count == 0)
        return count;
    for (size_t index = 0; index < missing.count; index++)
        take_oldest_slot(cache, points[index]);
    Points all = cache->kernel->points;
    g_autofree float *vectors = gather_vectors(all, points, missing.count);
    missing.vectors = vectors;
    parallel_for(cache->threads, (all.count + SLICE - 1) / SLICE, compute_slice, &missing);
    return count;
}

const float *row_cache_row(const RowCache *cache, uint32_t point)
{
    return cache->slot_of_point[point]->values;
}
