/* Telling what the columns of a table, or the keys of an object, hold. */
#pragma once

#include "formats/read_options.h"
#include "formats/text.h"

constexpr int NO_COLUMN = -1;

/* What a table is read for. */
typedef enum {
    NEEDS_EVENTS,         /* A run a row, or an event a row. */
    NEEDS_RUNS,           /* A run a row. */
    NEEDS_ID_AND_VERDICT, /* The table of --verdicts. */
} TableNeeds;

typedef struct {
    const Word *names;
    size_t count;
    const ReadOptions *options;
    TableNeeds needs;
    int of[ROLE_COUNT]; /* A position or NO_COLUMN. Never both ROLE_EVENTS and ROLE_EVENT. */
    size_t found;
    int rival; /* A column that could hold the events as well, or NO_COLUMN. */
} Columns;

/* A role goes to the column that an option names, else to the one with the most usual name.
 * Letter case, spaces and punctuation do not count. `names` must outlive the result. */
Columns columns_find(const Word *names, size_t count, const ReadOptions *options, TableNeeds needs);
bool columns_suffice(const Columns *columns);

/* Fails if an option names a column that is not there, or the choice of one is not clear. */
bool columns_check(const Columns *columns, whyseq_error **error);
