/* Putting text together from many short pieces. Each is copied in whole vectors, because a branch
 * on its length would be guessed wrong too often. */
#pragma once

#include <glib.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/vector.h"

constexpr int PIECE_PADDING = 128;

/* Text after which PIECE_PADDING bytes may be read. */
typedef struct {
    const char *text;
    size_t length;
} Piece;

/* A word or two of our own, which are copied as one vector. */
typedef struct {
    char text[15];
    uint8_t length;
} Phrase;

#define PHRASE(literal) {literal, sizeof(literal) - 1}

/* The end of a string while it is written to through a plain pointer. */
typedef struct {
    char *at;
    char *limit; /* SPARE_ROOM before the end of the string's memory. */
    GString *text;
} Cursor;

/* What may always be written after a reserve, for phrases, numbers and overhanging vectors. */
constexpr int SPARE_ROOM = 512;

/* Makes room for `size` bytes and SPARE_ROOM more. */
ALWAYS_INLINE Cursor cursor_with_room(GString *text, size_t size)
{
    size_t length = text->len;
    if (G_UNLIKELY(length + size + SPARE_ROOM >= text->allocated_len))
        g_string_truncate(g_string_set_size(text, length + size + SPARE_ROOM), length);
    return (Cursor){text->str + length, text->str + text->allocated_len - SPARE_ROOM, text};
}

ALWAYS_INLINE Cursor cursor_on(GString *text)
{
    return cursor_with_room(text, 0);
}

/* Ends the string at the cursor. */
ALWAYS_INLINE void cursor_commit(const Cursor *cursor)
{
    *cursor->at = '\0';
    cursor->text->len = (size_t)(cursor->at - cursor->text->str);
}

/* Makes room likewise, and returns the cursor's place. */
ALWAYS_INLINE char *cursor_reserve(Cursor *cursor, size_t size)
{
    if (G_UNLIKELY((ptrdiff_t)size >= cursor->limit - cursor->at)) {
        cursor_commit(cursor);
        *cursor = cursor_with_room(cursor->text, size);
    }
    return cursor->at;
}

/* Frees `text` and returns its bytes, padded. Release them with g_free. */
static inline char *text_to_padded(GString *text)
{
    size_t size = text->len + PIECE_PADDING;
    return g_realloc(g_string_free(text, false), size);
}

/* `usual` is a constant of at most PIECE_PADDING that few pieces here are longer than. */
ALWAYS_INLINE char *put_piece(char *at, Piece piece, size_t usual)
{
    size_t done = 0;
    do
        memcpy(at + done, piece.text + done, usual);
    while ((done += usual) < piece.length);
    return at + piece.length;
}

ALWAYS_INLINE char *put_phrase(char *at, const Phrase *phrase)
{
    memcpy(at, phrase, sizeof *phrase);
    return at + phrase->length;
}

/* For a literal, whose length the compiler knows. */
ALWAYS_INLINE char *put_literal(char *at, const char *literal)
{
    return mempcpy(at, literal, strlen(literal));
}
