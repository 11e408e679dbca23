/* The two ways in which L* organises its answers. */
#pragma once

#include "learn/lstar/questions.h"

/* The first member of each method's own struct. `close` and `refine` return false if a question
 * went unanswered or the hypothesis needs more states than its limit. */
typedef struct Method Method;
struct Method {
    /* Asks until the hypothesis explains every answer so far. */
    bool (*close)(Method *method);
    /* Takes in a run whose true verdict is not the hypothesis's. */
    bool (*refine)(Method *method, const Word *counterexample, whyseq_verdict verdict);
    void (*free)(Method *method);
    Hypothesis *hypothesis;
    Questions *questions;
};

/* Angluin's observation table: a counterexample's prefixes all become rows. */
Method *observation_table_new(Hypothesis *hypothesis, Questions *questions);
/* Kearns and Vazirani's discrimination tree, with Rivest and Schapire's counterexample search. */
Method *discrimination_tree_new(Hypothesis *hypothesis, Questions *questions);
