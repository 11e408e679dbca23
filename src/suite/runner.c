#include "suite/runner.h"

#include <math.h>

#include "runs/spelling.h"
#include "suite/protocol.h"

enum {
    ATTEMPTS = 2,        /* At one run. */
    MOST_UNANSWERED = 3, /* Runs in a row. */
    MISHAPS_SHOWN = 10,
    EXCERPT_STEPS = 30,
    FAREWELL_SECONDS = 2,
};

typedef struct {
    Runner *runner;
    int number;
    Process *process;
} Worker;

struct Runner {
    whyseq_runner source;
    RunnerOptions options;
    const Alphabet *alphabet;
    const Job *job;
    Worker *workers;
    /* For all workers but the first. A process dies with the thread that started it, so these
     * threads are our own and last as long as the runner. */
    GThreadPool *threads;
    GAsyncQueue *finished;

    GMutex lock; /* Over what follows. */
    Run *runs;
    size_t count, next;
    OnResult on_result;
    void *context;
    whyseq_error *error;
    size_t mishaps, unanswered;
};

char *run_excerpt(const Run *run, const Alphabet *alphabet)
{
    GString *text = g_string_new(run->length ? nullptr : "the empty run");
    Run start = {run->events, MIN(run->length, EXCERPT_STEPS)};
    run_append_events(text, &start, alphabet);
    if (start.length < run->length)
        g_string_append(text, " ...");
    return g_string_free(text, false);
}

static bool accept_reply(const Runner *runner, Reply reply, Run *run, whyseq_error **error)
{
    bool marked = reply.has_step && verdict_is_bad(reply.verdict);
    if (marked && (reply.step < 1 || reply.step > run->length || reply.step != floor(reply.step))) {
        char step[G_ASCII_DTOSTR_BUF_SIZE];
        g_autofree char *events = run_excerpt(run, runner->alphabet);
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "the runner answered step %s, which is out of range for the %u steps of: %s\n"
                    "steps count from 1; correct the runner",
                    g_ascii_dtostr(step, sizeof step, reply.step), run->length, events);
    }
    run->verdict = reply.verdict;
    run->mark = marked ? (uint32_t)reply.step : 0;
    return true;
}

static bool call_back(const Worker *worker, Run *run, whyseq_error **error)
{
    const Runner *runner = worker->runner;
    g_autofree const char **names = g_new0(const char *, run->length + 1);
    for (uint32_t step = 0; step < run->length; step++)
        names[step] = alphabet_name(runner->alphabet, run->events[step]);
    whyseq_answer answer = {};
    if (!runner->source.run(runner->source.user_data, worker->number, names, run->length, &answer))
        return fail(error, WHYSEQ_ERROR_SYSTEM, "the runner's function reported an error");
    if ((unsigned)answer.verdict >= WHYSEQ_VERDICT_COUNT)
        return fail(error, WHYSEQ_ERROR_INPUT, "the runner's function gave no valid verdict");
    Reply reply = {answer.verdict, answer.step != 0, (double)answer.step};
    return accept_reply(runner, reply, run, error);
}

/* False if the runner has failed too often to go on. */
static bool note_mishap(Runner *runner, const Run *run, const char *trouble, bool gives_up,
                        whyseq_error **error)
{
    g_autofree char *events = run_excerpt(run, runner->alphabet);
    if (gives_up && ++runner->unanswered >= MOST_UNANSWERED)
        return fail(error, WHYSEQ_ERROR_SYSTEM,
                    "the runner left %d runs in a row unanswered; last it %s on: %s\ntry it by "
                    "hand: it must answer each line {\"events\":[...]} with one line of JSON",
                    MOST_UNANSWERED, trouble, events);
    if (++runner->mishaps <= MISHAPS_SHOWN)
        job_note(runner->job, "the runner %s on: %s; %s", trouble, events,
                 gives_up ? "that run is left unknown" : "restarting it to try again");
    return true;
}

