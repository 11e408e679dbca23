/* Fitting a small automaton to recorded runs by redirecting one edge at a time. It finds patterns
 * in long runs, where merging has little evidence and a statistical teacher is no guide. */
#pragma once

#include "automata/dfa.h"
#include "base/job.h"
#include "runs/dataset.h"

/* The most states of a seed, which starts in state 0. A result may have a blocked one more. */
constexpr int ANNEALED_STATES = 12;

/* Simulated annealing from `seed`, which may be null, towards the shortest description of the
 * verdicts and of the edges that are not loops. Keeps the best of `chain_count` tries, each of at
 * most a billion steps. The result is minimal. */
Dfa *anneal_automaton(const Dfa *seed, const Dataset *runs, unsigned chain_count, const Job *job,
                      whyseq_error **error);
