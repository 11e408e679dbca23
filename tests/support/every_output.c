#include "support/every_output.h"

#include <glib/gstdio.h>

#include "api/registry.h"
#include "whyseq/explain.h"
#include "whyseq/predict.h"
#include "whyseq/suite.h"

const char *const quick_learners[] = {
    "auto",
    "rules:effort=0.1",
    "recurrent:epochs=2:networks=2:rate=0.01",
    "svm:features=basic+x1:weight=1.5",
    "net:epochs=3:networks=2:features=basic",
    "regex",
    "lstar:teacher=regex",
    "edsm:effort=0.01",
    "ensemble:members=regex+svm",
    nullptr,
};

static void write_steps(const whyseq_model *model, FILE *stream)
{
    whyseq_monitor *monitor = whyseq_monitor_new(model);
    for (size_t index = 0; index < whyseq_model_event_count(model); index++) {
        const char *event = whyseq_model_event(model, index);
        fputs(whyseq_verdict_name(whyseq_monitor_check(monitor, event).verdict), stream);
        whyseq_monitor_advance(monitor, event);
    }
    whyseq_monitor_free(monitor);
}

static void write_suite(const whyseq_model *model, const whyseq_control *control, FILE *stream)
{
    g_autoptr(whyseq_settings) settings = settings_from_text("cover=adjacent:2 length=3 risk=0.5");
    whyseq_error *error = nullptr;
    whyseq_suite *suite =
        whyseq_generate(&(whyseq_suite_sources){model}, settings, control, &error);
    assert_no_error(error);
    g_assert_true(whyseq_suite_write(suite, nullptr, stream, nullptr));
    whyseq_suite_write_report(suite, true, stream);
    whyseq_suite_free(suite);
}

char *model_outputs(const whyseq_model *model, const char *path, int threads)
{
    char *text = nullptr;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    whyseq_control control = {.threads = threads};
    for (const char *const *form = (const char *[]){"json=false", "json=true", nullptr}; *form;
         form++) {
        g_autoptr(whyseq_settings) settings = settings_from_text(*form);
        g_assert_true(
            whyseq_predict_files(model, &path, 1, nullptr, settings, &control, stream, nullptr));
    }
    write_steps(model, stream);
    /* Not every model has every form. */
    static const char *const forms[] = {"to=text", "to=json", "to=regex",
                                        "to=dot",  "to=html", "to=c"};
    for (size_t form = 0; form < G_N_ELEMENTS(forms); form++) {
        g_autoptr(whyseq_settings) settings = settings_from_text(forms[form]);
        whyseq_explain(model, settings, &control, stream, nullptr);
    }
    write_suite(model, &control, stream);
    fclose(stream);
    return text;
}

char *learning_outputs(const char *path, const char *learner, int threads)
{
    whyseq_control control = {.threads = threads};
    whyseq_error *error = nullptr;
    g_autoptr(Dataset) runs = whyseq_runs_read(&path, 1, nullptr, &control, &error);
    assert_no_error(error);
    g_autoptr(whyseq_model) model =
        whyseq_learn(runs, learner, nullptr, &control, &(whyseq_quality){}, &error);
    assert_no_error(error);
    g_autofree char *file = trained_to_text(model);
    g_autoptr(whyseq_model) loaded =
        trained_from_text(file, strlen(file), learner_catalog(), &error);
    assert_no_error(error);
    g_autofree char *outputs = model_outputs(loaded, path, threads);
    return g_strconcat(file, outputs, nullptr);
}

char *file_of_runs(const Dataset *runs)
{
    char *path = nullptr;
    g_close(g_file_open_tmp(nullptr, &path, nullptr), nullptr);
    g_autofree char *text = runs_to_text(runs);
    g_assert_true(g_file_set_contents(path, text, -1, nullptr));
    return path;
}
