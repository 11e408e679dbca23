/* A model as users hold it: with its alphabet, its settings and what its training runs showed. */
#pragma once

#include "model/learner.h"
#include "runs/survey.h"
#include "whyseq/model.h"

struct whyseq_model {
    Alphabet *alphabet;
    Model *model;
    Explanation *explanation;
    whyseq_settings *settings;
    uint64_t seed;
    EventTally *tallies; /* One an event. */
    size_t run_counts[WHYSEQ_VERDICT_COUNT];
    whyseq_quality held_out; /* Empty if it was not measured. */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(whyseq_model, whyseq_model_free)

/* What to train, and how. */
typedef struct {
    const char *spec;                /* As for model_train; null is "auto". */
    const whyseq_settings *settings; /* As the user gave them. */
    Catalog catalog;
    const Job *job;
    bool validate; /* Whether to measure `held_out`. */
} Recipe;

/* Fails, saying what to do, if there are no runs, no labels, or one class only. */
bool check_learnable(const Dataset *runs, whyseq_error **error);

/* Trains on the labelled ones of any runs. Unlike whyseq_learn it accepts a single class. */
whyseq_model *trained_learn(const Dataset *runs, const Recipe *recipe, whyseq_error **error);
/* The same from dataset_canonical's copy of `given_count` runs, whose alphabet it takes. */
whyseq_model *trained_learn_canonical(Dataset *canonical, size_t given_count, const Recipe *recipe,
                                      whyseq_error **error);

/* Judges runs over any alphabet. A run with an event that the model never saw is WHYSEQ_UNKNOWN at
 * that step, unless an earlier step is blocked. */
void trained_judge(const whyseq_model *trained, const Dataset *runs, int threads,
                   Judgement *judgements);

/* For each event of `alphabet`, the model's number for it, or NO_EVENT if the model never saw it.
 * A model that learns from steps never saw an event that was only planned. Release with g_free. */
Event *trained_event_map(const whyseq_model *trained, const Alphabet *alphabet);

/* Runs in the model's numbering, each cut before the first event that it never saw. */
typedef struct {
    const Run *runs;
    void *memory; /* To release with g_free; null if the runs needed no change. */
} Translation;

/* The two halves of trained_judge, for a caller that goes on to use the translation. */
Translation trained_translate(const whyseq_model *trained, const Dataset *runs);
void trained_judge_translated(const whyseq_model *trained, const Dataset *runs,
                              const Translation *translation, int threads, Judgement *judgements);

/* The model file's text, and back. */
char *trained_to_text(const whyseq_model *trained);
whyseq_model *trained_from_text(const char *text, size_t length, Catalog catalog,
                                whyseq_error **error);
/* The same for the JSON inside the checksummed envelope. */
json_t *trained_to_json(const whyseq_model *trained);
whyseq_model *trained_from_json(const json_t *content, Catalog catalog, whyseq_error **error);
