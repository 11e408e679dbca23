/* Sets of runs: building, reading, writing and summarising them. */
#ifndef WHYSEQ_RUNS_H
#define WHYSEQ_RUNS_H

#include <stdio.h>

#include "whyseq/settings.h"

#define WHYSEQ_MAX_EVENTS 65535         /**< Distinct event names. */
#define WHYSEQ_MAX_RUN_LENGTH 100000000 /**< Events in one run. */
#define WHYSEQ_MAX_NAME_BYTES 4096

/** An ordered set of runs. An `index` counts its runs from 0 and must be in range. */
typedef struct whyseq_runs whyseq_runs;

WHYSEQ_API whyseq_runs *whyseq_runs_new(void);
WHYSEQ_API void whyseq_runs_free(whyseq_runs *runs);

/** Appends a copy of one run. `id` may be NULL. `mark` is the step that was blocked or at which
 * the failure showed, or 0. Fails on a limit, on text that is not UTF-8, and on a mark that is
 * out of range or on a passing run. Time: linear in the run. */
WHYSEQ_API bool whyseq_runs_add(whyseq_runs *runs, const char *id, whyseq_verdict verdict,
                                const char *const *events, size_t length, size_t mark,
                                whyseq_error **error);

WHYSEQ_API size_t whyseq_runs_count(const whyseq_runs *runs);
/** NULL for a run that has no id of its own. */
WHYSEQ_API const char *whyseq_runs_id(const whyseq_runs *runs, size_t index);
WHYSEQ_API whyseq_verdict whyseq_runs_verdict(const whyseq_runs *runs, size_t index);
WHYSEQ_API size_t whyseq_runs_length(const whyseq_runs *runs, size_t index);
WHYSEQ_API size_t whyseq_runs_mark(const whyseq_runs *runs, size_t index);
/** The name of the event at `step`, from 1 to the run's length. */
WHYSEQ_API const char *whyseq_runs_event(const whyseq_runs *runs, size_t index, size_t step);

/** The settings of every function that reads runs: `from`, `encoding`, column names and so on. */
WHYSEQ_API const whyseq_option *whyseq_read_options(void);

/** Reads `path_count` files into one set; "-", or no path at all, is standard input.
 * Fails with the file, line and cause. Time and memory: linear in the input. */
WHYSEQ_API whyseq_runs *whyseq_runs_read(const char *const *paths, size_t path_count,
                                         const whyseq_settings *reading,
                                         const whyseq_control *control, whyseq_error **error);

/** Writes the runs in the named format; NULL is the run file. Fails on a format that is unknown
 * or cannot hold these runs, and on a write error. */
WHYSEQ_API bool whyseq_runs_write(const whyseq_runs *runs, const char *format, FILE *stream,
                                  whyseq_error **error);

/** Writes how often each event was tried and blocked, the duplicates, the contradictions and the
 * best accuracy possible, as text or as JSON. Fails if there are no runs. */
WHYSEQ_API bool whyseq_runs_write_stats(const whyseq_runs *runs, bool as_json, FILE *stream,
                                        whyseq_error **error);

#endif
