/* Executing batches of runs on the user's runners, several at once. */
#pragma once

#include "base/job.h"
#include "runs/run.h"
#include "whyseq/explore.h"

typedef struct {
    int64_t jobs;
    double timeout;
} RunnerOptions;

/* The rows of an option table whose struct has the RunnerOptions `running`. */
#define JOBS_OPTION(type)                                                                          \
    {"jobs",                                                                                       \
     WHYSEQ_OPTION_INTEGER,                                                                        \
     "N",                                                                                          \
     "1",                                                                                          \
     "Runners to start",                                                                           \
     offsetof(type, running.jobs),                                                                 \
     1,                                                                                            \
     1024,                                                                                         \
     'j'}
#define TIMEOUT_OPTION(type)                                                                       \
    {"timeout",                                                                                    \
     WHYSEQ_OPTION_REAL,                                                                           \
     "SECONDS",                                                                                    \
     "60",                                                                                         \
     "Restart a runner that takes longer over one run, its start included; 0 waits",               \
     offsetof(type, running.timeout),                                                              \
     0,                                                                                            \
     1e9}

typedef struct Runner Runner;

/* Processes start when they are first needed. `alphabet` and `job` must outlive the runner. */
Runner *runner_new(const whyseq_runner *source, RunnerOptions options, const Alphabet *alphabet,
                   const Job *job, whyseq_error **error);
void runner_free(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

/* Told of each result as it arrives, one at a time. */
typedef bool (*OnResult)(void *context, const Run *run, whyseq_error **error);

/* Sets the verdict and mark of each run. One that got no answer is WHYSEQ_UNKNOWN; if the job was
 * stopped first, `on_result`, which may be null, is not told of it. */
bool runner_execute(Runner *runner, Run *runs, size_t count, OnResult on_result, void *context,
                    whyseq_error **error);
/* How often a process had to be restarted. */
size_t runner_mishaps(const Runner *runner);

/* The run's first few events, for a message. Release it with g_free. */
char *run_excerpt(const Run *run, const Alphabet *alphabet);
