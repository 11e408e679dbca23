/* The seed, threads, deadline and messages of one piece of long work. */
#pragma once

#include <glib.h>

#include "whyseq/core.h"

typedef struct JobShared JobShared;

/* Copy it to change the seed, threads or quietness for a part of the work. Thread-safe. */
typedef struct {
    uint64_t seed;
    int threads; /* At least 1. */
    bool quiet;  /* Drops progress and notes: for folds and members. */
    JobShared *shared;
} Job;

Job job_begin(const whyseq_control *control);
void job_end(Job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_end)

/* A quiet part of `job` that runs on `threads` threads. It needs no job_end. */
Job job_part(const Job *job, int threads);

/* True once the time limit has passed or the caller has cancelled. Costs about 50 ns. */
bool job_should_stop(const Job *job);
/* Whether the caller has cancelled, for work that has no partial result to keep. */
bool job_is_cancelled(const Job *job);
/* Whether job_should_stop has ever said so. */
bool job_was_stopped(const Job *job);
void job_progress(const Job *job, const char *task, double fraction);
void job_note(const Job *job, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Calls `work` for each index below `count` on up to `threads` threads, handing indexes out in
 * order. `worker`, below `threads`, says whose scratch memory to use. */
typedef void (*ParallelWork)(void *context, size_t index, int worker);
void parallel_for(int threads, size_t count, ParallelWork work, void *context);
