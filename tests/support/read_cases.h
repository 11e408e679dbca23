/* Tables of inputs and what reading them must give. */
#pragma once

#include "formats/input.h"
#include "support/fixtures.h"

/* In `text` and `runs`, ' stands for " so that JSON and CSV stay readable. */
typedef struct {
    const char *text;
    const char *runs;     /* As a run file. */
    const char *error;    /* Instead: a part of the message. */
    const char *settings; /* As for settings_from_text. */
} ReadCase;

void assert_reads(const ReadCase *cases, size_t count);
#define ASSERT_READS(...)                                                                          \
    assert_reads((const ReadCase[]){__VA_ARGS__},                                                  \
                 sizeof((const ReadCase[]){__VA_ARGS__}) / sizeof(ReadCase))

/* Unlike input_from_bytes, this is read a part at a time. */
Input *input_from_file(const char *bytes, size_t length);
