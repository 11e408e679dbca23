/* Comparing learners: cross-validation, test files, learning curves and transfer. */
#ifndef WHYSEQ_EVAL_H
#define WHYSEQ_EVAL_H

#include "whyseq/model.h"

typedef struct whyseq_evaluation whyseq_evaluation;

/** One learner on one setup, over all of its folds or repeats. */
typedef struct {
    const char *learner;
    const char *train; /**< "5 folds", "30%", "200", a file, "length 10" */
    const char *test;  /**< "held out", a file, "length 20" */
    size_t trials;
    double train_runs;                     /**< The mean over the trials. */
    whyseq_quality quality;                /**< Summed over the trials. */
    double accuracy_spread, f1_spread;     /**< Standard deviations; NaN for one trial. */
    double learn_seconds, predict_seconds; /**< Means. */
    size_t stopped;                        /**< Trials that the time limit cut short. */
} whyseq_measurement;

/** The settings of whyseq_evaluate: `folds`, `shares`, `counts`, `repeats` and so on. */
WHYSEQ_API const whyseq_option *whyseq_eval_options(void);

/** Measures `learners` (names separated by commas; NULL is "auto") on the same splits of `runs`,
 * or on each file of `test` if that is not NULL. The control's time limit applies to each
 * training. Fails as whyseq_learn does, and when there are too few runs for the splits.
 * Time: one training for each learner and split. */
WHYSEQ_API whyseq_evaluation *whyseq_evaluate(const whyseq_runs *runs, const whyseq_runs *test,
                                              const char *learners, const whyseq_settings *learning,
                                              const whyseq_settings *settings,
                                              const whyseq_control *control, whyseq_error **error);
WHYSEQ_API void whyseq_evaluation_free(whyseq_evaluation *evaluation);

WHYSEQ_API size_t whyseq_evaluation_count(const whyseq_evaluation *evaluation);
/** Ordered by setup, then by learner. It lives as long as `evaluation`. */
WHYSEQ_API const whyseq_measurement *whyseq_evaluation_at(const whyseq_evaluation *evaluation,
                                                          size_t index);

typedef enum {
    WHYSEQ_EVAL_TEXT,
    WHYSEQ_EVAL_JSON,
    WHYSEQ_EVAL_CSV,
    WHYSEQ_EVAL_HTML, /**< One self-contained page. */
    WHYSEQ_EVAL_SVG,  /**< That page's main plot. */
} whyseq_eval_format;

/** Write errors are left on the stream; see whyseq/output.h. */
WHYSEQ_API void whyseq_evaluation_write(const whyseq_evaluation *evaluation,
                                        whyseq_eval_format format, FILE *stream);

#endif
