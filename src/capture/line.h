/* Writing a trace as a line of a run file. */
#pragma once

#include "base/append.h"
#include "capture/trace.h"

/* `words` is as from naming_words, and `id` may be null. A broken assertion marks the last event
 * kept before it. Sets `is_empty` if no event was kept. Fails if the run is too long. */
bool append_trace(Appender *appender, const char *id, whyseq_verdict verdict, const Trace *trace,
                  const char *const *words, bool *is_empty, whyseq_error **error);
