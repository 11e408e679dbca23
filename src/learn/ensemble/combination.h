/* How the judgements of an ensemble's members become one. */
#pragma once

#include "model/learner.h"

enum {
    MOST_MEMBERS = 32
};

typedef enum {
    COMBINE_MAX,
    COMBINE_SUM,
    COMBINE_WEIGHTED,
    COMBINE_PRODUCT,
} Combiner;

#define COMBINER_NAMES "max|sum|weighted|product"

typedef struct {
    Combiner combiner;
    bool by_score; /* Whether `weighted` adds scores, and not votes. */
    size_t count;
    float weights[MOST_MEMBERS]; /* They sum to 1. */
    double threshold;
    whyseq_verdict bad_verdict; /* For when no member names one. */
} Combination;

/* What each member said about `run_count` runs. */
typedef struct {
    const Judgement *judgements; /* By member, then by run. */
    size_t run_count;
} Votes;

/* Sets the weights and the threshold from the runs that every member held out. */
void combination_fit(Combination *combination, const Run *runs, Votes votes);
/* Whether every member judged the run. */
bool combination_can_judge(const Combination *combination, Votes votes, size_t run);
/* Only the member `quoted` may give the rule. */
Judgement combination_judge(const Combination *combination, Votes votes, size_t run, size_t quoted);
/* The member with the greatest weight; the first of equals. */
size_t combination_leader(const Combination *combination);
