/* Turning a file of runs into output a batch at a time, in order and in constant memory. */
#pragma once

#include "formats/format.h"

typedef struct {
    const Alphabet *alphabet; /* Every batch numbers these events as this alphabet does. */
    /* Appends the batch's output to `text`. It is called from several threads at once, and may
     * itself use `threads`. */
    bool (*digest)(void *context, const Dataset *batch, int threads, GString *text,
                   whyseq_error **error);
    void *context;
    FILE *output;
} Digestion;

/* `reading->sink` is not used. After an error the output holds the runs before the bad one. */
bool stream_runs(const Format *format, const Reading *reading, const Digestion *digestion,
                 whyseq_error **error);
