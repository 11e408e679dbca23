/* How names and runs are spelled in run files, JSON and CSV. */
#pragma once

#include "runs/run.h"

/* A bare word may start with neither. */
#define CURLY_QUOTE "\u201c"
#define BYTE_ORDER_MARK "\ufeff"
/* Nor hold this, which looks like the space between two words. */
#define NO_BREAK_SPACE "\u00a0"

/* Appends a name as a run file spells it. */
void append_word(GString *text, const char *name);
/* Appends `text` in double quotes with JSON's escapes. */
void append_quoted(GString *out, const char *text);
/* Appends text as a CSV cell. Text that a spreadsheet would take for a formula, or that would not
 * read back as it is, is first quoted as in a run file. */
void append_csv_text(GString *out, const char *text);
/* Appends the cell as it stands, in CSV's quotes if it needs them. */
void append_csv_cell(GString *out, const char *cell);
static inline bool starts_formula(const char *text)
{
    return *text && strchr("=+-@", *text);
}
/* Appends the events, separated by spaces, with `!` before the marked one. */
void run_append_events(GString *text, const Run *run, const Alphabet *alphabet);
/* Appends the names of the events as a JSON array. */
void run_append_json_events(GString *text, const Run *run, const Alphabet *alphabet);
/* Appends the run's line of a run file, with its newline. */
void run_append_line(GString *text, const Run *run, const Alphabet *alphabet);
/* Appends where the run came from, for messages: "file:line", else its id or number. */
void run_append_place(GString *text, const Run *run);
