/* Finding a table's header and separator. Titles may stand above the header. */
#pragma once

#include "formats/columns.h"

constexpr int HEADER_SAMPLE_BYTES = 1 << 16;

typedef struct {
    size_t score; /* How many usual names it has, up to three; 0 if there is no header. */
    char separator;
    size_t start, end; /* In bytes. */
} Header;

/* With the option `header`, only the separator is sought. */
Header header_find(const char *start, size_t length, const ReadOptions *options, TableNeeds needs);

/* For recognising a format: where a header with a column of events and another usual one ends, or 0
 * if there is none. */
size_t sample_header_end(const char *start, size_t length);
