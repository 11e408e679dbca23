/* Appending lines to a run file. A line is whole or absent, also on a full disk or a kill, and
 * the lines of different threads and processes never interleave. */
#pragma once

#include "base/error.h"

typedef struct Appender Appender;

/* Creates the file if it is missing. Null or "-" is standard output. What has gone into a pipe or
 * a device cannot be taken back. */
Appender *appender_open(const char *path, whyseq_error **error);
void appender_free(Appender *appender);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Appender, appender_free)

/* `line` ends with its only newline. Thread-safe. */
bool appender_add(Appender *appender, const char *line, size_t length, whyseq_error **error);

/* Points `piece` at the next part of a line and returns its length, or 0 after the last part. */
typedef size_t (*NextPiece)(void *context, const char **piece);
/* As appender_add, for a line that is too long to build in memory. */
bool appender_add_pieces(Appender *appender, NextPiece next, void *context, whyseq_error **error);
