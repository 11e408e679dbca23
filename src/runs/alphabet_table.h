/* The alphabet's hash table, laid open so that readers can look words up without a call. */
#pragma once

#include <string.h>

#include "base/pieces.h"
#include "runs/alphabet.h"

/* How many bytes from its start a look-up may read, however short the name. */
constexpr int NAME_KEY_BYTES = 16;

/* The first bytes of a name, padded with zeros. They tell most names apart in two comparisons. */
typedef struct {
    uint64_t first, second;
} NameKey;

typedef struct {
    NameKey key;
    uint32_t length;
    uint32_t word_length; /* Equals `length` if a run file spells it without quotes. */
    char *name;
    char *word; /* Padded as a Piece is. */
} NameEntry;

struct Alphabet {
    NameEntry *entries;
    size_t size;
    Event *slots; /* Open addressing, kept sparse so that the first probe is nearly always it. */
    unsigned slot_bits;
};

/* As alphabet_word. */
ALWAYS_INLINE Piece alphabet_piece(const Alphabet *alphabet, Event event)
{
    return (Piece){alphabet->entries[event].word, alphabet->entries[event].word_length};
}

ALWAYS_INLINE NameKey name_key(const char *padded_name, size_t length)
{
    static const uint64_t ones_then_zeros[4] = {UINT64_MAX, UINT64_MAX, 0, 0};
    NameKey key, mask;
    memcpy(&key, padded_name, sizeof key);
    memcpy(&mask, (const char *)ones_then_zeros + sizeof key - MIN(length, sizeof key), sizeof key);
    return (NameKey){key.first & mask.first, key.second & mask.second};
}

ALWAYS_INLINE size_t name_slot(const Alphabet *alphabet, NameKey key, const char *name,
                               size_t length)
{
    const uint64_t odd = 0x9e3779b97f4a7c15U, other_odd = 0xbf58476d1ce4e5b9U;
    uint64_t hash = key.first * odd + key.second * other_odd;
    for (size_t done = sizeof key; done < length; done += sizeof hash) {
        uint64_t chunk;
        memcpy(&chunk, name + MIN(done, length - sizeof chunk), sizeof chunk);
        hash = ((hash >> 32 | hash << 32) ^ chunk) * odd;
    }
    return ((hash ^ hash >> 32) * odd) >> (64 - alphabet->slot_bits);
}

/* The event with exactly these bytes, or NO_EVENT. */
ALWAYS_INLINE Event alphabet_probe(const Alphabet *alphabet, NameKey key, const char *name,
                                   size_t length)
{
    size_t last_slot = ((size_t)1 << alphabet->slot_bits) - 1;
    for (size_t slot = name_slot(alphabet, key, name, length);; slot = (slot + 1) & last_slot) {
        Event event = alphabet->slots[slot];
        if (event == NO_EVENT)
            return event;
        const NameEntry *entry = &alphabet->entries[event];
        if (entry->key.first == key.first && entry->key.second == key.second &&
            entry->length == length &&
            (length <= sizeof key || memcmp(entry->name, name, length) == 0))
            return event;
    }
}
