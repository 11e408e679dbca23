/* The model that `auto` makes when no single learner's model will do. */
#pragma once

#include "network/committee.h"

typedef struct {
    Model model;
    Model *rules;        /* For blocked steps. */
    Committee committee; /* Guided by the rules; it has no networks if they decide alone. */
    Model *failure;      /* For failing runs, or null. */
    bool failure_stops;  /* Whether a run that fails at a step ends before it can be blocked. */
    int32_t rule_count;  /* Of `rules`: the failure's rules are numbered after them. */
    /* Of the training runs that the model finds blocked, the share for which a rule fires. */
    double explained;
    /* Of the training runs, the share on which the rules alone give the same verdict and step. */
    double agreement;
} Combined;

extern const Learner auto_learner;

Combined *combined_new(const Alphabet *alphabet);
/* Once the parts are trained, sets the fields that follow them. */
void combined_finish(Combined *combined, const Training *training);

/* The hooks of auto_learner. */
void combined_free(Model *model);
json_t *combined_save(const Model *model);
Model *combined_load(const json_t *json, const Loading *loading, whyseq_error **error);
void combined_predict(const Model *model, const Run *runs, size_t count, Judgement *judgements);
void combined_explain(const Model *model, Explanation *explanation);
const Model *combined_readable_part(const Model *model);
extern const Stepper combined_stepper;
