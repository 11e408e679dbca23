#include "formats/growth.h"

enum {
    FIRST_CAPACITY = 64
};

bool growth_enlarge(Growth *growth, size_t extra, size_t item_size, whyseq_error **error)
{
    size_t capacity = MAX(FIRST_CAPACITY, growth->count + growth->count / 2 + extra + 1);
    void *items = g_try_realloc_n(growth->items, capacity, item_size);
    if (!items)
        return fail(error, WHYSEQ_ERROR_LIMIT,
                    "not enough memory to hold this much (%zu MB); split the file, or use a run "
                    "file, which needs the least",
                    capacity * item_size / 1000000);
    *growth = (Growth){items, growth->count, capacity};
    return true;
}
