/* What to record, and how to judge it. */
#pragma once

#include "base/error.h"
#include "base/settings.h"

typedef struct {
    const char *const *command; /* Ended by null; empty if each test is a whole command. */
    const char *tests;
    const char *id;
    int64_t jobs;
    double timeout;
    const char *expect_output;
    int64_t expect_status; /* Negative if there is none. */
    const char *reference;
    const char *judge;
    const char *const *include;
    const char *const *exclude;
    int64_t buffer;
} CaptureOptions;

extern const whyseq_option capture_options[];

bool capture_options_read(const whyseq_settings *settings, const char *const *command,
                          CaptureOptions *options, whyseq_error **error);
