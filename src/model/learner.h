/* The interface of every learner and of the models that it makes. */
#pragma once

#include "automata/dfa.h"
#include "base/job.h"
#include "base/json.h"
#include "base/settings.h"
#include "model/explanation.h"
#include "runs/dataset.h"

typedef struct Learner Learner;

/* The first member of each learner's own model struct. Immutable once trained. */
typedef struct {
    const Learner *learner;
    const Alphabet *alphabet; /* Borrowed: that of the training runs or of the model file. */
} Model;

constexpr int NO_RULE = -1;

/* What a model predicts for one run. */
typedef struct {
    whyseq_verdict verdict;
    float score;   /* The chance that the run does not pass, or NaN. */
    uint32_t step; /* Where it goes wrong, from 1, or 0. */
    int32_t rule;  /* The rule that fired, by its position in the explanation, or NO_RULE. */
} Judgement;

/* All learners, ended by null. Through it a learner trains and loads others by name. */
typedef const Learner *const *Catalog;

typedef struct {
    /* Labelled runs in canonical order. A fold of them may lack a class or an event, or be empty,
     * and must still give a model. */
    const Dataset *runs;
    /* Keys are LEARNER.OPTION, `features` and `window`; see training_options. */
    const whyseq_settings *settings;
    /* When it should stop, a learner returns its best model so far. */
    const Job *job;
    Catalog catalog;
    /* Null, or one entry a run, all WHYSEQ_UNKNOWN. A learner that validates anyway stores here
     * what it predicted for runs that it had not trained on, which saves a second training. */
    Judgement *held_out;
    unsigned depth; /* Of learners within learners; model_train counts it. */
} Training;

typedef struct {
    const Alphabet *alphabet;
    Catalog catalog;
    unsigned depth; /* Of models within models. */
} Loading;

/* Follows a run a step at a time. A state is `size` plain bytes, aligned as malloc aligns: it may
 * be copied, and equal bytes behave alike. */
typedef struct {
    size_t (*size)(const Model *model); /* 0 if this model cannot step after all. */
    void (*start)(const Model *model, void *state);
    /* Whether `event` would be blocked now, or would make the run fail whatever follows. The score
     * is the chance for this step alone, and `step` is unused. */
    Judgement (*judge)(const Model *model, const void *state, Event event);
    void (*advance)(const Model *model, void *state, Event event);
} Stepper;

constexpr int WHOLE_MODEL = -1;

constexpr int SUSPECTED_EVENTS = 8;

/* Asks which earlier events a bad verdict depends on. */
typedef struct {
    const Event *events;
    uint32_t earlier; /* How many steps may be removed. */
    bool has_step;    /* Whether the step that goes wrong follows them. It is never removed. */
    uint8_t suspect_count;
    /* The answer: the first suspect without which the run passes; else `suspect_count` if it passes
     * without all of them; else NO_CULPRIT. */
    uint8_t culprit;
    Event suspects[SUSPECTED_EVENTS]; /* Distinct; NO_EVENT after the last. */
} Inquiry;

#define NO_CULPRIT UINT8_MAX

struct Learner {
    const char *name;
    const char *summary;
    const whyseq_option *options; /* May be null. */

    Model *(*train)(const Training *training, whyseq_error **error);
    void (*free)(Model *model);
    json_t *(*save)(const Model *model);
    /* Must check everything that predicting relies on: the JSON may hold anything. */
    Model *(*load)(const json_t *json, const Loading *loading, whyseq_error **error);
    /* Judges a batch on the calling thread; many threads call it at once. Reads only `events`,
     * all in the model's alphabet, and `length`. A judgement must not depend on the batch. */
    void (*predict)(const Model *model, const Run *runs, size_t count, Judgement *judgements);

    /* The rest is optional. */
    void (*explain)(const Model *model, Explanation *explanation);
    const Stepper *stepper;
    /* Answers an inquiry more quickly than predicting each shortened run would. */
    void (*find_culprit)(const Model *model, Inquiry *inquiry);
    /* The automaton of one rule or of the WHOLE_MODEL. Fails with WHYSEQ_ERROR_LIMIT past
     * `state_limit` states, and with WHYSEQ_ERROR_UNSUPPORTED if this model has none. */
    Dfa *(*automaton)(const Model *model, int32_t rule, size_t state_limit, whyseq_error **error);
    /* The member whose rules `explain` lists first, for a model that combines others; or null. */
    const Model *(*readable_part)(const Model *model);
    /* Appends one expression a line that grep runs on a run file, if the model has a better form
     * than its automaton gives. */
    bool (*write_regex)(const Model *model, GString *text, whyseq_error **error);
    /* Appends the source of a heap-free C monitor. It must not know the events that `known` maps to
     * NO_EVENT. */
    bool (*write_monitor)(const Model *model, const Event *known, GString *text,
                          whyseq_error **error);
};

/* Reads the learner's options into the struct that its table describes. */
bool training_options(const Training *training, const Learner *learner, void *fields,
                      whyseq_error **error);

/* Trains the learner that `spec` names: "svm", or with settings of its own, "svm:tune=false:c=4".
 */
Model *model_train(const char *spec, const Training *training, whyseq_error **error);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

/* With the learner's name, so that a model can hold others. */
json_t *model_save(const Model *model);
Model *model_load(const json_t *json, const Loading *loading, whyseq_error **error);

/* Judges the runs on up to `threads` threads. */
void model_predict(const Model *model, const Run *runs, size_t count, int threads,
                   Judgement *judgements);
Explanation *model_explain(const Model *model);
/* The size of the model's stepper state, or 0 if it judges only whole runs. */
size_t model_state_size(const Model *model);

/* Trains `spec` on all but one of `fold_count` folds, for each of the first `folds_used`, in
 * parallel, and stores in `judgements` (one a run) what it predicts for the runs left out. */
bool model_cross_validate(const char *spec, const Training *training, unsigned fold_count,
                          unsigned folds_used, Judgement *judgements, whyseq_error **error);
