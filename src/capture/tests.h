/* The tests to run. */
#pragma once

#include "capture/options.h"

typedef struct {
    char *text;    /* Shell text from the file of tests, or null for the single command. */
    uint64_t line; /* In that file; 1 for the single command. */
    char *id;      /* Of its run, or null. */
    char *place;   /* For messages: "file:line", or the program. */
} Test;

/* An array of Test that is not empty. */
GArray *tests_read(const CaptureOptions *options, whyseq_error **error);
