#include "formats/growth.h"

#include "whyseq/runs.h"

enum {
    FIRST_CAPACITY = 64,
    IDS_BETWEEN_CHECKS = 1024,
    BYTES_TO_REHASH_AN_ID = 48,
};

static bool fail_no_room(size_t bytes, whyseq_error **error)
{
    return fail(error, WHYSEQ_ERROR_LIMIT,
                "not enough memory for another %zu MB; split the file, or use a run file in UTF-8, "
                "which needs the least",
                bytes / 1000000);
}

bool growth_enlarge(Growth *growth, size_t extra, size_t item_size, whyseq_error **error)
{
    size_t capacity = MAX(FIRST_CAPACITY, growth->count + growth->count / 2 + extra + 1);
    void *items = g_try_realloc_n(growth->items, capacity, item_size);
    if (!items)
        return fail_no_room((capacity - growth->capacity) * item_size, error);
    *growth = (Growth){items, growth->count, capacity};
    return true;
}

bool check_room(size_t bytes, whyseq_error **error)
{
    g_autofree void *room = g_try_malloc(bytes + 1);
    return room || fail_no_room(bytes, error);
}

bool check_room_for_id(GHashTable *table, whyseq_error **error)
{
    size_t count = g_hash_table_size(table) + 1;
    return count % IDS_BETWEEN_CHECKS != 0 ||
           check_room(count * BYTES_TO_REHASH_AN_ID + IDS_BETWEEN_CHECKS * WHYSEQ_MAX_NAME_BYTES,
                      error);
}
