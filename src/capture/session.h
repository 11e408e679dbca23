/* Recording every test, several at once, and appending their runs in order. */
#pragma once

#include "base/job.h"
#include "capture/options.h"

/* Adds each appended run to `counts`. */
bool capture_tests(const CaptureOptions *options, const char *runs_path, const Job *job,
                   size_t counts[WHYSEQ_VERDICT_COUNT], whyseq_error **error);
