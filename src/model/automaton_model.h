/* A model that is one automaton. The functions after the first fill a Learner's table. */
#pragma once

#include "model/learner.h"

/* Minimises a copy of `dfa`, and takes each state's score from the `runs` that end in it. The
 * model borrows their alphabet. `note` says how it was learned, for `explain`. */
Model *automaton_model_new(const Learner *learner, const Dfa *dfa, const Dataset *runs,
                           const char *note, whyseq_error **error);

void automaton_model_free(Model *model);
json_t *automaton_model_save(const Model *model);
Model *automaton_model_load(const Learner *learner, const json_t *json, const Loading *loading,
                            whyseq_error **error);
void automaton_model_predict(const Model *model, const Run *runs, size_t count,
                             Judgement *judgements);
void automaton_model_find_culprit(const Model *model, Inquiry *inquiry);
void automaton_model_explain(const Model *model, Explanation *explanation);
Dfa *automaton_model_automaton(const Model *model, int32_t rule, size_t state_limit,
                               whyseq_error **error);
extern const Stepper automaton_model_stepper;

/* The members that every such Learner shares. `load` must name its own learner. */
#define AUTOMATON_MODEL_HOOKS                                                                      \
    .free = automaton_model_free, .save = automaton_model_save,                                    \
    .predict = automaton_model_predict, .explain = automaton_model_explain,                        \
    .stepper = &automaton_model_stepper, .find_culprit = automaton_model_find_culprit,             \
    .automaton = automaton_model_automaton
