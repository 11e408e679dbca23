/* What `auto` does about failing runs: it chooses among learners by validation. */
#pragma once

#include "model/learner.h"

/* Learns to tell the bad runs of `training` from the passing ones, and fills `held_out`. The result
 * is an ordinary model of another learner (rules, edsm, svm or ensemble). */
Model *failure_train(const Training *training, whyseq_error **error);
