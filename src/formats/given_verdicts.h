/* Verdicts that come from outside the runs: from --verdict, or from the table of --verdicts. */
#pragma once

#include "formats/format.h"

VerdictTable *verdict_table_read(const ReadOptions *options, const Job *job, whyseq_error **error);
void verdict_table_free(VerdictTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VerdictTable, verdict_table_free)
/* After every run was read: fails if the table labelled nothing, and notes what it left out. */
bool verdict_table_check_use(const VerdictTable *table, const Job *job, whyseq_error **error);

/* Fails on a --verdict that is malformed, contradicts another or names a file that does not exist.
 * One whose file is not among `paths` gets a note, since a command may read several sets. */
bool check_file_verdicts(const ReadOptions *options, const char *const *paths, size_t path_count,
                         const Job *job, whyseq_error **error);
/* The verdict that --verdict gives to the file, or WHYSEQ_UNKNOWN. */
whyseq_verdict verdict_of_file(const ReadOptions *options, const char *path);

/* Gives the run its verdict from either. Fails if it has another of its own. Thread-safe. */
bool give_verdict(const Reading *reading, Run *run, whyseq_error **error);
