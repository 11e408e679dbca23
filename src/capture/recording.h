/* One test, run and judged. */
#pragma once

#include "capture/verdict.h"

typedef struct {
    Trace *trace; /* Null if the test gave no run: there is an error, or the job was stopped. */
    Ruling ruling;
    whyseq_error *error;
} Recording;

Recording *recording_make(const Trial *trial);
void recording_free(Recording *recording);
