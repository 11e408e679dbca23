/* Which parts of an automaton runs go through most. */
#pragma once

#include "model/trained.h"

/* For an automaton with no counted traffic: what runs of the usual length would give if they took
 * events at random, each as often as in training. One value an edge; release it with g_free. */
float *estimate_traffic(const Dfa *dfa, const whyseq_model *trained);

/* For each state, whether it is among the `most` to draw: those of a shortest bad run, then those
 * that the heaviest edges lead to. Release it with g_free. */
bool *choose_busiest_states(const Dfa *dfa, const float *traffic, uint32_t most);
