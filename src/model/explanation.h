/* What a model can say about itself, apart from how it is shown. */
#pragma once

#include "runs/run.h"

/* A rule, and its evidence in the training runs. */
typedef struct {
    char *sentence;         /* "paste needs copy or cut since the last clear" */
    whyseq_verdict verdict; /* What the rule predicts when it fires. */
    Event event;            /* The event that it guards, or NO_EVENT. */
    uint64_t held;          /* Times it fired and was right. */
    uint64_t exceptions;    /* Times it fired and was wrong. */
    double coverage;        /* The share of the runs with that verdict that it accounts for. */
    Event *example;         /* A shortest training run on which it held, cut where it fired. */
    uint32_t example_length;
} RuleSummary;

typedef struct {
    GArray *rules;    /* RuleSummary. A rule's position is the `rule` of a Judgement. */
    GPtrArray *notes; /* Sentences about the model as a whole. */
} Explanation;

Explanation *explanation_new(void);
void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

/* Copies the rule, its sentence and its example. */
void explanation_add_rule(Explanation *explanation, const RuleSummary *rule);
void explanation_add_note(Explanation *explanation, const char *format, ...) G_GNUC_PRINTF(2, 3);
