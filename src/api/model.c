#include "api/registry.h"
#include "model/trained.h"
#include "whyseq/output.h"

whyseq_learner_info whyseq_learner_at(size_t index)
{
    Catalog catalog = learner_catalog();
    for (; *catalog && index > 0; index--)
        catalog++;
    if (!*catalog)
        return (whyseq_learner_info){0};
    return (whyseq_learner_info){(*catalog)->name, (*catalog)->summary, (*catalog)->options};
}

whyseq_model *whyseq_learn(const whyseq_runs *runs, const char *learner,
                           const whyseq_settings *learning, const whyseq_control *control,
                           whyseq_quality *held_out, whyseq_error **error)
{
    if (!check_learnable(runs, error))
        return NULL;
    g_auto(Job) job = job_begin(control);
    Recipe recipe = {.spec = learner,
                     .settings = learning,
                     .catalog = learner_catalog(),
                     .job = &job,
                     .validate = held_out != NULL};
    whyseq_model *model = trained_learn(runs, &recipe, error);
    if (model && held_out)
        *held_out = model->held_out;
    return model;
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
    g_autoptr(Input) input = input_open(path, NULL, error);
    size_t length = 0;
    const char *text = input ? input_peek_all(input, &length, error) : NULL;
    if (!text)
        return NULL;
    whyseq_model *model = trained_from_text(text, length, learner_catalog(), error);
    if (!model)
        fail_within(error, "%s: ", input_name(input));
    return model;
}

const char *whyseq_model_learner(const whyseq_model *model)
{
    return model->model->learner->name;
}

size_t whyseq_model_event_count(const whyseq_model *model)
{
    return alphabet_size(model->alphabet);
}

const char *whyseq_model_event(const whyseq_model *model, size_t index)
{
    return alphabet_name(model->alphabet, (Event)index);
}
