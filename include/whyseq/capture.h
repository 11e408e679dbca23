/* Running a program that was built with the recorder, and appending its runs to a run file. */
#ifndef WHYSEQ_CAPTURE_H
#define WHYSEQ_CAPTURE_H

#include "whyseq/settings.h"

/** The settings of whyseq_capture: the tests, the oracles, the limits and the events to keep. */
WHYSEQ_API const whyseq_option *whyseq_capture_options(void);

/** Runs `command` once, or once for each line of the `tests` file, and appends a labelled run to
 * `runs_path` for each execution, in the order of the tests. "-" is standard output.
 *
 * `command` is a program and its arguments, ended by NULL. With `tests` it may be empty. Why a run
 * fails is told through the control's notes. `counts`, unless NULL, receives how many runs of each
 * verdict were appended, also after an error. Each run is appended whole or not at all.
 *
 * A failing run is no error. Fails with WHYSEQ_ERROR_INPUT if the program lacks the recorder, and
 * with WHYSEQ_ERROR_SYSTEM if a process cannot be run or the file cannot be written. Fails with
 * WHYSEQ_ERROR_LIMIT, after the other tests have run, if a run was too large to keep.
 * Time and memory: linear in the events. */
WHYSEQ_API bool whyseq_capture(const char *const *command, const char *runs_path,
                               const whyseq_settings *capturing, const whyseq_control *control,
                               size_t counts[WHYSEQ_VERDICT_COUNT], whyseq_error **error);

#endif
