#include "model/trained.h"

#include <math.h>

#include "model/quality.h"
#include "model/spec.h"

enum {
    HOLD_OUT_FOLDS = 5,
    FEWEST_RUNS_TO_VALIDATE = 10,
    CONTRADICTIONS_NOTED = 10
};

static bool has_available_step(const Dataset *runs)
{
    for (size_t index = 0; index < runs->count; index++)
        if (runs->runs[index].verdict == WHYSEQ_BLOCKED && runs->runs[index].mark > 1)
            return true;
    return false;
}

bool check_learnable(const Dataset *runs, whyseq_error **error)
{
    size_t counts[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(runs, counts);
    size_t labelled = runs->count - counts[WHYSEQ_UNKNOWN];
    if (!dataset_check_not_empty(runs, error))
        return false;
    if (labelled == 0)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "the runs have no labels: none of the %zu has a verdict; start each line with "
                    "pass:, fail: or blocked:",
                    runs->count);
    if (counts[WHYSEQ_PASS] == labelled)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "the runs have one class only: all %zu pass; add runs that fail or are blocked",
                    labelled);
    if (counts[WHYSEQ_PASS] == 0 && !has_available_step(runs))
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "the runs have one class only: none of the %zu passes; add passing runs%s",
                    labelled, counts[WHYSEQ_BLOCKED] ? ", or mark each blocked step with !" : "");
    return true;
}

void whyseq_model_free(whyseq_model *model)
{
    if (!model)
        return;
    model_free(model->model);
    explanation_free(model->explanation);
    alphabet_free(model->alphabet);
    whyseq_settings_free(model->settings);
    g_free(model->tallies);
    g_free(model);
}

/* Returns whether the events can separate the verdicts at all. */
static bool note_flaws(const Dataset *canonical, size_t given_count, const Job *job)
{
    g_auto(Survey) survey = survey_runs(canonical);
    if (given_count > canonical->count)
        job_note(job, "left out %zu runs that have no verdict", given_count - canonical->count);
    if (survey.contradictions->len) {
        g_autoptr(GString) list = g_string_new(nullptr);
        survey_append_contradictions(&survey, CONTRADICTIONS_NOTED, list);
        job_note(job, "learning despite %u contradictions (the same events, another outcome):%s",
                 survey.contradictions->len, list->str);
    }
    if (!survey_is_inseparable(&survey))
        return true;
    g_autofree char *description = survey_describe_inseparable(&survey);
    job_note(job, "%s", description);
    return false;
}

static bool measure_held_out(whyseq_model *trained, const char *spec, const Training *training,
                             whyseq_error **error)
{
    trained->held_out = quality_of_held_out(training->runs, training->held_out);
    if (whyseq_quality_scores(&trained->held_out).runs > 0 ||
        training->runs->count < FEWEST_RUNS_TO_VALIDATE || job_was_stopped(training->job))
        return true;
    job_progress(training->job, "validating", 0);
    if (!model_cross_validate(spec, training, HOLD_OUT_FOLDS, 1, training->held_out, error))
        return false;
    /* A training that was cut short says nothing about the model that was not. */
    if (!job_was_stopped(training->job))
        trained->held_out = quality_of_held_out(training->runs, training->held_out);
    return true;
}

whyseq_model *trained_learn_canonical(Dataset *canonical, size_t given_count, const Recipe *recipe,
                                      whyseq_error **error)
{
    const char *spec = recipe->spec ? recipe->spec : "auto";
    g_autoptr(whyseq_model) trained = g_new0(whyseq_model, 1);
    trained->settings =
        spec_qualify((const char *[]){spec, nullptr}, recipe->settings, recipe->catalog, error);
    if (!trained->settings)
        return nullptr;
    trained->alphabet = dataset_release_alphabet(canonical);
    trained->seed = recipe->job->seed;
    trained->tallies = survey_events(canonical);
    dataset_count_verdicts(canonical, trained->run_counts);
    bool separable = recipe->job->quiet || note_flaws(canonical, given_count, recipe->job);

    g_autofree Judgement *held_out =
        recipe->validate && separable ? g_new0(Judgement, canonical->count) : nullptr;
    Training training = {canonical, trained->settings, recipe->job, recipe->catalog, held_out};
    trained->model = model_train(spec, &training, error);
    if (!trained->model)
        return nullptr;
    if (job_was_stopped(recipe->job))
        job_note(recipe->job, "stopped early: this is the best model so far");
    if (held_out && !measure_held_out(trained, spec, &training, error))
        return nullptr;
    trained->explanation = model_explain(trained->model);
    return g_steal_pointer(&trained);
}

whyseq_model *trained_learn(const Dataset *runs, const Recipe *recipe, whyseq_error **error)
{
    g_autoptr(Dataset) canonical = dataset_canonical(runs, error);
    return canonical ? trained_learn_canonical(canonical, runs->count, recipe, error) : nullptr;
}

Event *trained_event_map(const whyseq_model *trained, const Alphabet *alphabet)
{
    Event *map = alphabet_map(alphabet, trained->alphabet);
    bool learns_from_steps = model_state_size(trained->model) > 0;
    for (size_t event = 0; learns_from_steps && event < alphabet_size(alphabet); event++)
        if (map[event] != NO_EVENT && trained->tallies[map[event]].tried == 0)
            map[event] = NO_EVENT;
    return map;
}

Translation trained_translate(const whyseq_model *trained, const Dataset *runs)
{
    g_autofree Event *map = trained_event_map(trained, runs->alphabet);
    bool same_numbers = true;
    for (size_t event = 0; event < alphabet_size(runs->alphabet); event++)
        same_numbers &= map[event] == event;
    if (same_numbers)
        return (Translation){runs->runs};

    size_t total_length = 0;
    for (size_t index = 0; index < runs->count; index++)
        total_length += runs->runs[index].length;
    Run *copies = g_malloc(runs->count * sizeof(Run) + total_length * sizeof(Event) + 1);
    Event *events = (Event *)(copies + runs->count);
    for (size_t index = 0; index < runs->count; index++) {
        const Run *run = &runs->runs[index];
        uint32_t length = 0;
        for (; length < run->length && map[run->events[length]] != NO_EVENT; length++)
            events[length] = map[run->events[length]];
        copies[index] = (Run){events, length};
        events += length;
    }
    return (Translation){copies, copies};
}

void trained_judge_translated(const whyseq_model *trained, const Dataset *runs,
                              const Translation *translation, int threads, Judgement *judgements)
{
    model_predict(trained->model, translation->runs, runs->count, threads, judgements);
    for (size_t index = 0; translation->memory && index < runs->count; index++) {
        uint32_t known_length = translation->runs[index].length;
        bool blocked_earlier =
            judgements[index].verdict == WHYSEQ_BLOCKED && judgements[index].step;
        if (known_length < runs->runs[index].length && !blocked_earlier)
            judgements[index] = (Judgement){WHYSEQ_UNKNOWN, NAN, known_length + 1, NO_RULE};
    }
}

void trained_judge(const whyseq_model *trained, const Dataset *runs, int threads,
                   Judgement *judgements)
{
    Translation translation = trained_translate(trained, runs);
    trained_judge_translated(trained, runs, &translation, threads, judgements);
    g_free(translation.memory);
}
