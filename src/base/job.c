#include "base/job.h"

#include <omp.h>
#include <stdatomic.h>

struct JobShared {
    whyseq_control control;
    double deadline; /* On the monotonic clock, in microseconds. */
    atomic_bool cancelled, stopped;
    GMutex callback_lock;
};

Job job_begin(const whyseq_control *control)
{
    JobShared *shared = g_new0(JobShared, 1);
    if (control)
        shared->control = *control;
    shared->deadline = (double)g_get_monotonic_time() + shared->control.time_limit * 1e6;
    g_mutex_init(&shared->callback_lock);
    int threads = shared->control.threads;
    return (Job){shared->control.seed, threads > 0 ? threads : omp_get_num_procs(), false, shared};
}

void job_end(Job *job)
{
    if (job->shared)
        g_mutex_clear(&job->shared->callback_lock);
    g_clear_pointer(&job->shared, g_free);
}

Job job_part(const Job *job, int threads)
{
    return (Job){job->seed, MAX(threads, 1), true, job->shared};
}

bool job_is_cancelled(const Job *job)
{
    JobShared *shared = job->shared;
    /* A thread that finds another one asking need not wait to ask again. */
    if (shared->control.should_stop && g_mutex_trylock(&shared->callback_lock)) {
        if (!shared->cancelled && shared->control.should_stop(shared->control.user_data))
            shared->cancelled = true;
        g_mutex_unlock(&shared->callback_lock);
    }
    return shared->cancelled;
}

bool job_should_stop(const Job *job)
{
    JobShared *shared = job->shared;
    if (job_is_cancelled(job) ||
        (shared->control.time_limit > 0 && (double)g_get_monotonic_time() >= shared->deadline))
        shared->stopped = true;
    return shared->stopped;
}

bool job_was_stopped(const Job *job)
{
    return job->shared->stopped;
}

void job_progress(const Job *job, const char *task, double fraction)
{
    JobShared *shared = job->shared;
    if (job->quiet || !shared->control.on_progress)
        return;
    g_mutex_lock(&shared->callback_lock);
    shared->control.on_progress(shared->control.user_data, task, CLAMP(fraction, 0, 1));
    g_mutex_unlock(&shared->callback_lock);
}

void job_note(const Job *job, const char *format, ...)
{
    JobShared *shared = job->shared;
    if (job->quiet || !shared->control.on_note)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_mutex_lock(&shared->callback_lock);
    shared->control.on_note(shared->control.user_data, note);
    g_mutex_unlock(&shared->callback_lock);
}

void parallel_for(int threads, size_t count, ParallelWork work, void *context)
{
    if (threads <= 1 || count <= 1) {
        for (size_t index = 0; index < count; index++)
            work(context, index, 0);
        return;
    }
#pragma omp parallel for schedule(monotonic : dynamic) num_threads((int)MIN((size_t)threads, count))
    for (size_t index = 0; index < count; index++)
        work(context, index, omp_get_thread_num());
}
