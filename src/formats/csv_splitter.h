/* Cutting a table into rows and cells. */
#pragma once

#include "formats/input.h"
#include "formats/text.h"

typedef struct {
    const Word *cells; /* Trimmed, and free of NULs. They last until the next row is taken. */
    size_t count;      /* 0 at the end of the input. */
    size_t filled;     /* Up to the last cell that is not empty. */
    uint64_t line;
    size_t start, end; /* In bytes, from the start of the input. */
} Row;

typedef struct Splitter Splitter;

Splitter *splitter_new(Input *input, char separator);
void splitter_free(Splitter *splitter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Splitter, splitter_free)

/* Takes the next row that is not empty. After a row that is malformed, which sets `row->line` and
 * `row->end`, it can go on with the line below. An error has no file or line yet. */
bool splitter_next(Splitter *splitter, Row *row, whyseq_error **error);
