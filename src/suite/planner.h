/* Choosing the next runs of an exploration. */
#pragma once

#include "suite/logbook.h"
#include "suite/panel.h"

typedef struct {
    const Graph *graph;
    uint32_t length;
    const Dataset *runs; /* So far. Their alphabet starts with the graph's. */
    const Logbook *logbook;
    Panel *panel;
    const Job *job;
} Planning;

/* Appends to `batch` up to `count` different runs whose outcome the logbook cannot tell; fewer if
 * no more are found or the job is stopped. */
bool plan_runs(const Planning *planning, size_t count, Dataset *batch, whyseq_error **error);
