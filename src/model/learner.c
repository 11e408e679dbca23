#include "model/learner.h"

#include "model/spec.h"
#include "runs/split.h"

enum {
    DEEPEST_NESTING = 8
};

bool training_options(const Training *training, const Learner *learner, void *fields,
                      whyseq_error **error)
{
    g_autofree char *prefix = g_strconcat(learner->name, ".", nullptr);
    return settings_read_prefixed(training->settings, prefix, learner->options, fields, error);
}

Model *model_train(const char *spec, const Training *training, whyseq_error **error)
{
    if (training->depth == DEEPEST_NESTING) {
        fail(error, WHYSEQ_ERROR_USAGE, "%s is its own teacher or member; name another", spec);
        return nullptr;
    }
    const Learner *learner = spec_learner(spec, training->catalog, error);
    g_autoptr(whyseq_settings) settings =
        learner ? spec_settings(spec, training->settings, training->catalog, error) : nullptr;
    if (!settings)
        return nullptr;
    Training own = *training;
    own.settings = settings;
    own.depth++;
    return learner->train(&own, error);
}

void model_free(Model *model)
{
    if (model)
        model->learner->free(model);
}

json_t *model_save(const Model *model)
{
    return json_pack("{ss so}", "learner", model->learner->name, "parameters",
                     model->learner->save(model));
}

Model *model_load(const json_t *json, const Loading *loading, whyseq_error **error)
{
    const char *name = json_string_value(json_object_get(json, "learner"));
    const Learner *learner = name ? spec_learner(name, loading->catalog, nullptr) : nullptr;
    if (!learner || loading->depth > DEEPEST_NESTING) {
        fail_field(error, "learner");
        return nullptr;
    }
    Loading inner = *loading;
    inner.depth++;
    return learner->load(json_object_get(json, "parameters"), &inner, error);
}

typedef struct {
    const Model *model;
    const Run *runs;
    size_t count, batch_size;
    Judgement *judgements;
} Prediction;

static void predict_batch(void *context, size_t batch, [[maybe_unused]] int worker)
{
    const Prediction *prediction = context;
    size_t first = batch * prediction->batch_size;
    prediction->model->learner->predict(prediction->model, prediction->runs + first,
                                        MIN(prediction->batch_size, prediction->count - first),
                                        prediction->judgements + first);
}

void model_predict(const Model *model, const Run *runs, size_t count, int threads,
                   Judgement *judgements)
{
    enum {
        SMALLEST_BATCH = 128,
        LARGEST_BATCH = 8192,
        BATCHES_PER_THREAD = 4
    };
    size_t share = threads > 1 ? count / ((size_t)threads * BATCHES_PER_THREAD) : count;
    size_t batch_size = CLAMP(share, SMALLEST_BATCH, LARGEST_BATCH);
    Prediction prediction = {model, runs, count, batch_size, judgements};
    parallel_for(threads, (count + batch_size - 1) / batch_size, predict_batch, &prediction);
}

Explanation *model_explain(const Model *model)
{
    Explanation *explanation = explanation_new();
    if (model->learner->explain)
        model->learner->explain(model, explanation);
    return explanation;
}

size_t model_state_size(const Model *model)
{
    return model->learner->stepper ? model->learner->stepper->size(model) : 0;
}

typedef struct {
    const char *spec;
    const Training *training;
    const uint8_t *folds;
    int threads_each;
    Judgement *judgements;
    whyseq_error *errors[UINT8_MAX];
} CrossValidation;

static void validate_fold(void *context, size_t fold, [[maybe_unused]] int worker)
{
    CrossValidation *validation = context;
    const Dataset *runs = validation->training->runs;
    g_autoptr(Dataset) inside = split_inside(runs, validation->folds, (unsigned)fold);
    g_autoptr(Dataset) outside = split_outside(runs, validation->folds, (unsigned)fold);
    if (inside->count == 0)
        return;
    Job job = job_part(validation->training->job, validation->threads_each);
    Training training = *validation->training;
    training.runs = outside;
    training.job = &job;
    training.held_out = nullptr;
    g_autoptr(Model) model = model_train(validation->spec, &training, &validation->errors[fold]);
    if (!model)
        return;
    g_autofree Judgement *judged = g_new(Judgement, inside->count);
    model_predict(model, inside->runs, inside->count, job.threads, judged);
    for (size_t index = 0, next = 0; index < runs->count; index++)
        if (validation->folds[index] == fold)
            validation->judgements[index] = judged[next++];
}

bool model_cross_validate(const char *spec, const Training *training, unsigned fold_count,
                          unsigned folds_used, Judgement *judgements, whyseq_error **error)
{
    const Job *job = training->job;
    g_autofree uint8_t *folds = split_into_folds(training->runs, fold_count, job->seed);
    CrossValidation validation = {spec, training, folds, folds_used == 1 ? job->threads : 1,
                                  judgements};
    parallel_for(job->threads, folds_used, validate_fold, &validation);
    return gather_errors(error, validation.errors, folds_used);
}