/* False on an error, and with no error if the job was stopped. */
static bool ask_process(Worker *worker, Run *run, whyseq_error **error)
{
    Runner *runner = worker->runner;
    ProcessSetup setup = {SHELL_ARGUMENTS(runner->source.command), .input = STREAM_PIPE,
                          .output = STREAM_PIPE, .job = runner->job};
    for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
        if (!worker->process)
            worker->process = process_start(&setup, error);
        if (!worker->process)
            return false;
        Reply reply;
        g_autoptr(GString) trouble = g_string_new(nullptr);
        Exchange exchange = exchange_run(worker->process, run, runner->alphabet,
                                         runner->options.timeout, &reply, trouble);
        if (exchange != EXCHANGE_MISHAP)
            return exchange == EXCHANGE_ANSWERED && accept_reply(runner, reply, run, error);
        g_clear_pointer(&worker->process, process_free);
        g_mutex_lock(&runner->lock);
        bool goes_on = note_mishap(runner, run, trouble->str, attempt == ATTEMPTS, error);
        g_mutex_unlock(&runner->lock);
        if (!goes_on)
            return false;
    }
    return true;
}

static void work_through_batch(Worker *worker)
{
    Runner *runner = worker->runner;
    g_mutex_lock(&runner->lock);
    while (runner->next < runner->count && !runner->error && !job_should_stop(runner->job)) {
        Run *run = &runner->runs[runner->next++];
        g_mutex_unlock(&runner->lock);
        whyseq_error *cause = nullptr;
        bool done =
            runner->source.run ? call_back(worker, run, &cause) : ask_process(worker, run, &cause);
        g_mutex_lock(&runner->lock);
        if (run->verdict != WHYSEQ_UNKNOWN)
            runner->unanswered = 0;
        if (done && runner->on_result)
            runner->on_result(runner->context, run, &cause);
        if (cause)
            fail_with(&runner->error, cause);
    }
    g_mutex_unlock(&runner->lock);
}

static void work_on_thread(void *worker, void *finished)
{
    work_through_batch(worker);
    g_async_queue_push(finished, worker);
}

bool runner_execute(Runner *runner, Run *runs, size_t count, OnResult on_result, void *context,
                    whyseq_error **error)
{
    for (size_t index = 0; index < count; index++)
        runs[index] = (Run){runs[index].events, runs[index].length};
    runner->runs = runs;
    runner->count = count;
    runner->next = 0;
    runner->on_result = on_result;
    runner->context = context;
    size_t busy = MIN(count, (size_t)runner->options.jobs);
    for (size_t worker = 1; worker < busy; worker++)
        g_thread_pool_push(runner->threads, &runner->workers[worker], nullptr);
    work_through_batch(&runner->workers[0]);
    for (size_t worker = 1; worker < busy; worker++)
        g_async_queue_pop(runner->finished);
    return !runner->error || fail_with(error, g_steal_pointer(&runner->error));
}

Runner *runner_new(const whyseq_runner *source, RunnerOptions options, const Alphabet *alphabet,
                   const Job *job, whyseq_error **error)
{
    if (!source->run == !(source->command && *source->command)) {
        fail(error, WHYSEQ_ERROR_USAGE, "give one runner, such as --run 'node runner.js'");
        return nullptr;
    }
    g_autoptr(Runner) runner = g_new(Runner, 1);
    *runner = (Runner){.source = *source,
                       .options = options,
                       .alphabet = alphabet,
                       .job = job,
                       .workers = g_new(Worker, options.jobs),
                       .finished = g_async_queue_new()};
    g_mutex_init(&runner->lock);
    for (int number = 0; number < options.jobs; number++)
        runner->workers[number] = (Worker){runner, number};
    g_autoptr(GError) cause = nullptr;
    if (options.jobs > 1)
        runner->threads = g_thread_pool_new(work_on_thread, runner->finished, (int)options.jobs - 1,
                                            true, &cause);
    if (!cause)
        return g_steal_pointer(&runner);
    fail(error, WHYSEQ_ERROR_SYSTEM, "%s; lower --jobs", cause->message);
    return nullptr;
}

/* The end of its input tells a runner to tidy up, for which it gets a moment. */
void runner_free(Runner *runner)
{
    if (!runner)
        return;
    for (int number = 0; number < runner->options.jobs; number++)
        if (runner->workers[number].process)
            process_close_input(runner->workers[number].process);
    int64_t deadline = deadline_after(FAREWELL_SECONDS);
    for (int number = 0; number < runner->options.jobs; number++) {
        g_autoptr(Process) process = runner->workers[number].process;
        if (process)
            process_finish(process, deadline, nullptr);
    }
    if (runner->threads)
        g_thread_pool_free(runner->threads, false, true);
    g_async_queue_unref(runner->finished);
    g_mutex_clear(&runner->lock);
    g_free(runner->workers);
    g_free(runner);
}

size_t runner_mishaps(const Runner *runner)
{
    return runner->mishaps;
}
