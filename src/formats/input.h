/* A file or standard input, as UTF-8 bytes with no byte order mark. */
#pragma once

#include "base/error.h"

typedef struct Input Input;

/* "-" is standard input. `encoding` is an iconv name, or null for UTF-8. */
Input *input_open(const char *path, const char *encoding, whyseq_error **error);
/* Reads from a copy of the bytes. */
Input *input_from_bytes(const char *name, const void *bytes, size_t length);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

/* The name for messages. */
const char *input_name(const Input *input);
/* The file's name without folder or extension, as the id of its one run; null for a stream. */
char *input_stem(const Input *input);

/* Up to `wanted` leading bytes, fewer only if that is all, without consuming them. */
const char *input_peek(Input *input, size_t wanted, size_t *length, whyseq_error **error);
/* Likewise all that is left, which may be at most 2 GB. */
const char *input_peek_all(Input *input, size_t *length, whyseq_error **error);
/* Reads up to `capacity` bytes; `*length` is 0 only at the end. */
bool input_read(Input *input, char *buffer, size_t capacity, size_t *length, whyseq_error **error);
/* Whether all that is left has been peeked at, and is at most `size` bytes. It never waits. */
bool input_ends_within(const Input *input, size_t size);
/* All that is left, checked to be UTF-8 and ended by a NUL. Release it with g_free. */
char *input_read_all(Input *input, size_t *length, whyseq_error **error);

/* The part of an input that a reader is looking at. Start it as zeros. */
typedef struct {
    const char *at, *end; /* A NUL is at `end`. */
    bool is_last;
} Window;

static inline void window_close(Window *window)
{
    const char *nothing = "";
    *window = (Window){nothing, nothing, true};
}

/* Drops what is before `at`, and reads at least as much again as is left. Failure closes it. */
bool input_slide(Input *input, Window *window, whyseq_error **error);

/* How many line feeds the text holds. */
uint64_t count_lines(const char *text, size_t length);

/* Raises an input error that starts with "file:line: ". */
bool fail_at(whyseq_error **error, const Input *input, uint64_t line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* Puts "file:line: " in front of the error that is already set. */
bool fail_within_line(whyseq_error **error, const Input *input, uint64_t line);
