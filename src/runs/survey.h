/* What a set of runs shows before any learning. */
#pragma once

#include "runs/dataset.h"

typedef struct {
    uint64_t tried; /* Steps after a blocked one were only planned, and do not count. */
    uint64_t blocked;
} EventTally;

/* One tally for each event of the alphabet, from the labelled runs. Release it with g_free. */
EventTally *survey_events(const Dataset *dataset);

/* Two runs that cannot both be right: the same events with different verdicts, or a step that was
 * blocked in one and available in the other after the same steps. */
typedef struct {
    Run first, second;
} Contradiction;

typedef struct {
    size_t labelled;
    size_t distinct;        /* Event sequences among the labelled runs. */
    size_t majority_right;  /* Runs that have the commonest verdict. */
    size_t best_right;      /* The most runs that any function of the events can get right. */
    double best_f1;         /* Likewise for the F1 of the runs that do not pass. */
    double trivial_f1;      /* That of saying that none passes. */
    GArray *contradictions; /* One for each such sequence or blocked prefix, in file order. */
} Survey;

/* `canonical` comes from dataset_canonical, and must outlive the survey. */
Survey survey_runs(const Dataset *canonical);
void survey_clear(Survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

/* Whether even the best function of the events hardly beats a constant answer, by accuracy or by
 * F1, which matters where failures are rare. */
bool survey_is_inseparable(const Survey *survey);
/* Says so, with the figures and the remedy. */
char *survey_describe_inseparable(const Survey *survey);
/* Appends a line for each of the first `most` contradictions, each after a newline. */
void survey_append_contradictions(const Survey *survey, size_t most, GString *text);
