/* The cross-validated search for C and gamma, over the grid of LIBSVM's grid.py. */
#pragma once

#include "learn/svm/solver.h"

typedef struct {
    KernelFunction function;
    double c;
} Parameters;

typedef struct {
    Parameters given; /* C and gamma are searched where they are 0. */
    Parameters usual; /* The nearest to these wins a tie. */
    unsigned fold_count;
    size_t most_points; /* A larger problem is sampled. */
    double tolerance;
} Search;

/* The parameters that misjudge the least weight. A stopped job gives the best so far. */
bool search_parameters(const Problem *problem, const Search *search, const Job *job,
                       Parameters *best, whyseq_error **error);
