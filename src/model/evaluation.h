/* The results of `eval`, apart from how they are measured or shown. */
#pragma once

#include "runs/run.h"
#include "whyseq/eval.h"

typedef enum {
    EVALUATION_COMPARISON, /* Cross-validation, or given test files. */
    EVALUATION_CURVE,      /* One setup for each training size. */
    EVALUATION_MATRIX,     /* One setup for each pair of `train` and `test`. */
} EvaluationKind;

typedef whyseq_measurement Measurement;

/* A held-out run whose label a learner confidently contradicts. */
typedef struct {
    const char *place;  /* "file:line" */
    const char *events; /* As a run file spells them, shortened if long. */
    whyseq_verdict recorded, predicted;
    double score;
} SuspectLabel;

typedef struct whyseq_evaluation {
    EvaluationKind kind;
    GArray *measurements; /* By setup, then by learner. */
    GArray *suspects;     /* The most confident first; only from a comparison. */
    GPtrArray *notes;     /* Sentences that qualify the figures. */
    GStringChunk *text;   /* Owns every string above. */
} Evaluation;

Evaluation *evaluation_new(EvaluationKind kind);
void evaluation_free(Evaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluation, evaluation_free)

void evaluation_add_note(Evaluation *evaluation, const char *format, ...) G_GNUC_PRINTF(2, 3);
