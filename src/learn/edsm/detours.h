/* Improving an automaton that is nearly right. One early wrong decision forces many later ones, so
 * each decision in turn is replaced, and the rest are made again greedily. */
#pragma once

#include "base/job.h"
#include "learn/edsm/merger.h"

/* The likeliest automaton met within about `work`, not minimised. */
Dfa *take_detours(const PrefixTree *tree, const EdgePrior *prior, const Dfa *start, double noise,
                  double work, const Job *job, whyseq_error **error);
