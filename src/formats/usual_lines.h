/* Reads the usual lines of a run file quickly: `[[id] verdict:] event...` with known names.
 * Whole blocks are split and looked up in loops that hardly branch. Every other line, and so every
 * error, is left to the general parser. */
#pragma once

#include "formats/format.h"

typedef struct UsualLines UsualLines;

/* Places in a block this small take 16 bits. */
#define MOST_USUAL_BYTES UINT16_MAX

UsualLines *usual_lines_new(void);
void usual_lines_free(UsualLines *lines);

/* Takes in whole lines, followed by LINE_PADDING. False if they are all left to the parser.
 * The scan is kept in `runs`, which must not be cleared before the last line is taken. */
bool usual_lines_scan(UsualLines *lines, const char *text, size_t length, Dataset *runs);

/* Adds runs from `*line` on while the lines are usual, and moves `*line` and `*next` past them.
 * `first_line` is the number of the first line scanned. */
bool usual_lines_take(UsualLines *lines, const Reading *reading, uint64_t first_line,
                      uint64_t *line, const char **next, whyseq_error **error);
