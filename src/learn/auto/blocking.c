#include "learn/auto/blocking.h"

#include <math.h>

#include "learn/auto/blend.h"
#include "network/descent.h"
#include "runs/split.h"

enum {
    FOLDS = 4,
    FEWEST_RUNS_TO_VALIDATE = 10,
    FEWEST_RUNS_FOR_NETWORKS = 40,
    AMPLE_RUNS = 8000,        /* Divided by the count of runs, it gives the folds to hold out. */
    RUNS_AN_EXCEPTION = 1000, /* Rules that err no more often than this count as exact. */
};
/* To be worth a larger and less readable model, the blend must gain this many standard errors, and
 * this share of the rules' loss. */
static const double CLEAR_GAIN = 1, USEFUL_GAIN = 0.05;
/* A fold's members only have to show how far to trust each side, so they get a share of the work.
 */
static const double FOLD_RULES_EFFORT = 0.25, FOLD_NETWORK_EFFORT = 0.5;

static Regimen regimen_with_effort(double effort)
{
    return (Regimen){
        .rate = USUAL_RATE, .decay = USUAL_DECAY, .dropout = USUAL_DROPOUT, .effort = effort};
}

static char *fold_rules_spec(const Training *training)
{
    const char *given = whyseq_settings_get(training->settings, "rules.effort");
    double effort = FOLD_RULES_EFFORT * (given ? g_ascii_strtod(given, nullptr) : 1);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strconcat(
        "rules:effort=", g_ascii_formatd(text, sizeof text, "%.2f", MAX(effort, 0.01)), nullptr);
}

size_t count_misjudged(const Model *model, const Training *training)
{
    const Dataset *runs = training->runs;
    g_autofree Judgement *judged = g_new(Judgement, runs->count + 1);
    model_predict(model, runs->runs, runs->count, training->job->threads, judged);
    size_t misjudged = 0;
    for (size_t index = 0; index < runs->count; index++) {
        const Run *run = &runs->runs[index];
        misjudged +=
            judged[index].verdict != run->verdict ||
            (run->verdict == WHYSEQ_BLOCKED && run->mark && judged[index].step != run->mark);
    }
    return misjudged;
}

typedef struct {
    Dataset *held, *rest;
    Model *rules;
    Committee committee;
} Fold;

typedef struct {
    const Training *training;
    uint8_t *fold_of_run;
    Fold folds[FOLDS];
    size_t count;
    whyseq_error *errors[2 * FOLDS];
} Validation;

static void validation_clear(Validation *validation)
{
    for (Fold *fold = validation->folds; fold < validation->folds + validation->count; fold++) {
        committee_clear(&fold->committee);
        model_free(fold->rules);
        whyseq_runs_free(fold->held);
        whyseq_runs_free(fold->rest);
    }
    g_free(validation->fold_of_run);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Validation, validation_clear)

/* Each fold has two members: its rules and a network. */
static void train_member(void *context, size_t index, [[maybe_unused]] int worker)
{
    Validation *validation = context;
    Fold *fold = &validation->folds[index % validation->count];
    Job job = job_part(validation->training->job, 1);
    Training training = *validation->training;
    training.runs = fold->rest;
    training.job = &job;
    training.held_out = nullptr;
    job_progress(validation->training->job, "validating",
                 (double)index / (double)(2 * validation->count));
    g_autofree char *spec = fold_rules_spec(&training);
    if (index < validation->count)
        fold->rules = model_train(spec, &training, &validation->errors[index]);
    else
        committee_train(&fold->committee, fold->rest, 1, regimen_with_effort(FOLD_NETWORK_EFFORT),
                        &job, &validation->errors[index]);
}

static bool train_folds(Validation *validation, const Committee *blank, whyseq_error **error)
{
    const Training *training = validation->training;
    validation->fold_of_run = split_into_folds(training->runs, FOLDS, training->job->seed);
    validation->count = CLAMP(AMPLE_RUNS / training->runs->count, 1, FOLDS);
    for (unsigned index = 0; index < validation->count; index++)
        validation->folds[index] = (Fold){
            .held = split_inside(training->runs, validation->fold_of_run, index),
            .rest = split_outside(training->runs, validation->fold_of_run, index),
            .committee = *blank,
        };
    parallel_for(training->job->threads, 2 * validation->count, train_member, validation);
    return gather_errors(error, validation->errors, 2 * validation->count);
}

