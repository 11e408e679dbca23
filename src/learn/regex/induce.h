/* Choosing a set of expressions for one verdict. */
#pragma once

#include "learn/regex/climb.h"

constexpr int MOST_EXPRESSIONS = 512;

/* At most that many Expressions for the runs with `verdict`. */
GArray *induce_expressions(const Dataset *runs, whyseq_verdict verdict, const RegexOptions *options,
                           const Job *job, whyseq_error **error);
