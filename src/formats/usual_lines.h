/* Reads the usual lines of a scanned run file: `[[id] verdict:] event...` with known names. Every
 * other line, and so every error, is left to the general parser. */
#pragma once

#include "formats/format.h"
#include "formats/word_scan.h"

/* Adds runs from `*line` on while the lines are usual, and moves `*line` and `*next` past them.
 * `first_line` is the number of the first line scanned. */
bool usual_lines_take(const WordScan *scan, const Reading *reading, uint64_t first_line,
                      uint64_t *line, const char **next, whyseq_error **error);
