#include "whyseq/predict.h"

#include <math.h>
#include <stdatomic.h>

#include "api/files.h"
#include "api/registry.h"
#include "base/compare.h"
#include "formats/predictions.h"
#include "formats/stream.h"

typedef struct {
    bool json, rank, reasons;
    const char *const *drop;
} PredictOptions;

static const whyseq_option predict_options[] = {
    {"json", WHYSEQ_OPTION_FLAG, nullptr, "false", "Write one JSON object a line",
     offsetof(PredictOptions, json)},
    {"rank", WHYSEQ_OPTION_FLAG, nullptr, "false", "Write the runs themselves, the riskiest first",
     offsetof(PredictOptions, rank)},
    {"drop", WHYSEQ_OPTION_LIST, "VERDICT", nullptr,
     "Write the runs themselves, less those predicted so; may be repeated",
     offsetof(PredictOptions, drop)},
    {"reasons", WHYSEQ_OPTION_FLAG, nullptr, "true",
     "Do not search for a reason where no rule gives one, which is quicker",
     offsetof(PredictOptions, reasons)},
    {},
};

const whyseq_option *whyseq_predict_options(void)
{
    return predict_options;
}

typedef struct {
    const whyseq_model *model;
    PredictOptions options;
    PredictionWriter *writer;
    const Format *run_format;
    bool drops[WHYSEQ_VERDICT_COUNT];
    atomic_size_t seen, dropped;
    Digestion digestion;
} Predicting;

static bool read_drops(Predicting *predicting, whyseq_error **error)
{
    for (const char *const *list = predicting->options.drop; *list; list++) {
        g_auto(GStrv) words = g_strsplit(*list, ",", -1);
        for (char **word = words; *word; word++) {
            whyseq_verdict verdict;
            if (!verdict_parse(*word, strlen(*word), &verdict))
                return fail(error, WHYSEQ_ERROR_USAGE,
                            "drop must be blocked, fail, pass or unknown, not '%s'", *word);
            predicting->drops[verdict] = true;
        }
    }
    return true;
}

static bool append_predictions(void *context, const Dataset *batch, int threads, GString *text,
                               [[maybe_unused]] whyseq_error **error)
{
    const Predicting *predicting = context;
    g_auto(Findings) findings =
        findings_new(predicting->model, batch, predicting->options.reasons, threads);
    prediction_writer_append(predicting->writer, batch, &findings, text);
    return true;
}

static float risk(const Judgement *judgement)
{
    if (!isnan(judgement->score))
        return judgement->score;
    return judgement->verdict == WHYSEQ_UNKNOWN ? 0.5F : (float)verdict_is_bad(judgement->verdict);
}

static int compare_risks(const void *left_item, const void *right_item)
{
    float left = risk(*(const Judgement *const *)left_item);
    float right = risk(*(const Judgement *const *)right_item);
    return COMPARE(right, left);
}

static bool append_kept_runs(void *context, const Dataset *batch, int threads, GString *text,
                             whyseq_error **error)
{
    Predicting *predicting = context;
    g_autofree Judgement *judgements = g_new(Judgement, batch->count);
    trained_judge(predicting->model, batch, threads, judgements);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (size_t index = 0; index < batch->count; index++)
        if (!predicting->drops[judgements[index].verdict])
            g_ptr_array_add(kept, &judgements[index]);
    predicting->seen += batch->count;
    predicting->dropped += batch->count - kept->len;
    if (predicting->options.rank)
        g_ptr_array_sort(kept, compare_risks);
    for (size_t place = 0; place < kept->len; place++) {
        const Run *run = &batch->runs[(Judgement *)kept->pdata[place] - judgements];
        if (!format_append_run(predicting->run_format, run, batch->alphabet, text, error))
            return false;
    }
    return true;
}

static bool stream_file(void *context, const Format *format, const Reading *reading,
                        whyseq_error **error)
{
    return stream_runs(format, reading, &((Predicting *)context)->digestion, error);
}

static bool write_ranked(Predicting *predicting, const Files *files, const whyseq_control *control,
                         whyseq_error **error)
{
    g_autoptr(Dataset) runs =
        whyseq_runs_read(files->paths, files->count, files->settings, control, error);
    g_autoptr(GString) text = g_string_new(nullptr);
    return runs && append_kept_runs(predicting, runs, files->job->threads, text, error) &&
           write_text(text, predicting->digestion.output, error);
}

bool whyseq_predict_files(const whyseq_model *model, const char *const *paths, size_t path_count,
                          const whyseq_settings *reading, const whyseq_settings *settings,
                          const whyseq_control *control, FILE *stream, whyseq_error **error)
{
    Predicting predicting = {model};
    const PredictOptions *options = &predicting.options;
    if (!whyseq_settings_read(settings, predict_options, &predicting.options, error) ||
        !read_drops(&predicting, error))
        return false;
    g_autoptr(PredictionWriter) writer =
        prediction_writer_new(model, options->json, path_count > 1);
    predicting.writer = writer;
    predicting.run_format =
        format_named(format_catalog(), options->json ? "jsonl" : "runs", true, nullptr);
    predicting.digestion =
        (Digestion){model->alphabet, *options->drop ? append_kept_runs : append_predictions,
                    &predicting, stream};

    g_auto(Job) job = job_begin(control);
    Files files = {paths, path_count, reading, &job};
    if (options->rank ? !write_ranked(&predicting, &files, control, error)
                      : !visit_files(&files, stream_file, &predicting, error))
        return false;
    if (*options->drop)
        job_note(&job, "dropped %zu of %zu runs%s", (size_t)predicting.dropped,
                 (size_t)predicting.seen,
                 predicting.dropped && predicting.drops[WHYSEQ_BLOCKED]
                     ? "; a disabled control may be the bug, so see `whyseq explain`"
                     : "");
    return true;
}
