/* The default learner. Blocked steps and failing runs are separate questions, each answered by what
 * does best on held-out runs. Where one learner's model is enough, that model is the result. */
#include "learn/auto/blocking.h"
#include "learn/auto/combined.h"
#include "learn/auto/failure.h"

typedef struct {
    int64_t networks;
} Options;

static const whyseq_option options[] = {
    {"networks", WHYSEQ_OPTION_INTEGER, "N", "2",
     "Networks to blend with rules that are not exact; 0 keeps to the rules",
     offsetof(Options, networks), 0, MOST_NETWORKS},
    {nullptr},
};

/* To the question of blocking, a failing run is one whose steps up to the failure were available.
 * Without a mark it may have stopped anywhere, so it serves only for want of passing runs. */
static Dataset *runs_about_blocking(const Dataset *runs)
{
    size_t counts[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(runs, counts);
    Dataset *view = dataset_view(runs);
    for (const Run *run = runs->runs; run < runs->runs + runs->count; run++) {
        if (run->verdict != WHYSEQ_FAIL)
            dataset_borrow(view, run);
        else if (run->mark || !counts[WHYSEQ_PASS])
            dataset_borrow(view, &(Run){.events = run->events,
                                        .length = run_available_length(run),
                                        .verdict = WHYSEQ_PASS});
    }
    return view;
}

/* The rules learner answers both questions in one model, which has an automaton and a monitor. It
 * is preferred if it fits as well. */
static Model *simplify(Combined *combined, const Training *training)
{
    if (combined->committee.count || job_should_stop(training->job))
        return &combined->model;
    g_autoptr(Model) model = &combined->model;
    g_autoptr(Model) rules = model_train("rules", training, nullptr);
    if (rules && count_misjudged(rules, training) <= count_misjudged(model, training))
        return g_steal_pointer(&rules);
    return g_steal_pointer(&model);
}

/* The two questions hold out different runs, so `held_out` is left for the caller to measure. */
static Model *train_both(const Training *training, size_t network_count, whyseq_error **error)
{
    Combined *combined = combined_new(training->runs->alphabet);
    g_autoptr(Model) model = &combined->model;
    g_autoptr(Dataset) about_blocking = runs_about_blocking(training->runs);
    g_autoptr(Dataset) about_failure = dataset_unblocked(training->runs);
    Training part = *training;
    part.held_out = nullptr;
    part.runs = about_blocking;
    combined->rules = blocking_train(&part, network_count, &combined->committee, error);
    part.runs = about_failure;
    if (!combined->rules || !(combined->failure = failure_train(&part, error)))
        return nullptr;
    part.runs = training->runs;
    combined_finish(combined, &part);
    return simplify((Combined *)g_steal_pointer(&model), &part);
}

static Model *train_blocking(const Training *training, size_t network_count, whyseq_error **error)
{
    Combined *combined = combined_new(training->runs->alphabet);
    g_autoptr(Model) model = &combined->model;
    combined->rules = blocking_train(training, network_count, &combined->committee, error);
    if (!combined->rules || combined->committee.count == 0)
        return g_steal_pointer(&combined->rules);
    combined_finish(combined, training);
    return g_steal_pointer(&model);
}

static Model *auto_train(const Training *training, whyseq_error **error)
{
    Options chosen = {};
    if (!training_options(training, &auto_learner, &chosen, error))
        return nullptr;
    size_t counts[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(training->runs, counts);
    if (counts[WHYSEQ_FAIL] == 0)
        return train_blocking(training, (size_t)chosen.networks, error);
    if (counts[WHYSEQ_BLOCKED] == 0)
        return failure_train(training, error);
    return train_both(training, (size_t)chosen.networks, error);
}

const Learner auto_learner = {
    .name = "auto",
    .summary = "Picks and blends the other learners by validation; needs no settings",
    .options = options,
    .train = auto_train,
    .free = combined_free,
    .save = combined_save,
    .load = combined_load,
    .predict = combined_predict,
    .explain = combined_explain,
    .stepper = &combined_stepper,
    .readable_part = combined_readable_part,
};
