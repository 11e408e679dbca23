/* Telling what the columns of a table, or the keys of an object, hold. */
#pragma once

#include "formats/read_options.h"

#define NO_COLUMN (-1)

typedef struct {
    int of[ROLE_COUNT]; /* A position or NO_COLUMN. Never both ROLE_EVENTS and ROLE_EVENT. */
    size_t found;
} Columns;

/* A role goes to the column that an option names, else to the one with the most usual name.
 * Letter case, spaces and punctuation do not count. */
Columns columns_find(const char *const *names, size_t count, const ReadOptions *options);

/* Fails if an option names a column that is not there, or two columns have the chosen name. */
bool columns_check(const Columns *columns, const char *const *names, size_t count,
                   const ReadOptions *options, whyseq_error **error);
