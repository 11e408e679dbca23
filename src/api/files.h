/* Opening each of a caller's run files and finding its format. */
#pragma once

#include "formats/format.h"

typedef struct {
    const char *const *paths; /* With none, standard input is read. */
    size_t count;
    const whyseq_settings *settings;
    const Job *job;
} Files;

/* `reading->sink` is null: the visitor supplies its own. */
typedef bool (*FileVisitor)(void *context, const Format *format, const Reading *reading,
                            whyseq_error **error);

bool visit_files(const Files *files, FileVisitor visit, void *context, whyseq_error **error);
