/* Networks that judge each step together, by the mean of their logits, perhaps with a guide:
 * another model whose chance for the step is blended with theirs. */
#pragma once

#include "model/learner.h"
#include "network/gru.h"
#include "network/segments.h"

enum {
    MOST_NETWORKS = 64
};

/* The weights of the networks' logit and of the guide's. */
typedef struct {
    float networks, guide, bias;
} Blend;
static_assert(sizeof(Blend) == 3 * sizeof(float));

/* The first member of the model of a learner that uses the functions below as its hooks. */
typedef struct {
    Model model;
    Meaning meaning;
    Gru *networks[MOST_NETWORKS];
    size_t count;
    const Model *guide; /* Borrowed; null, or a model that can step. */
    Blend *blends;      /* With a guide, one an event. */
} Committee;

void committee_clear(Committee *committee);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Committee, committee_clear)

/* Neither touches the guide, which must be set before loading. */
json_t *committee_save(const Committee *committee);
bool committee_load(Committee *committee, const json_t *json, whyseq_error **error);

void committee_predict(const Model *model, const Run *runs, size_t count, Judgement *judgements);
extern const Stepper committee_stepper;

/* Lets a committee within another model be asked as a model. It has only those two hooks. */
extern const Learner committee_learner;

/* What the two sides think of one step. */
typedef struct {
    float networks, guide; /* Logits. */
    int32_t rule;          /* The guide's, if it fired. */
} Opinion;

static inline float blend_opinion(Blend blend, Opinion opinion)
{
    return blend.networks * opinion.networks + blend.guide * opinion.guide + blend.bias;
}

/* Stores the opinion of every step of the runs, one run after another. */
void committee_opinions(const Committee *committee, const Run *runs, size_t count,
                        Opinion *opinions);
