/* Models as automata. */
#pragma once

#include "model/learner.h"

/* The model's `automaton` hook, minimised; WHYSEQ_ERROR_UNSUPPORTED if it has none. */
Dfa *model_automaton(const Model *model, int32_t rule, size_t state_limit, whyseq_error **error);
/* Whether that automaton exists, however large it may be. */
bool model_has_automaton(const Model *model, int32_t rule);

/* The WHOLE_MODEL's automaton, for the hook of a learner whose stepper has finitely many states. */
Dfa *stepper_automaton(const Model *model, size_t state_limit, whyseq_error **error);
