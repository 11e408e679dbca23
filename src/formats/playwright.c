/* Playwright's JSON report. A test's last attempt is a run, and its innermost steps are events. */
#include "formats/json_text.h"

typedef struct {
    const Reading *reading;
    EventBuffer buffer;
    const char *step_error; /* The message of the first step that had one. */
    GString *title;
    size_t tests, skipped, stepless, retried;
} Report;

/* Playwright lists steps only as deep as JSON nests, which jansson bounds. */
static bool add_steps(Report *report, const json_t *steps, whyseq_error **error)
{
    for (size_t index = 0; index < json_array_size(steps); index++) {
        const json_t *step = json_array_get(steps, index), *inner = json_object_get(step, "steps");
        const char *title = json_member_text(step, "title");
        if (json_array_size(inner) > 0) {
            if (!add_steps(report, inner, error))
                return false;
            continue;
        }
        if (!title)
            return fail(error, WHYSEQ_ERROR_INPUT, "a step has no title");
        if (!event_buffer_add(&report->buffer, report->reading->sink->runs->alphabet, title,
                              strlen(title), error))
            return false;
        const json_t *step_error = json_object_get(step, "error");
        if (json_is_object(step_error) && !report->buffer.mark) {
            report->buffer.mark = (uint32_t)report->buffer.length;
            report->step_error = json_member_text(step_error, "message");
        }
    }
    return true;
}

/* The call log says what an action was waiting for when its time ran out; the last word counts. */
static bool waited_for_control(const char *message)
{
    const char *log = message ? strstr(message, "Call log:") : NULL;
    if (!log || g_strstr_len(message, log - message, "expect"))
        return false;
    static const char *const unavailable[] = {"waiting for locator",
                                              "waiting for getBy",
                                              "waiting for frameLocator",
                                              "element is not enabled",
                                              "element is not visible",
                                              "element is not editable",
                                              "intercepts pointer events",
                                              "element is outside of the viewport",
                                              NULL};
    static const char *const available[] = {"performing ", " action done", "navigat", NULL};
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    bool waiting = false;
    /* An empty line ends the log; the test's source follows. */
    for (char **line = lines + 1; *line && **line; line++) {
        if (strstr(*line, "locator resolved to"))
            continue;
        for (const char *const *sign = available; *sign; sign++)
            waiting &= !strstr(*line, *sign);
        for (const char *const *sign = unavailable; *sign; sign++)
            waiting |= strstr(*line, *sign) != NULL;
    }
    return waiting;
}

static whyseq_verdict judge_failure(const Report *report, const json_t *result)
{
    const char *message = report->step_error;
    const json_t *errors = json_object_get(result, "errors");
    /* When the whole test times out, the call log is in an error of its own. */
    bool timed_out = g_strcmp0(json_member_text(result, "status"), "timedOut") == 0;
    for (size_t index = 0; index < json_array_size(errors); index++)
        if (!message ||
            (timed_out && strstr(message, "Test timeout") && !strstr(message, "Call log:")))
            message = json_member_text(json_array_get(errors, index), "message");
    return waited_for_control(message) ? WHYSEQ_BLOCKED : WHYSEQ_FAIL;
}

static bool add_test(Report *report, const json_t *test, whyseq_error **error)
{
    const json_t *results = json_object_get(test, "results");
    const json_t *last = json_array_get(results, json_array_size(results) - 1);
    const char *status = json_member_text(last, "status");
    report->tests++;
    if (!status || g_str_equal(status, "skipped") || g_str_equal(status, "interrupted")) {
        report->skipped++;
        return true;
    }
    report->buffer.length = report->buffer.mark = 0;
    report->step_error = NULL;
    if (!add_steps(report, json_object_get(last, "steps"), error))
        return fail_within(error, "%s: test '%s': ", input_name(report->reading->input),
                           report->title->str);
    if (report->buffer.length == 0) {
        report->stepless++;
        return true;
    }
    report->retried += json_array_size(results) > 1;
    const char *project = json_member_text(test, "projectName");
    g_autofree char *id = project && *project
                              ? g_strdup_printf("%s [%s]", report->title->str, project)
                              : g_strdup(report->title->str);
    Run run = {.verdict = WHYSEQ_PASS, .line = report->tests, .id = id};
    if (g_str_equal(status, "passed"))
        report->buffer.mark = 0; /* The test caught the step's error. */
    else
        run.verdict = judge_failure(report, last);
    event_buffer_lend(&report->buffer, &run);
    return sink_add(report->reading, &run, error);
}

/* The report, its suites and their specs nest alike, and their titles make a test's id. */
static bool add_group(Report *report, const json_t *group, whyseq_error **error)
{
    size_t outer_length = report->title->len;
    const char *title = json_member_text(group, "title");
    if (title && *title)
        g_string_append_printf(report->title, "%s%s", outer_length ? " > " : "", title);
    static const char *const keys[] = {"tests", "specs", "suites"};
    for (size_t key = 0; key < G_N_ELEMENTS(keys); key++) {
        const json_t *members = json_object_get(group, keys[key]);
        for (size_t index = 0; index < json_array_size(members); index++)
            if (!(key == 0 ? add_test : add_group)(report, json_array_get(members, index), error))
                return false;
    }
    g_string_truncate(report->title, outer_length);
    return true;
}

static void note_omissions(const Report *report)
{
    const Job *job = report->reading->job;
    const char *name = input_name(report->reading->input);
    if (report->skipped)
        job_note(job, "%s: left out %zu skipped or interrupted tests", name, report->skipped);
    if (report->stepless)
        job_note(job, "%s: left out %zu tests with no steps; wrap each action in test.step()", name,
                 report->stepless);
    if (report->retried)
        job_note(job, "%s: %zu tests were retried; the last attempt counts", name, report->retried);
}

static bool read_report(const Reading *reading, whyseq_error **error)
{
    g_auto(JsonText) text = {0};
    if (!json_text_open(&text, reading->input, error))
        return false;
    g_autoptr(GString) title = g_string_new(NULL);
    Report report = {reading, .title = title};
    bool read = true;
    while (read && json_text_peek(&text)) {
        uint64_t line = text.line;
        g_autoptr(json_t) json = json_text_next(&text, error);
        if (json && !json_is_array(json_object_get(json, "suites")))
            read = fail_at(error, reading->input, line,
                           "there are no \"suites\", so this is not from --reporter=json");
        read = read && json && add_group(&report, json, error);
    }
    event_buffer_clear(&report.buffer);
    note_omissions(&report);
    return read;
}

static bool recognise(const char *start, size_t length)
{
    return sample_opens_with(start, length, "{", "\"rootDir\"") ||
           (sample_opens_with(start, length, "{", "\"suites\"") &&
            sample_opens_with(start, length, "{", "\"specs\""));
}

const Format playwright_format = {
    .name = "playwright",
    .extensions = ".json",
    .recognise = recognise,
    .read = read_report,
};
