#include "api/registry.h"
#include "model/trained.h"
#include "whyseq/output.h"

whyseq_learner_info whyseq_learner_at(size_t index)
{
    Catalog catalog = learner_catalog();
    for (; *catalog && index > 0; index--)
        catalog++;
    if (!*catalog)
        return (whyseq_learner_info){};
    return (whyseq_learner_info){(*catalog)->name, (*catalog)->summary, (*catalog)->options};
}

/* Frees `spent`, which is null or `runs`, as soon as it has been copied. */
static whyseq_model *learn(const Dataset *runs, Dataset *spent, Recipe recipe,
                           const whyseq_control *control, whyseq_quality *held_out,
                           whyseq_error **error)
{
    g_auto(Job) job = job_begin(control);
    size_t given_count = runs->count;
    g_autoptr(Dataset) canonical =
        check_learnable(runs, error) ? dataset_canonical(runs, error) : nullptr;
    whyseq_runs_free(spent);
    recipe.catalog = learner_catalog();
    recipe.job = &job;
    recipe.validate = held_out != nullptr;
    whyseq_model *model =
        canonical ? trained_learn_canonical(canonical, given_count, &recipe, error) : nullptr;
    if (model && held_out)
        *held_out = model->held_out;
    return model;
}

whyseq_model *whyseq_learn(const whyseq_runs *runs, const char *learner,
                           const whyseq_settings *learning, const whyseq_control *control,
                           whyseq_quality *held_out, whyseq_error **error)
{
    return learn(runs, nullptr, (Recipe){.spec = learner, .settings = learning}, control, held_out,
                 error);
}

whyseq_model *whyseq_learn_files(const char *const *paths, size_t path_count,
                                 const whyseq_settings *reading, const char *learner,
                                 const whyseq_settings *learning, const whyseq_control *control,
                                 whyseq_quality *held_out, whyseq_error **error)
{
    Dataset *runs = whyseq_runs_read(paths, path_count, reading, control, error);
    Recipe recipe = {.spec = learner, .settings = learning};
    return runs ? learn(runs, runs, recipe, control, held_out, error) : nullptr;
}

void whyseq_model_write(const whyseq_model *model, FILE *stream)
{
    g_autofree char *text = trained_to_text(model);
    fputs(text, stream);
}

bool whyseq_model_save(const whyseq_model *model, const char *path, whyseq_error **error)
{
    whyseq_output *output = whyseq_output_open(path, error);
    if (!output)
        return false;
    whyseq_model_write(model, whyseq_output_stream(output));
    bool saved = whyseq_output_commit(output, error);
    whyseq_output_free(output);
    return saved;
}

whyseq_model *whyseq_model_load(const char *path, whyseq_error **error)
{
    g_autoptr(Input) input = input_open(path, nullptr, error);
    size_t length = 0;
    const char *text = input ? input_peek_all(input, &length, error) : nullptr;
    if (!text)
        return nullptr;
    whyseq_model *model = trained_from_text(text, length, learner_catalog(), error);
    if (!model)
        fail_within(error, "%s: ", input_name(input));
    return model;
}

const char *whyseq_model_learner(const whyseq_model *model)
{
    return model->model->learner->name;
}

size_t whyseq_model_run_count(const whyseq_model *model)
{
    size_t count = 0;
    for (whyseq_verdict verdict = WHYSEQ_PASS; verdict < WHYSEQ_VERDICT_COUNT; verdict++)
        count += model->run_counts[verdict];
    return count;
}

size_t whyseq_model_event_count(const whyseq_model *model)
{
    return alphabet_size(model->alphabet);
}

const char *whyseq_model_event(const whyseq_model *model, size_t index)
{
    return alphabet_name(model->alphabet, (Event)index);
}
