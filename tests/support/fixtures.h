/* Runs and models for tests. Each function aborts the test on an error. */
#pragma once

#include "model/trained.h"

#define assert_no_error(error)                                                                     \
    g_assert_cmpstr((error) ? whyseq_error_message(error) : nullptr, ==, nullptr)
void assert_error_says(const whyseq_error *error, const char *part);

/* Reads text in any format that is recognised by content. */
Dataset *runs_from_text(const char *text);
/* As runs_from_text, with settings ("from=csv", or NULL) and an error to inspect. */
Dataset *try_runs_from_text(const char *text, const char *settings, whyseq_error **error);
/* The runs as a run file. */
char *runs_to_text(const Dataset *runs);
/* From "key=value key=value"; NULL gives empty settings. */
whyseq_settings *settings_from_text(const char *text);

/* The GUI paper's programs, ended by NULL: disb, reqs, 2cons, 2excl, 3cons, 3excl and cmpd. */
extern const char *const toy_programs[];
/* Random runs of one of them, over the events "0", "1" and so on, labelled and marked. */
Dataset *toy_runs(const char *program, size_t count, uint32_t length, uint64_t seed);

whyseq_model *learn_model(const Dataset *runs, const char *learner, const char *settings);
/* The share of the runs whose verdict the model gets right. */
double model_accuracy(const whyseq_model *model, const Dataset *runs);

/* A `should_stop` for a whyseq_control. */
bool stop_at_once(void *user_data);
