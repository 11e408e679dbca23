/* The results of `eval`, apart from how they are measured or shown. */
#pragma once

#include "runs/run.h"
#include "whyseq/model.h"

typedef enum {
    EVALUATION_COMPARISON, /* Cross-validation, or given test files. */
    EVALUATION_CURVE,      /* One setup for each training size. */
    EVALUATION_MATRIX,     /* One setup for each pair of `train` and `test`. */
} EvaluationKind;

/* One learner on one setup, over all of its folds or repeats. */
typedef struct {
    const char *learner;
    const char *train; /* "5 folds", "30%", "200", a file, "length 10" */
    const char *test;  /* "held out", a file, "length 20" */
    size_t trials;
    double train_runs;                     /* Mean over the trials: the x of a learning curve. */
    whyseq_quality quality;                /* Summed over the trials. */
    double accuracy_spread, f1_spread;     /* Standard deviations over the trials; NaN for one. */
    double learn_seconds, predict_seconds; /* Means. */
    size_t stopped;                        /* Trials that the time limit cut short. */
} Measurement;

/* A held-out run whose label a learner confidently contradicts. */
typedef struct {
    const char *place;  /* "file:line" */
    const char *events; /* As a run file spells them, shortened if long. */
    whyseq_verdict recorded, predicted;
    double score;
} SuspectLabel;

typedef struct {
    EvaluationKind kind;
    GArray *measurements; /* By setup, then by learner. */
    GArray *suspects;     /* The most confident first; only from a comparison. */
    GPtrArray *notes;     /* Sentences that qualify the figures. */
    GStringChunk *text;   /* Owns every string above. */
} Evaluation;

Evaluation *evaluation_new(EvaluationKind kind);
void evaluation_free(Evaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluation, evaluation_free)
