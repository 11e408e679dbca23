/* A trained support vector machine. It keeps its support vectors as runs, which are far smaller. */
#pragma once

#include "features/examples.h"
#include "learn/svm/search.h"
#include "model/calibration.h"
#include "model/learner.h"

extern const Learner svm_learner;

typedef struct {
    Model model;
    FeatureMap *map;
    Parameters parameters;
    double bad_weight;
    whyseq_verdict bad_verdict;
    double bias;
    Calibration calibration;

    size_t support_count;
    uint32_t *run_lengths;
    Event *events; /* Of all support runs, one after another. */
    float *coefficients;

    /* Made by machine_prepare. */
    float *panels;  /* The vectors, transposed in groups; if linear, their weighted sum. */
    float *lengths; /* Their squared lengths. */
} Machine;

bool machine_prepare(Machine *machine, whyseq_error **error);
void machine_free(Model *model);

/* Positive for bad. */
void machine_decide(const Machine *machine, const Run *runs, size_t count, double *decisions);
Judgement machine_judgement(const Machine *machine, double decision);
void machine_predict(const Model *model, const Run *runs, size_t count, Judgement *judgements);

json_t *machine_save(const Model *model);
Model *machine_load(const json_t *json, const Loading *loading, whyseq_error **error);
