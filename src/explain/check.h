/* Model checking, and the difference between two models. */
#pragma once

#include "model/trained.h"

typedef struct {
    int64_t states;
    bool rules_only;
} CheckOptions;

/* A shortest run that matches and that the model passes, or an empty set. */
Dataset *check_pattern(const whyseq_model *trained, const char *pattern,
                       const CheckOptions *options, const Job *job, whyseq_error **error);

enum {
    BEFORE,
    AFTER,
    SIDES
};

typedef struct {
    Run run; /* Owns its events, which the alphabet of the difference's `runs` numbers. */
    Judgement judgements[SIDES];
} Disagreement;

typedef struct whyseq_difference Difference;
struct whyseq_difference {
    const whyseq_model *models[SIDES];
    GPtrArray *own_rules[SIDES];  /* The sentences of rules that the other side lacks. */
    GPtrArray *own_events[SIDES]; /* The names of events that the other side never saw. */
    GArray *disagreements;        /* Shortest first. */
    Dataset *runs;                /* The same, over the events of both models. */
    size_t open_searches;         /* Those that the bound cut short. */
};

Difference *difference_new(const whyseq_model *before, const whyseq_model *after,
                           const CheckOptions *options, const Job *job, whyseq_error **error);
void difference_free(Difference *difference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Difference, difference_free)

void difference_write_text(const Difference *difference, FILE *stream);
void difference_write_json(const Difference *difference, FILE *stream);
