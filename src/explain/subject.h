/* A model under examination, as automata: one for each rule, or one for the whole. */
#pragma once

#include "explain/check.h"

typedef struct {
    const whyseq_model *trained;
    const Model *model; /* The trained model, or its readable part. */
    size_t state_limit;
    bool by_rule;
    size_t part_count;
    Dfa **parts; /* Each is built when first asked for. */
    /* The events of the examination, by the model's numbers. Its own numbers are positions here. */
    GArray *events;
} Subject;

/* With no events yet. Fails with WHYSEQ_ERROR_UNSUPPORTED if the model is not finite. */
Subject *subject_new(const whyseq_model *trained, const CheckOptions *options, const Job *job,
                     whyseq_error **error);
void subject_free(Subject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subject, subject_free)

/* A minimal automaton over the events of the examination. The subject owns it. */
const Dfa *subject_part(Subject *subject, size_t part, whyseq_error **error);
/* Judges a run in the examination's numbers. */
Judgement subject_judge(const Subject *subject, const GArray *events);
