/* An array that grows with the input. Unlike a GArray it reports that memory ran out. */
#pragma once

#include "base/error.h"

/* Start it as zeros. */
typedef struct {
    void *items;
    size_t count, capacity;
} Growth;

bool growth_enlarge(Growth *growth, size_t extra, size_t item_size, whyseq_error **error);

/* Appends `count` items that are not yet set, and returns the first; or null. Items may move. */
static inline void *growth_add(Growth *growth, size_t count, size_t item_size, whyseq_error **error)
{
    if (growth->count + count >= growth->capacity &&
        !growth_enlarge(growth, count, item_size, error))
        return nullptr;
    growth->count += count;
    return (char *)growth->items + (growth->count - count) * item_size;
}

static inline void growth_clear(Growth *growth)
{
    g_free(growth->items);
    *growth = (Growth){};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Growth, growth_clear)

/* GLib aborts when memory runs out, so ask before letting it take this many bytes. */
bool check_room(size_t bytes, whyseq_error **error);
/* Likewise before each insertion into a table whose keys are ids. */
bool check_room_for_id(GHashTable *table, whyseq_error **error);
