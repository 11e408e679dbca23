/* The options of every command that reads runs. */
#pragma once

#include "base/settings.h"

typedef struct {
    const char *from;
    const char *encoding;
} ReadOptions;

extern const whyseq_option read_options[];
