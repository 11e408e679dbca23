/* Ever costlier searches, until one gives an automaton that the runs bear out. */
#pragma once

#include "base/job.h"
#include "learn/edsm/contender.h"

typedef struct {
    double effort; /* Scales every budget. With 0 there is only greedy merging. */
    bool tolerant;
    int64_t states;
} EdsmOptions;

typedef struct {
    Contender best;
    const char *method; /* How it was found, as a phrase. */
    bool convincing;    /* It describes the verdicts far more briefly than listing them does. */
    bool needed_wide_search;
} Finding;

void finding_clear(Finding *finding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Finding, finding_clear)

/* With `earlier`, a finding from a superset of the runs, no wide search is made: its first
 * decisions are taken over if it needed one. */
bool climb_ladder(const Dataset *runs, const EdsmOptions *options, const Finding *earlier,
                  const Job *job, Finding *finding, whyseq_error **error);
