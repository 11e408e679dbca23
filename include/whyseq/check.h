/* Model checking: what a model lets through, and how two models differ.
 *
 * Both work on models made of rules, expressions or an automaton, and fail with
 * WHYSEQ_ERROR_UNSUPPORTED on others. They search runs of every length. A search takes in only the
 * rules that get in its way, and its time and memory are linear in the states that it visits, which
 * the setting `states` bounds. */
#ifndef WHYSEQ_CHECK_H
#define WHYSEQ_CHECK_H

#include "whyseq/model.h"

/** The settings of both: `states` and `rules-only`. */
WHYSEQ_API const whyseq_option *whyseq_check_options(void);

/** A set that holds a shortest run which the model passes and which matches the event `pattern`,
 * or an empty set if there is no such run. Fails with WHYSEQ_ERROR_USAGE on a bad pattern, and
 * with WHYSEQ_ERROR_LIMIT if the bound or the time limit leaves the question open. */
WHYSEQ_API whyseq_runs *whyseq_check(const whyseq_model *model, const char *pattern,
                                     const whyseq_settings *settings, const whyseq_control *control,
                                     whyseq_error **error);

typedef struct whyseq_difference whyseq_difference;

/** Compares two models, which must outlive the result. Fails with WHYSEQ_ERROR_LIMIT if no
 * disagreement was found but the bound or the time limit leaves one possible. */
WHYSEQ_API whyseq_difference *whyseq_diff(const whyseq_model *before, const whyseq_model *after,
                                          const whyseq_settings *settings,
                                          const whyseq_control *control, whyseq_error **error);
WHYSEQ_API void whyseq_difference_free(whyseq_difference *difference);

/** Runs on which the models disagree, shortest first, with the verdicts and marks that `after`
 * gives them. Empty only if the models agree on every run. Lives as long as `difference`. */
WHYSEQ_API const whyseq_runs *whyseq_difference_runs(const whyseq_difference *difference);

/** Writes the rules gained and lost and those runs, as text or as JSON. Write errors are left on
 * the stream. */
WHYSEQ_API void whyseq_difference_write(const whyseq_difference *difference, bool as_json,
                                        FILE *stream);

#endif
