/* Carrying out a plan. */
#pragma once

#include "eval/plan.h"
#include "model/learner.h"

typedef struct {
    const Plan *plan;
    const char *const *specs;        /* The learners, ended by null. */
    const whyseq_settings *settings; /* With full keys; see spec_qualify. */
    Catalog catalog;
    const Job *job;
    double time_limit; /* For each training. */
} Experiment;

Evaluation *experiment_run(const Experiment *experiment, whyseq_error **error);
