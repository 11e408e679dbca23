/* Random target automata, and runs labelled by them. */
#pragma once

#include "base/random.h"
#include "model/trained.h"

/* Minimal, with uniform edges and verdicts, from `state_count` states before minimising. */
Dfa *random_target(uint32_t state_count, uint32_t event_count, uint64_t seed);
/* Unmarked runs of up to `longest` events, mostly long ones, over the events "0", "1" and so on. */
Dataset *runs_of_target(const Dfa *target, size_t count, uint32_t longest, uint64_t seed);

/* The automaton of a model that has one. */
Dfa *automaton_of(const whyseq_model *model);
