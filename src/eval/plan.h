/* Which runs an evaluation trains and tests on. */
#pragma once

#include "base/settings.h"
#include "model/evaluation.h"
#include "runs/dataset.h"

typedef enum {
    TRANSFER_NONE,
    TRANSFER_FILES,
    TRANSFER_LENGTHS,
} Transfer;

typedef struct {
    int64_t folds, repeats, test_count;
    const char *shares, *counts;
    bool shuffle;
    int transfer;
} PlanOptions;

extern const whyseq_option plan_options[];

/* A row of the results. */
typedef struct {
    char *train, *test;
} Setup;

/* Runs to judge, and the setup that they count towards. */
typedef struct {
    const Dataset *runs;
    size_t setup;
} Exam;

/* One training of each learner. */
typedef struct {
    const Dataset *train;
    unsigned repeat;
    GArray *exams;
} Trial;

typedef struct {
    EvaluationKind kind;
    GArray *setups, *trials;
    GPtrArray *datasets; /* Owns the views that trials and exams point to. */
} Plan;

/* `test` may be null. Both sets must outlive the plan. */
Plan *plan_new(const Dataset *runs, const Dataset *test, const PlanOptions *options, uint64_t seed,
               whyseq_error **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)
