/* Predicting runs, whole or a step at a time. */
#ifndef WHYSEQ_PREDICT_H
#define WHYSEQ_PREDICT_H

#include "whyseq/model.h"

typedef struct {
    /** WHYSEQ_UNKNOWN at an event that the model never saw, unless an earlier step is blocked. */
    whyseq_verdict verdict;
    double score;       /**< The chance of not passing, or NaN. */
    size_t step;        /**< Where the run goes wrong, or 0. */
    const char *event;  /**< The event at that step, or NULL. */
    const char *reason; /**< Empty where there is none. */
} whyseq_prediction;

typedef struct whyseq_predictions whyseq_predictions;

/** Predicts every run, ignoring labels and marks. The model and the runs must outlive the result.
 * Time: linear in the runs. */
WHYSEQ_API whyseq_predictions *whyseq_predict(const whyseq_model *model, const whyseq_runs *runs,
                                              const whyseq_control *control);
/** The prediction for run `index`. Its text lives as long as `predictions`. */
WHYSEQ_API whyseq_prediction whyseq_predictions_at(const whyseq_predictions *predictions,
                                                   size_t index);
WHYSEQ_API void whyseq_predictions_free(whyseq_predictions *predictions);

/** The settings of whyseq_predict_files: `json`, `rank`, `drop` and `reasons`. */
WHYSEQ_API const whyseq_option *whyseq_predict_options(void);

/** Does what `whyseq predict` does: reads files as whyseq_runs_read would, and writes a line for
 * each run, in order. Memory is constant for the plain-text formats, except with `rank`.
 * Fails on bad input, a write error or cancellation, after writing the lines before that point. */
WHYSEQ_API bool whyseq_predict_files(const whyseq_model *model, const char *const *paths,
                                     size_t path_count, const whyseq_settings *reading,
                                     const whyseq_settings *settings, const whyseq_control *control,
                                     FILE *stream, whyseq_error **error);

/** Follows one run as it happens. It belongs to one thread, and the model must outlive it.
 * A step takes constant time, except with models that judge only whole runs (svm, net), which
 * predict the run so far again. */
typedef struct whyseq_monitor whyseq_monitor;

WHYSEQ_API whyseq_monitor *whyseq_monitor_new(const whyseq_model *model);
WHYSEQ_API void whyseq_monitor_free(whyseq_monitor *monitor);
/** Is `event` available now? WHYSEQ_PASS means yes. The monitor does not move.
 * The result's `event` is the argument, and its reason lives as long as the model. */
WHYSEQ_API whyseq_prediction whyseq_monitor_check(whyseq_monitor *monitor, const char *event);
/** Takes the step. After an event that the model never saw, every check is WHYSEQ_UNKNOWN. */
WHYSEQ_API void whyseq_monitor_advance(whyseq_monitor *monitor, const char *event);
/** Starts a new run. */
WHYSEQ_API void whyseq_monitor_reset(whyseq_monitor *monitor);

#endif
