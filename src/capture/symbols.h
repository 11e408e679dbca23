/* Names for the addresses that the compilers' hooks report. Not thread-safe. */
#pragma once

#include "base/error.h"
#include "base/job.h"

typedef struct Symbols Symbols;

/* Missing symbols and lines are noted on `job`, once a file. */
Symbols *symbols_new(const Job *job);
void symbols_free(Symbols *symbols);

/* Makes the next look-ups check whether their files have changed. */
void symbols_refresh(Symbols *symbols);

typedef struct {
    char *name; /* "function", or for a branch "function:line". */
    char *stem; /* Without the line. */
} CodeName;

/* Null without libdw, or if a C++ name cannot be demangled. The result lives until symbols_refresh.
 */
const CodeName *symbols_name(Symbols *symbols, const char *path, uint64_t address, bool is_branch,
                             whyseq_error **error);
