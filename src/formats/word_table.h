/* The words that a run file over an alphabet is mostly made of, and what each means. */
#pragma once

#include "base/vector.h"
#include "runs/run.h"

typedef enum {
    WORD_EVENT,
    WORD_MARKED_EVENT,
    WORD_DOUBTFUL_EVENT, /* Such as `pass` or `#`: an event only on a line that has a verdict. */
    WORD_VERDICT,
    WORD_EMPTY,
    WORD_OTHER,
} WordKind;

typedef struct {
    uint16_t value; /* The event or verdict. */
    uint16_t kind;
} Meaning;

enum {
    WIDEST_WORD_KEY = 6
};

/* Open addressing. A word's key is its bytes, padded with at least one zero to `width` integers. */
typedef struct {
    size_t event_count;
    size_t width;
    unsigned shift;
    uint64_t *keys;
    Meaning *meanings; /* WORD_OTHER in an empty slot. */
} WordTable;

/* Makes a table of zeros, or one that has fallen behind the alphabet, hold the alphabet's words. */
void word_table_update(WordTable *table, const Alphabet *alphabet);
void word_table_clear(WordTable *table);

/* Reads a whole key from `word`, however short that is. `width` is the table's. */
ALWAYS_INLINE size_t word_table_slot(const WordTable *table, size_t width, const char *word,
                                     size_t length)
{
    static const uint64_t ones_then_zeros[2 * WIDEST_WORD_KEY] = {
        UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    const char *mask = (const char *)&ones_then_zeros[WIDEST_WORD_KEY] - MIN(length, 8 * width);
    uint64_t key[WIDEST_WORD_KEY], hash = 0;
    for (size_t part = 0; part < width; part++) {
        uint64_t kept;
        memcpy(&key[part], word + 8 * part, sizeof kept);
        memcpy(&kept, mask + 8 * part, sizeof kept);
        key[part] &= kept;
        hash = (hash + key[part]) * 0xbf58476d1ce4e5b9U;
    }
    for (size_t slot = hash >> table->shift;; slot++) {
        uint64_t difference = 0;
        for (size_t part = 0; part < width; part++)
            difference |= table->keys[slot * width + part] ^ key[part];
        if (G_LIKELY(!difference) || table->meanings[slot].kind == WORD_OTHER)
            return slot;
    }
}
