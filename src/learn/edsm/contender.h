/* Comparing automata, however they were found, by how briefly they describe the runs. */
#pragma once

#include "automata/dfa.h"
#include "learn/edsm/evidence.h"

typedef struct {
    Dfa *dfa;    /* Minimal. */
    double bits; /* For the automaton, and for the runs that it misjudges. */
    size_t misjudged;
    bool many_loops; /* As in most programs, and unlike in a random automaton. */
    /* The share of its merges that had little evidence, or 1 if it misjudges a run. A wrong
     * decision shows in the many guesses that make up for it. */
    double guessed_share;
} Contender;

/* Minimises a copy of `dfa` and measures it. */
bool contender_measure(Contender *contender, const Dfa *dfa, const Dataset *runs,
                       const PrefixTree *tree, const EdgePrior *prior, whyseq_error **error);
void contender_clear(Contender *contender);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contender, contender_clear)

/* Whether the automaton gets the run's verdict wrong, or the step at which it was blocked. */
bool automaton_misjudges(const Dfa *dfa, const Run *run);
