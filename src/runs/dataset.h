/* A set of runs over one alphabet. */
#pragma once

#include "runs/run.h"
#include "whyseq/runs.h"

typedef struct whyseq_runs Dataset;
typedef struct DatasetStorage DatasetStorage;

struct whyseq_runs {
    Alphabet *alphabet;
    Run *runs;
    size_t count;
    DatasetStorage *storage;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, whyseq_runs_free)

/* An empty set whose alphabet starts as a copy of `alphabet`. */
Dataset *dataset_new(const Alphabet *alphabet);
/* Appends a copy of `run`, whose events are numbered by the set's alphabet. Checks the mark. */
bool dataset_add(Dataset *dataset, const Run *run, whyseq_error **error);
/* Appends copies of all of `source`'s runs, renumbering their events. */
bool dataset_add_all(Dataset *dataset, const Dataset *source, whyseq_error **error);
/* For a reader that writes events in place: room that lasts until the set is cleared, a lasting
 * copy of a file's name, and the place for `extra` more runs, which the reader then counts. */
Event *dataset_take_room(Dataset *dataset, size_t event_count, whyseq_error **error);
bool dataset_keep_file_name(Dataset *dataset, const char **file, whyseq_error **error);
Run *dataset_reserve_runs(Dataset *dataset, size_t extra, whyseq_error **error);
/* Fails if a run of this many events is past the limit. */
bool run_check_length(size_t length, whyseq_error **error);
/* Hands the alphabet over to the caller; the set goes on borrowing it. */
Alphabet *dataset_release_alphabet(Dataset *dataset);
/* Removes every run and keeps the alphabet. */
void dataset_clear(Dataset *dataset);

/* An empty set that borrows `source`'s alphabet, to be filled by dataset_borrow. */
Dataset *dataset_view(const Dataset *source);
/* Appends `run` without copying its events, which must outlive the set. */
void dataset_borrow(Dataset *view, const Run *run);
/* A view of the runs that are not blocked: those from which failure is learned. */
Dataset *dataset_unblocked(const Dataset *source);

bool dataset_check_not_empty(const Dataset *dataset, whyseq_error **error);
/* How many runs have each verdict. */
void dataset_count_verdicts(const Dataset *dataset, size_t counts[WHYSEQ_VERDICT_COUNT]);
/* The commoner of `fail` and `blocked`: what a two-class learner answers. */
whyseq_verdict dataset_bad_verdict(const Dataset *dataset);

/* A copy of the labelled runs that does not depend on the order of the input: the alphabet is
 * sorted and holds only their events, and the runs are ordered by a hash of their events. So
 * identical runs are neighbours and the order is otherwise as good as shuffled. */
Dataset *dataset_canonical(const Dataset *dataset, whyseq_error **error);
/* Orders the runs as dataset_canonical does, by their events as they are numbered now. */
void dataset_sort(Dataset *dataset);
/* In a sorted set, the index after the last run that has the same events as run `first`. */
size_t dataset_group_end(const Dataset *dataset, size_t first);
