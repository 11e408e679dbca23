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

/* A WordKind above an event or verdict. So a plain event's meaning is the event itself. */
typedef uint16_t Meaning;
constexpr int VALUE_BITS = 12;
#define MEANING(kind, value) ((Meaning)((kind) << VALUE_BITS | (value)))

ALWAYS_INLINE WordKind meaning_kind(Meaning meaning)
{
    return meaning >> VALUE_BITS;
}

ALWAYS_INLINE Event meaning_value(Meaning meaning)
{
    return meaning & ((1 << VALUE_BITS) - 1);
}

#define OTHER_WORD MEANING(WORD_OTHER, 0)

enum {
    WIDEST_WORD_KEY = 6
};

/* Open addressing. A word's key is its bytes, padded with zeros to `width` integers. */
typedef struct {
    size_t event_count;
    size_t width;
    uint64_t multiplier;
    unsigned shift;
    bool has_collisions;
    uint64_t *keys;
    Meaning *meanings; /* OTHER_WORD in an empty slot. */
    /* If no name has over two bytes: each event word that short, under the two bytes at its start.
     */
    Meaning *by_two_bytes;
} WordTable;

/* Makes a table of zeros, or one that has fallen behind the alphabet, hold the alphabet's words.
 * It goes by the number of events alone, so the names that it holds must not have changed. */
void word_table_update(WordTable *table, const Alphabet *alphabet);
void word_table_clear(WordTable *table);

typedef struct {
    uint64_t parts[WIDEST_WORD_KEY];
    size_t slot; /* The first to probe. */
} WordKey;

/* `width` is the table's, and `length` fits in it. Reads a whole key from `word`, however short. */
ALWAYS_INLINE WordKey word_key(const WordTable *table, size_t width, const char *word,
                               size_t length)
{
    static const uint64_t ones_then_zeros[2 * WIDEST_WORD_KEY] = {
        UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    const char *mask = (const char *)&ones_then_zeros[WIDEST_WORD_KEY] - length;
    WordKey key;
    uint64_t hash = 0;
    for (size_t part = 0; part < width; part++) {
        uint64_t bytes, kept;
        memcpy(&bytes, word + 8 * part, sizeof bytes);
        memcpy(&kept, mask + 8 * part, sizeof kept);
        key.parts[part] = bytes & kept;
        hash = (hash + key.parts[part]) * table->multiplier;
    }
    key.slot = hash >> table->shift;
    return key;
}

/* The word's slot, or the empty one that it would take. */
size_t word_table_probe(const WordTable *table, const char *word, size_t length);

/* `width` is the table's. A whole key must be readable at `word`. */
ALWAYS_INLINE Meaning word_meaning(const WordTable *table, size_t width, const char *word,
                                   size_t length)
{
    if (G_UNLIKELY(length > 8 * width))
        return OTHER_WORD;
    WordKey key = word_key(table, width, word, length);
    for (size_t part = 0; part < width; part++)
        if (G_UNLIKELY(table->keys[key.slot * width + part] != key.parts[part]))
            return table->meanings[key.slot] == OTHER_WORD
                       ? OTHER_WORD
                       : table->meanings[word_table_probe(table, word, length)];
    return table->meanings[key.slot];
}

ALWAYS_INLINE uint16_t two_bytes_at(const char *word)
{
    uint16_t bytes;
    memcpy(&bytes, word, sizeof bytes);
    return bytes;
}
