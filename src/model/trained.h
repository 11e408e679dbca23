/* A model as users hold it: with its alphabet, its settings and what its training runs showed. */
#pragma once

#include "model/learner.h"
#include "whyseq/model.h"

typedef struct {
    uint64_t tried; /* An event that was only ever planned is unknown to the model. */
    uint64_t blocked;
} EventTally;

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
    const char *spec; /* As for model_train; NULL is "auto". */
    const whyseq_settings *settings; /* As the user gave them. */
    Catalog catalog;
    const Job *job;
    bool validate; /* Whether to measure `held_out`. */
} Recipe;

/* Trains on the labelled ones of any runs. Unlike whyseq_learn it accepts a single class. */
whyseq_model *trained_learn(const Dataset *runs, const Recipe *recipe, whyseq_error **error);

/* Judges runs over any alphabet. A run with an event that the model never saw is WHYSEQ_UNKNOWN at
 * that step, unless an earlier step is blocked. */
void trained_judge(const whyseq_model *trained, const Dataset *runs, int threads,
                   Judgement *judgements);
