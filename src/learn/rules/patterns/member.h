/* One search for patterns on a part of the runs, and the vote of several such members. */
#pragma once

#include "learn/rules/patterns/model.h"
#include "learn/rules/patterns/search.h"

constexpr int MOST_FOLDS = 9;

typedef struct {
    Pool *pool;
    GArray *voters; /* Voter: first the bias, and then a stage's worth at a time. */
    GArray *list;   /* Conjunction */
    whyseq_error *error;
} Member;

/* Member f leaves out fold f. The last one, numbered `fold_count`, learns from everything. */
typedef struct {
    const RowTable *table;
    const Job *job;
    unsigned stages, fold_count;
    uint8_t *folds; /* Of each row. */
    Member members[MOST_FOLDS + 1];
    /* What the member that left a whole row out says of it: the log odds after each stage,
     * [stage * whole_count + row], and whether its list fires. */
    double *log_odds;
    bool *listed;
} Committee;

/* Sets the member's `error` if it fails. */
void member_learn(Committee *committee, unsigned number);
/* How many of the member's voters the first `stages` stages gave. */
size_t member_voter_count(const Member *member, unsigned stages);

/* What validation says about the vote. */
typedef struct {
    float *chances;  /* Of each whole row, held out. */
    float threshold; /* The least chance that counts as failing. */
    float f1;        /* To be expected if runs repeat as often as they did in training. */
} VoteTrial;

/* Chooses the stages, calibration and threshold on the held-out rows, and merges the members. */
Vote *committee_vote(const Committee *committee, VoteTrial *trial, whyseq_error **error);

/* Repeats of a run say less about other runs than as many different ones would. */
static inline float row_vote_weight(const Row *row)
{
    return row->copies / sqrtf(row->all_copies);
}
