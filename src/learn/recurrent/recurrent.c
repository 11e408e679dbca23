/* The `recurrent` learner: one GRU, or the mean of several, trained on every executed step. */
#include "base/table.h"
#include "network/descent.h"

typedef struct {
    int64_t networks;
    Regimen regimen;
} Options;

static const whyseq_option options[] = {
    {"networks", WHYSEQ_OPTION_INTEGER, "N", "1", "Networks to train and average",
     offsetof(Options, networks), 1, MOST_NETWORKS},
    {"width", WHYSEQ_OPTION_INTEGER, "N", nullptr,
     "Units in the state, rounded up to a multiple of 16 (default: by the number of events)",
     offsetof(Options, regimen.width), 1, WIDEST_GRU},
    {"epochs", WHYSEQ_OPTION_INTEGER, "N", nullptr,
     "Passes over the runs (default: 60, and fewer for large data)",
     offsetof(Options, regimen.epochs), 1, 1e6},
    {"rate", WHYSEQ_OPTION_REAL, "X", G_STRINGIFY(USUAL_RATE), "Peak learning rate",
     offsetof(Options, regimen.rate), 1e-6, 0.2},
    {"decay", WHYSEQ_OPTION_REAL, "X", G_STRINGIFY(USUAL_DECAY), "Weight decay",
     offsetof(Options, regimen.decay), 0, 4},
    {"dropout", WHYSEQ_OPTION_REAL, "X", G_STRINGIFY(USUAL_DROPOUT),
     "Share of the state that is hidden at each training step", offsetof(Options, regimen.dropout),
     0, 0.9},
    {nullptr},
};

extern const Learner recurrent_learner;

static void recurrent_free(Model *model)
{
    committee_clear((Committee *)model);
    g_free(model);
}

static Committee *committee_new(const Alphabet *alphabet)
{
    Committee *committee = g_new(Committee, 1);
    *committee = (Committee){{&recurrent_learner, alphabet}};
    return committee;
}

static Model *recurrent_train(const Training *training, whyseq_error **error)
{
    Options chosen = {.regimen.effort = 1};
    if (!training_options(training, &recurrent_learner, &chosen, error))
        return nullptr;
    Committee *committee = committee_new(training->runs->alphabet);
    g_autoptr(Model) model = &committee->model;
    committee->meaning = meaning_of(training->runs);
    if (!committee_train(committee, training->runs, (size_t)chosen.networks, chosen.regimen,
                         training->job, error))
        return nullptr;
    return g_steal_pointer(&model);
}

static json_t *recurrent_save(const Model *model)
{
    return committee_save((const Committee *)model);
}

static Model *recurrent_load(const json_t *json, const Loading *loading, whyseq_error **error)
{
    Committee *committee = committee_new(loading->alphabet);
    g_autoptr(Model) model = &committee->model;
    return committee_load(committee, json, error) ? g_steal_pointer(&model) : nullptr;
}

static void recurrent_explain(const Model *model, Explanation *explanation)
{
    const Committee *committee = (const Committee *)model;
    explanation_add_note(explanation,
                         "This model is %zu recurrent network%s of %zu units and has no rules to "
                         "read; learn with --learner rules or auto for those.",
                         committee->count, plural(committee->count), committee->networks[0]->width);
}

const Learner recurrent_learner = {
    .name = "recurrent",
    .summary = "A GRU trained on every executed step",
    .options = options,
    .train = recurrent_train,
    .free = recurrent_free,
    .save = recurrent_save,
    .load = recurrent_load,
    .predict = committee_predict,
    .explain = recurrent_explain,
    .stepper = &committee_stepper,
};
