/* L* taught by a live system. Taught by a model, it is the learner `lstar`. */
#pragma once

#include "model/oracle.h"

/* An ActiveLearner. */
whyseq_model *lstar_take_lesson(const Lesson *lesson, whyseq_oracle_report *report,
                                whyseq_error **error);
