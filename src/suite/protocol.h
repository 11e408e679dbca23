/* One exchange with a runner process: a line of JSON out, and a line back. */
#pragma once

#include "base/process.h"
#include "runs/run.h"

typedef enum {
    EXCHANGE_ANSWERED,
    EXCHANGE_MISHAP, /* The process is of no more use. */
    EXCHANGE_STOPPED,
} Exchange;

typedef struct {
    whyseq_verdict verdict;
    bool has_step;
    double step; /* Not yet checked against the run. */
} Reply;

/* False if the line is not an answer. */
bool reply_parse(const GString *line, Reply *reply);

/* On a mishap, appends to `trouble` what the runner did: "exited with status 3". */
Exchange exchange_run(Process *process, const Run *run, const Alphabet *alphabet, double timeout,
                      Reply *reply, GString *trouble);
