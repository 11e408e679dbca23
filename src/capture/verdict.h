/* Deciding whether a run passed. */
#pragma once

#include "capture/execution.h"
#include "capture/trace.h"

typedef struct {
    whyseq_verdict verdict;
    char *reason; /* Why it failed, or why an oracle could not tell; else null. For g_free. */
} Ruling;

/* Fails if an oracle is itself broken. If the job is stopped meanwhile, the ruling is void. */
bool decide_verdict(const Trial *trial, const Execution *program, const Trace *trace,
                    Ruling *ruling, whyseq_error **error);
