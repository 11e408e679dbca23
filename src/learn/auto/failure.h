/* What `auto` does about failing runs: it chooses learners and a threshold by validation. */
#pragma once

#include "model/learner.h"

/* Learns to tell the bad runs of `training` from the passing ones, and fills `held_out`. The result
 * is an ordinary model of another learner (rules, edsm, svm), to be saved, loaded and asked
 * through model_save, model_load and its own hooks. */
Model *failure_train(const Training *training, whyseq_error **error);
