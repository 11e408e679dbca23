#include "api/registry.h"
#include "eval/experiment.h"
#include "eval/results.h"
#include "explain/report.h"
#include "model/spec.h"
#include "model/trained.h"

const whyseq_option *whyseq_eval_options(void)
{
    return plan_options;
}

static void note_inseparable(Evaluation *evaluation, const Dataset *runs)
{
    g_autoptr(Dataset) canonical = dataset_canonical(runs, nullptr);
    if (!canonical)
        return;
    g_auto(Survey) survey = survey_runs(canonical);
    g_autofree char *description = survey_describe_inseparable(&survey);
    if (survey_is_inseparable(&survey))
        evaluation_add_note(evaluation, "%s", description);
    else if (survey.contradictions->len)
        evaluation_add_note(evaluation,
                            "the runs hold %u contradictions, which `whyseq stats` lists",
                            survey.contradictions->len);
}

static void note_unused_options(const PlanOptions *options, const whyseq_settings *settings,
                                bool has_test, const Job *job)
{
    bool cross_validates = !has_test && !options->shares && !options->counts && !options->transfer;
    if (!cross_validates && whyseq_settings_get(settings, "folds"))
        job_note(job, "--folds has no effect with --test, --shares, --counts or --transfer");
    if (has_test && options->test_count)
        job_note(job, "--test-count has no effect with --test: every test run is used");
}

whyseq_evaluation *whyseq_evaluate(const whyseq_runs *runs, const whyseq_runs *test,
                                   const char *learners, const whyseq_settings *learning,
                                   const whyseq_settings *settings, const whyseq_control *control,
                                   whyseq_error **error)
{
    PlanOptions options = {};
    if (!whyseq_settings_read(settings, plan_options, &options, error) ||
        !check_learnable(runs, error))
        return nullptr;
    g_auto(Job) job = job_begin(control);
    g_auto(GStrv) names = g_strsplit(learners && *learners ? learners : "auto", ",", -1);
    const char *const *specs = (const char *const *)names;
    for (char **name = names; *name; name++)
        if (!spec_learner(g_strstrip(*name), learner_catalog(), error))
            return nullptr;
    g_autoptr(whyseq_settings) qualified = spec_qualify(specs, learning, learner_catalog(), error);
    g_autoptr(Plan) plan = qualified ? plan_new(runs, test, &options, job.seed, error) : nullptr;
    if (!plan)
        return nullptr;
    note_unused_options(&options, settings, test != nullptr, &job);
    Experiment experiment = {.plan = plan,
                             .specs = specs,
                             .settings = qualified,
                             .catalog = learner_catalog(),
                             .job = &job,
                             .time_limit = control ? control->time_limit : 0};
    Evaluation *evaluation = experiment_run(&experiment, error);
    if (evaluation)
        note_inseparable(evaluation, runs);
    return evaluation;
}

void whyseq_evaluation_free(whyseq_evaluation *evaluation)
{
    evaluation_free(evaluation);
}

size_t whyseq_evaluation_count(const whyseq_evaluation *evaluation)
{
    return evaluation->measurements->len;
}

const whyseq_measurement *whyseq_evaluation_at(const whyseq_evaluation *evaluation, size_t index)
{
    return &g_array_index(evaluation->measurements, Measurement, index);
}

void whyseq_evaluation_write(const whyseq_evaluation *evaluation, whyseq_eval_format format,
                             FILE *stream)
{
    static void (*const writers[])(const Evaluation *, FILE *) = {
        [WHYSEQ_EVAL_TEXT] = results_write_text,  [WHYSEQ_EVAL_JSON] = results_write_json,
        [WHYSEQ_EVAL_CSV] = results_write_csv,    [WHYSEQ_EVAL_HTML] = evaluation_write_html,
        [WHYSEQ_EVAL_SVG] = evaluation_write_svg,
    };
    writers[format](evaluation, stream);
}
