/* Learning by testing a live system. */
#pragma once

#include "model/oracle.h"
#include "whyseq/explore.h"

extern const whyseq_option explore_options[];

typedef struct {
    const whyseq_exploration *request;
    const whyseq_settings *settings;
    const Dataset *resumed; /* What the request's file holds, or null. */
    Catalog catalog;
    ActiveLearner pupil; /* If not null, it chooses the runs. */
    const Job *job;
} Expedition;

/* As whyseq_explore, but `report` is not optional. */
Dataset *explore(const Expedition *expedition, whyseq_model **model, whyseq_explore_report *report,
                 whyseq_error **error);
