/* Learning a model from runs, and keeping it in a file. A model never changes once trained. */
#ifndef WHYSEQ_MODEL_H
#define WHYSEQ_MODEL_H

#include "whyseq/runs.h"

typedef struct whyseq_model whyseq_model;

/** How predictions compared with the recorded verdicts. */
typedef struct {
    /** Runs, by recorded verdict and then by predicted verdict. */
    size_t confusion[WHYSEQ_VERDICT_COUNT][WHYSEQ_VERDICT_COUNT];
    size_t steps_compared; /**< Rightly predicted bad runs that had a marked step. */
    size_t steps_right;
} whyseq_quality;

/** Shares from 0 to 1, NaN where undefined. The positive class is "does not pass". */
typedef struct {
    size_t runs;
    double accuracy, precision, recall, f1;
    double step_accuracy;
    double baseline; /**< The accuracy of always answering the commonest verdict. */
} whyseq_scores;

WHYSEQ_API whyseq_scores whyseq_quality_scores(const whyseq_quality *quality);

/** Describes a learner. */
typedef struct {
    const char *name;
    const char *summary;
    const whyseq_option *options;
} whyseq_learner_info;

/** The learners in turn, from 0; the name is NULL past the last. */
WHYSEQ_API whyseq_learner_info whyseq_learner_at(size_t index);

/** Trains `learner` (NULL is "auto") on the labelled runs.
 *
 * A key of `learning` is one of the learner's options, `features`, `window`, or `LEARNER.OPTION`
 * for a teacher or member. If `held_out` is not NULL it receives the quality on runs that were
 * held out, which for some learners costs one more training; it is empty if there were too few.
 * Fails with WHYSEQ_ERROR_INPUT if there are no runs, no labels, or one class only. */
WHYSEQ_API whyseq_model *whyseq_learn(const whyseq_runs *runs, const char *learner,
                                      const whyseq_settings *learning,
                                      const whyseq_control *control, whyseq_quality *held_out,
                                      whyseq_error **error);
/** Does what `whyseq learn` does: whyseq_runs_read and then whyseq_learn, with the errors of both.
 * It holds one copy of the runs while it trains, rather than two. */
WHYSEQ_API whyseq_model *whyseq_learn_files(const char *const *paths, size_t path_count,
                                            const whyseq_settings *reading, const char *learner,
                                            const whyseq_settings *learning,
                                            const whyseq_control *control, whyseq_quality *held_out,
                                            whyseq_error **error);

WHYSEQ_API void whyseq_model_free(whyseq_model *model);

/** Writes the model file. Write errors are left on the stream; see whyseq/output.h. */
WHYSEQ_API void whyseq_model_write(const whyseq_model *model, FILE *stream);
/** Replaces `path` with the model file, whole or not at all. Fails with WHYSEQ_ERROR_SYSTEM. */
WHYSEQ_API bool whyseq_model_save(const whyseq_model *model, const char *path,
                                  whyseq_error **error);
/** Fails with WHYSEQ_ERROR_MODEL on a damaged or newer file, else with WHYSEQ_ERROR_SYSTEM. */
WHYSEQ_API whyseq_model *whyseq_model_load(const char *path, whyseq_error **error);

WHYSEQ_API const char *whyseq_model_learner(const whyseq_model *model);
/** How many labelled runs it was trained on. */
WHYSEQ_API size_t whyseq_model_run_count(const whyseq_model *model);
WHYSEQ_API size_t whyseq_model_event_count(const whyseq_model *model);
/** The model's event names, in sorted order from 0. */
WHYSEQ_API const char *whyseq_model_event(const whyseq_model *model, size_t index);

#endif
