/* The rows of a table as people save it, with their cells sorted by role. */
#pragma once

#include "formats/columns.h"
#include "formats/format.h"

typedef struct {
    Word cells[ROLE_COUNT]; /* Trimmed; the text is null where the table has no such column. */
    uint64_t line;
} TableRow;

typedef enum {
    ROW_TAKEN,
    ROW_REFUSED, /* The error still needs the row's file and line. */
    ROW_FAILED,
} RowOutcome;
typedef RowOutcome (*RowVisitor)(void *context, const TableRow *row, whyseq_error **error);

/* Visits each row below the header that is not empty. */
bool csv_visit_rows(const Reading *reading, TableNeeds needs, RowVisitor visit, void *context,
                    whyseq_error **error);

/* As word_to_id. The cell is plain text, or quoted as in a run file where our writer had to. */
const char *id_from_cell(Word cell, GString *id, whyseq_error **error);
