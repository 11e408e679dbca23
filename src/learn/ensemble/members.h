/* Training an ensemble's members side by side, and validating each. */
#pragma once

#include "model/learner.h"

/* Stores a model for each of `specs` (ended by null), which the caller frees even on failure. The
 * training's `held_out` has an entry for each member and run, by member. */
bool members_train(char **specs, const Training *training, Model **members, whyseq_error **error);
