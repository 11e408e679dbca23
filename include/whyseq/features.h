/* Runs as vectors of numbers, for other tools: every column, unscaled. */
#ifndef WHYSEQ_FEATURES_H
#define WHYSEQ_FEATURES_H

#include "whyseq/runs.h"

/** The columns that some extractors have over some events. */
typedef struct whyseq_features whyseq_features;

/** Describes one column. The text lives as long as the features. */
typedef struct {
    const char *extractor;
    const char *first, *second; /**< The events that it is about; NULL where there is none. */
    size_t position;            /**< For x0, which event from the end, from 1; otherwise 0. */
} whyseq_column;

/** The settings `features` and `window`. */
WHYSEQ_API const whyseq_option *whyseq_feature_options(void);

/** The columns for the events of `runs`, which need not outlive the result. Fails with
 * WHYSEQ_ERROR_USAGE on a wrong setting, WHYSEQ_ERROR_INPUT if there are no runs, and
 * WHYSEQ_ERROR_LIMIT for features of pairs over more than 4,096 events. */
WHYSEQ_API whyseq_features *
whyseq_features_new(const whyseq_runs *runs, const whyseq_settings *settings, whyseq_error **error);
WHYSEQ_API void whyseq_features_free(whyseq_features *features);

WHYSEQ_API size_t whyseq_features_count(const whyseq_features *features);
/** `index` counts from 0 and must be in range. */
WHYSEQ_API whyseq_column whyseq_features_column(const whyseq_features *features, size_t index);

/** Stores the vector of the run at `index` in `values`, which has room for every column. Marks are
 * ignored. Fails with WHYSEQ_ERROR_INPUT on an event that has no columns.
 * Time: the columns, plus the run's length times its distinct events. */
WHYSEQ_API bool whyseq_features_extract(const whyseq_features *features, const whyseq_runs *runs,
                                        size_t index, int32_t *values, whyseq_error **error);

/** Writes the vector of every run. `format` is "csv" (also for NULL), with a header of `id`,
 * `verdict` and the columns' names, or "libsvm", where pass is +1, a bad verdict -1 and unknown 0.
 * Fails as whyseq_features_extract does, on another format, and on a write error. */
WHYSEQ_API bool whyseq_features_write(const whyseq_features *features, const whyseq_runs *runs,
                                      const char *format, FILE *stream, whyseq_error **error);

#endif
