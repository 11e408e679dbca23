#include "capture/recording.h"

#include <inttypes.h>

enum {
    RUNAWAY_EVENTS_KEPT = 100000,
};

static bool fail_unattached(const Execution *program, whyseq_error **error)
{
    g_autofree char *ending = execution_describe(program);
    return fail(error, WHYSEQ_ERROR_INPUT,
                "the command %s, and no program with the recorder ran. Build it like this:\n"
                "  cc -g -finstrument-functions program.c $(pkg-config --cflags --libs "
                "whyseq-record)\n"
                "A wrapper around it must keep the user and the variable " TRACE_VARIABLE,
                ending);
}

/* An endless loop fills any buffer. Since it was cut off anyway, its start is worth keeping. */
static bool handle_lost_events(const Execution *program, Trace *trace, Ruling *ruling,
                               whyseq_error **error)
{
    uint64_t made = trace->event_count + trace->lost_events;
    if (program->result == PROCESS_DONE || ruling->verdict != WHYSEQ_FAIL)
        return fail(error, WHYSEQ_ERROR_LIMIT,
                    "the buffer is full: the run has %" PRIu64
                    " events, and there is room for %" PRIu64
                    "; raise --buffer (and any ulimit -f or -v), or instrument fewer functions",
                    made, trace->event_count);
    trace->event_count = MIN(trace->event_count, RUNAWAY_EVENTS_KEPT);
    if (trace->events_before_assertion > trace->event_count)
        trace->events_before_assertion = 0;
    g_autofree char *reason = ruling->reason;
    ruling->reason = g_strdup_printf("%s; the buffer was full, so only the first %" PRIu64
                                     " of its %" PRIu64 " events are kept",
                                     reason, trace->event_count, made);
    return true;
}

static Trace *run_and_judge(const Trial *trial, Ruling *ruling, whyseq_error **error)
{
    g_autoptr(Trace) trace = trace_new(trial->options->buffer, error);
    if (!trace)
        return nullptr;
    g_auto(GStrv) environment = trace_environment(trace);
    g_auto(Execution) program = {};
    bool recorded = execute_program(trial, environment, &program, error) &&
                    program.result != PROCESS_STOPPED && trace_collect(trace, error) &&
                    (trace->attached || fail_unattached(&program, error)) &&
                    decide_verdict(trial, &program, trace, ruling, error) &&
                    (!trace->lost_events || handle_lost_events(&program, trace, ruling, error));
    return recorded ? g_steal_pointer(&trace) : nullptr;
}

Recording *recording_make(const Trial *trial)
{
    Recording *recording = g_new0(Recording, 1);
    if (!job_should_stop(trial->job))
        recording->trace = run_and_judge(trial, &recording->ruling, &recording->error);
    /* Whatever a stop did to the program or its oracle says nothing about the test. */
    if (job_was_stopped(trial->job)) {
        g_clear_pointer(&recording->trace, trace_free);
        g_clear_pointer(&recording->error, whyseq_error_free);
    }
    return recording;
}

void recording_free(Recording *recording)
{
    if (!recording)
        return;
    trace_free(recording->trace);
    g_free(recording->ruling.reason);
    whyseq_error_free(recording->error);
    g_free(recording);
}
