/* From the sites of a trace to the names that are kept. Not thread-safe. */
#pragma once

#include "base/job.h"
#include "capture/options.h"
#include "capture/trace.h"

typedef struct Naming Naming;

Naming *naming_new(const CaptureOptions *options, const Job *job);
void naming_free(Naming *naming);

/* For each site's number, from 0 to `trace->site_count`, the word that a run file has for it, or
 * null if it is left out. The words live until the next call. */
const char *const *naming_words(Naming *naming, const Trace *trace, whyseq_error **error);
