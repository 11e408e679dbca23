/* The rows of a table as people save it: the separator is a comma, semicolon, tab or bar, and
 * titles may stand above the header. */
#pragma once

#include "formats/columns.h"
#include "formats/format.h"

typedef struct {
    const char *cells[ROLE_COUNT]; /* Trimmed; NULL where the table has no such column. */
    uint64_t line;
} TableRow;

/* An error gets the row's file and line, unless the visitor says that it has them. */
typedef enum {
    ROW_TAKEN,
    ROW_REFUSED,
    ROW_FAILED,
} RowOutcome;
typedef RowOutcome (*RowVisitor)(void *context, const TableRow *row, whyseq_error **error);

/* Which columns make a row the header. */
typedef enum {
    NEEDS_EVENTS,
    NEEDS_ID_AND_VERDICT,
} TableNeeds;

/* Visits each row below the header that is not empty. */
bool csv_visit_rows(const Reading *reading, TableNeeds needs, RowVisitor visit, void *context,
                    whyseq_error **error);

/* Whether the start of a file has a header with a column of events and another usual one. */
bool csv_has_header(const char *start, size_t length);
