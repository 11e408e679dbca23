/* Reading runs from memory, and checking that writing them loses nothing. */
#pragma once

#include "formats/input.h"
#include "runs/dataset.h"

/* As whyseq_runs_read, from an input that is already open. */
Dataset *try_runs_from_input(Input *input, const whyseq_settings *settings, whyseq_error **error);

/* Aborts unless the run file, CSV, TSV and JSON Lines each give back the same ids, verdicts, marks
 * and events, without being told their format. */
void assert_round_trips(const Dataset *runs);