/* Gives each fold's committee its guide and the blends, and returns those. */
static Blend *blend_folds(Validation *validation)
{
    g_autoptr(GArray) trials = g_array_new(false, false, sizeof(Trial));
    for (Fold *fold = validation->folds; fold < validation->folds + validation->count; fold++) {
        fold->committee.guide = fold->rules;
        trials_add(trials, &fold->committee, fold->held);
    }
    size_t event_count = alphabet_size(validation->training->runs->alphabet);
    Blend *blends = blends_fit(trials, event_count);
    for (size_t index = 0; index < validation->count; index++)
        validation->folds[index].committee.blends = g_memdup2(blends, event_count * sizeof *blends);
    return blends;
}

/* One judgement a training run, WHYSEQ_UNKNOWN for those that no fold held out. */
static Judgement *judge_held_out(const Validation *validation, bool with_networks)
{
    const Training *training = validation->training;
    Judgement *judgements = g_new0(Judgement, training->runs->count);
    for (unsigned number = 0; number < validation->count; number++) {
        const Fold *fold = &validation->folds[number];
        g_autofree Judgement *judged = g_new(Judgement, fold->held->count + 1);
        model_predict(with_networks ? &fold->committee.model : fold->rules, fold->held->runs,
                      fold->held->count, training->job->threads, judged);
        for (size_t index = 0, next = 0; index < training->runs->count; index++)
            if (validation->fold_of_run[index] == number)
                judgements[index] = judged[next++];
    }
    return judgements;
}

/* A paired test on the squared errors of the scores. */
static bool clearly_gains(const Dataset *runs, const Judgement *alone, const Judgement *blended)
{
    double loss = 0, sum = 0, sum_of_squares = 0;
    for (size_t index = 0; index < runs->count; index++) {
        if (alone[index].verdict == WHYSEQ_UNKNOWN)
            continue;
        double truth = runs->runs[index].verdict == WHYSEQ_BLOCKED;
        double gain = pow(alone[index].score - truth, 2) - pow(blended[index].score - truth, 2);
        loss += pow(alone[index].score - truth, 2);
        sum += gain;
        sum_of_squares += gain * gain;
    }
    /* Adding 1 asks for at least one run's worth: tidier scores alone are not a gain. */
    return sum > CLEAR_GAIN * sqrt(sum_of_squares + 1) && sum > USEFUL_GAIN * loss;
}

/* Networks that were cut short are no match for the validated ones, which take their place. */
static void adopt_fold_networks(Committee *committee, Validation *validation)
{
    while (committee->count > 0)
        gru_free(committee->networks[--committee->count]);
    for (Fold *fold = validation->folds; fold < validation->folds + validation->count; fold++)
        committee->networks[committee->count++] = fold->committee.networks[--fold->committee.count];
}

static bool try_networks(const Training *training, size_t network_count, Committee *committee,
                         whyseq_error **error)
{
    g_auto(Validation) validation = {training};
    if (!train_folds(&validation, committee, error))
        return false;
    if (job_was_stopped(training->job))
        return true;
    committee->blends = blend_folds(&validation);
    g_autofree Judgement *alone = judge_held_out(&validation, false);
    g_autofree Judgement *blended = judge_held_out(&validation, true);
    bool networks_help = clearly_gains(training->runs, alone, blended);
    if (training->held_out)
        memcpy(training->held_out, networks_help ? blended : alone,
               training->runs->count * sizeof(Judgement));
    if (!networks_help)
        return true;
    if (!committee_train(committee, training->runs, network_count, regimen_with_effort(1),
                         training->job, error))
        return false;
    if (job_was_stopped(training->job))
        adopt_fold_networks(committee, &validation);
    return true;
}

/* Only for the report: no choice depends on it. */
static bool validate_rules(const Training *training, whyseq_error **error)
{
    if (!training->held_out || training->runs->count < FEWEST_RUNS_TO_VALIDATE)
        return true;
    job_progress(training->job, "validating", 0);
    if (!model_cross_validate("rules", training, FOLDS, 1, training->held_out, error))
        return false;
    if (job_was_stopped(training->job))
        memset(training->held_out, 0, training->runs->count * sizeof(Judgement));
    return true;
}

Model *blocking_train(const Training *training, size_t network_count, Committee *committee,
                      whyseq_error **error)
{
    Training whole = *training;
    whole.held_out = nullptr;
    g_autoptr(Model) rules = model_train("rules", &whole, error);
    if (!rules || job_should_stop(training->job))
        return g_steal_pointer(&rules);
    *committee = (Committee){
        {&committee_learner, rules->alphabet}, meaning_of(training->runs), .guide = rules};
    bool rules_alone =
        network_count == 0 || training->runs->count < FEWEST_RUNS_FOR_NETWORKS ||
        count_misjudged(rules, training) <= training->runs->count / RUNS_AN_EXCEPTION;
    bool succeeded = rules_alone ? validate_rules(training, error)
                                 : try_networks(training, network_count, committee, error);
    return succeeded ? g_steal_pointer(&rules) : nullptr;
}
