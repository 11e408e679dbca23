/* Using the library in every way that writes something. */
#pragma once

#include "support/fixtures.h"

/* Quick settings for each learner, ended by NULL. */
extern const char *const quick_learners[];

/* Learns from the runs in `path`, and returns the model file, then all that `model_outputs` does.
 */
char *learning_outputs(const char *path, const char *learner, int threads);
/* The predictions for `path`, the monitor's answers, each form of explanation, and a suite. */
char *model_outputs(const whyseq_model *model, const char *path, int threads);

/* The path of a new temporary run file, for the caller to remove. */
char *file_of_runs(const Dataset *runs);
