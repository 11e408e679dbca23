#include "capture/session.h"

#include "base/descriptor.h"
#include "capture/line.h"
#include "capture/naming.h"
#include "capture/recording.h"

/* How much may wait behind a slow test before no more are started. */
enum {
    MOST_WAITING_RUNS = 256,
    MOST_WAITING_EVENTS = 1 << 26,
};

typedef struct {
    Trial shared; /* All but the test. */
    const GArray *tests;
    Appender *appender;

    GMutex mutex; /* Guards the rest. */
    GCond advanced;
    Naming *naming;
    Recording **waiting; /* By test. */
    uint64_t waiting_events;
    size_t next; /* The first test that has not been dealt with. */
    size_t *counts;
    size_t appended, too_large;
    bool has_noted_empty;
    whyseq_error *error;
} Session;

static bool append_recording(Session *session, const Test *test, Recording *recording)
{
    const Job *job = session->shared.job;
    const Ruling *ruling = &recording->ruling;
    const char *const *words = naming_words(session->naming, recording->trace, &recording->error);
    bool is_empty;
    if (!words || !append_trace(session->appender, test->id, ruling->verdict, recording->trace,
                                words, &is_empty, &recording->error))
        return false;
    session->counts[ruling->verdict]++;
    session->appended++;
    if (ruling->reason)
        job_note(job, "%s: %s: %s", test->place, whyseq_verdict_name(ruling->verdict),
                 ruling->reason);
    if (is_empty && !session->has_noted_empty)
        job_note(job, "%s: the run has no events; %s", test->place,
                 recording->trace->event_count
                     ? "--include and --exclude dropped them all"
                     : "compile with -finstrument-functions, or add events by hand");
    session->has_noted_empty |= is_empty;
    return true;
}

/* One run that is too large does not stop a suite. Any other error would only repeat. */
static void deal_with(Session *session, const Test *test, Recording *recording)
{
    if (session->error || (recording->trace && append_recording(session, test, recording)) ||
        !recording->error)
        return;
    fail_within(&recording->error, "%s: not recorded: ", test->place);
    if (test->text && whyseq_error_status(recording->error) == WHYSEQ_ERROR_LIMIT) {
        job_note(session->shared.job, "%s", whyseq_error_message(recording->error));
        session->too_large++;
    } else {
        session->error = g_steal_pointer(&recording->error);
    }
}

static uint64_t events_held(const Recording *recording)
{
    return recording->trace ? recording->trace->event_count + recording->trace->lost_events : 0;
}

static void hand_in(Session *session, size_t index, Recording *recording)
{
    g_mutex_lock(&session->mutex);
    session->waiting[index] = recording;
    session->waiting_events += events_held(recording);
    for (; session->next < session->tests->len && session->waiting[session->next];
         session->next++) {
        Recording *first = session->waiting[session->next];
        deal_with(session, &g_array_index(session->tests, Test, session->next), first);
        session->waiting_events -= events_held(first);
        recording_free(first);
    }
    job_progress(session->shared.job, "recording", (double)session->next / session->tests->len);
    g_cond_broadcast(&session->advanced);
    g_mutex_unlock(&session->mutex);
}

/* False after an error. The earliest test never waits, so the others always get their turn. */
static bool await_room(Session *session, size_t index)
{
    g_mutex_lock(&session->mutex);
    while (index > session->next && (index - session->next > MOST_WAITING_RUNS ||
                                     session->waiting_events > MOST_WAITING_EVENTS))
        g_cond_wait(&session->advanced, &session->mutex);
    bool goes_on = !session->error;
    g_mutex_unlock(&session->mutex);
    return goes_on;
}

static void record_test(void *context, size_t index, [[maybe_unused]] int worker)
{
    Session *session = context;
    Trial trial = session->shared;
    trial.test = &g_array_index(session->tests, Test, index);
    hand_in(session, index,
            await_room(session, index) ? recording_make(&trial) : g_new0(Recording, 1));
}

static bool conclude(Session *session, whyseq_error **error)
{
    size_t total = session->tests->len;
    if (session->error)
        return fail_with(error, session->error);
    if (session->too_large)
        return fail(error, WHYSEQ_ERROR_LIMIT, "%zu of the %zu tests could not be recorded",
                    session->too_large, total);
    if (!session->appended)
        return fail(error, WHYSEQ_ERROR_LIMIT, "stopped before a run had ended; none was recorded");
    if (session->appended < total)
        job_note(session->shared.job, "stopped early: %zu of the %zu tests were not recorded",
                 total - session->appended, total);
    return true;
}

static bool run_session(Session *session, whyseq_error **error)
{
    const CaptureOptions *options = session->shared.options;
    size_t total = session->tests->len;
    g_mutex_init(&session->mutex);
    g_cond_init(&session->advanced);
    session->naming = naming_new(options, session->shared.job);
    session->waiting = g_new0(Recording *, total);
    parallel_for((int)MIN((size_t)options->jobs, total), total, record_test, session);
    g_free(session->waiting);
    naming_free(session->naming);
    g_cond_clear(&session->advanced);
    g_mutex_clear(&session->mutex);
    return conclude(session, error);
}

bool capture_tests(const CaptureOptions *options, const char *runs_path, const Job *job,
                   size_t counts[WHYSEQ_VERDICT_COUNT], whyseq_error **error)
{
    g_autoptr(GArray) tests = tests_read(options, error);
    g_autoptr(Appender) appender = tests ? appender_open(runs_path, error) : nullptr;
    if (!appender)
        return false;
    Trial shared = {options, .job = job, .input = STREAM_NULL, .output = STREAM_NULL};
    g_auto(Descriptor) saved_input = -1;
    if (!options->tests) {
        if (options->reference && (saved_input = save_standard_input(job, error)) < 0)
            return false;
        shared.input = options->reference ? saved_input : STREAM_INHERIT;
        shared.output = g_str_equal(runs_path, "-") ? STDERR_FILENO : STREAM_INHERIT;
    }
    return run_session(&(Session){shared, tests, appender, .counts = counts}, error);
}
