/* Settling the edges that few runs took. Several targets may fit those runs, and the briefest
 * automaton picks one by chance; the one most like all that fit errs less often. */
#pragma once

#include "automata/dfa.h"
#include "base/job.h"
#include "runs/dataset.h"

/* Draws automata near `found` that fit the runs, within about `work` steps, and returns the one
 * that agrees best with the others, not minimised. The runs pass or fail, and `found` fits them
 * all. */
Dfa *find_consensus(const Dfa *found, const Dataset *runs, double work, const Job *job,
                    whyseq_error **error);
