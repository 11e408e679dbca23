/* Minimising bad runs on a live system. */
#pragma once

#include "model/trained.h"
#include "whyseq/explore.h"

extern const whyseq_option shrink_options[];

typedef struct {
    const whyseq_runner *runner;
    const whyseq_model *model; /* May be null. */
    const whyseq_settings *settings;
    Catalog catalog;
    const Job *job;
} Shrinking;

/* As whyseq_shrink. */
Dataset *shrink_runs(const Shrinking *shrinking, const Dataset *runs, whyseq_error **error);
