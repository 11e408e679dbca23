/* Playwright's JSON report. A test's last attempt is a run, and its innermost steps are events. */
#include "formats/json_text.h"
#include "formats/playwright_errors.h"

typedef struct {
    JsonText *json;
    GString *title; /* Of the groups around the test, and then of the test. */
    size_t skipped, stepless, retried;
} Report;

/* One execution of a test. */
typedef struct {
    const Token *result;
    EventBuffer buffer;
    const Token *marked_step;
    bool mark_is_certain; /* That step's error is the test's own. */
} Attempt;

static const Token *message_of(const Token *holder)
{
    return token_member(token_member(holder, "error"), "message");
}

static bool same_text(const Token *left, const Token *right)
{
    return left && right && left->length == right->length &&
           memcmp(left->text, right->text, left->length) == 0;
}

/* A step that the test's timeout cut off may have no error, only a duration of -1. */
static bool went_wrong(const Token *step)
{
    return token_is_object(token_member(step, "error")) ||
           token_says(token_member(step, "duration"), "-1");
}

static bool add_event(JsonText *json, Attempt *attempt, const Token *step, whyseq_error **error)
{
    Word title = token_name(token_member(step, "title"), json->scratch);
    if (!title.text)
        return json_text_fail(json, step, "the step has no \"title\"", error);
    if (!event_buffer_add(&attempt->buffer, json->reading->sink->runs->alphabet, title.text,
                          title.length, error))
        return fail_within_line(error, json->reading->input, json_text_line(json, step));
    if (went_wrong(step) && !attempt->mark_is_certain) {
        attempt->buffer.mark = (uint32_t)attempt->buffer.length;
        attempt->marked_step = step;
        attempt->mark_is_certain = same_text(message_of(step), message_of(attempt->result));
    }
    return true;
}

/* A step that holds others is an event only if it went wrong itself. Recurses no deeper than the
 * tokeniser lets JSON nest. */
static bool add_steps(JsonText *json, Attempt *attempt, const Token *steps, whyseq_error **error)
{
    EACH_ITEM (step, steps) {
        const Token *inner = token_member(step, "steps");
        bool is_event = !token_is_array(inner) || inner->extent == 1 || went_wrong(step);
        EACH_ITEM (child, inner)
            is_event &= !went_wrong(child);
        if (!add_steps(json, attempt, inner, error) ||
            (is_event && !add_event(json, attempt, step, error)))
            return false;
    }
    return true;
}

static bool says_blocked(JsonText *json, const Token *message, bool timed_out)
{
    if (!token_is_string(message))
        return false;
    return playwright_was_blocked(token_unescaped(message, json->scratch).text, timed_out);
}

static whyseq_verdict judge(JsonText *json, Attempt *attempt, const Token *status)
{
    bool passed = token_says(status, "passed"), timed_out = token_says(status, "timedOut");
    bool went_on = !attempt->mark_is_certain && attempt->buffer.mark < attempt->buffer.length;
    /* The test caught that step's error. */
    if (passed || (went_on && message_of(attempt->result)))
        attempt->buffer.mark = 0;
    if (passed)
        return WHYSEQ_PASS;
    const Token *message = attempt->buffer.mark ? message_of(attempt->marked_step) : nullptr;
    bool blocked = says_blocked(json, message ? message : message_of(attempt->result), timed_out);
    /* When the whole test times out, the call log is in an error of its own. */
    const Token *errors = token_member(attempt->result, "errors");
    EACH_ITEM (item, errors)
        if (!blocked && (timed_out || (!message && item == errors + 1)))
            blocked = says_blocked(json, token_member(item, "message"), timed_out);
    return blocked ? WHYSEQ_BLOCKED : WHYSEQ_FAIL;
}

/* Leaves `*last` null if no attempt ran to its end. */
static bool find_last_attempt(Report *report, const Token *test, const Token **last,
                              whyseq_error **error)
{
    const Token *results = token_member(test, "results");
    size_t finished = 0;
    EACH_ITEM (result, results) {
        const Token *status = token_member(result, "status");
        if (token_says(status, "passed") || token_says(status, "failed") ||
            token_says(status, "timedOut")) {
            *last = result;
            finished++;
        } else if (!token_says(status, "skipped") && !token_says(status, "interrupted")) {
            return json_text_fail(report->json, result,
                                  "a result's \"status\" must be passed, failed, timedOut, skipped "
                                  "or interrupted",
                                  error);
        }
    }
    report->skipped += finished == 0;
    report->retried += finished > 1;
    return true;
}

static bool add_test(Report *report, const Token *test, whyseq_error **error)
{
    JsonText *json = report->json;
    Run run = {.line = json_text_line(json, test)};
    Attempt attempt = {};
    bool added = find_last_attempt(report, test, &attempt.result, error) &&
                 add_steps(json, &attempt, token_member(attempt.result, "steps"), error);
    report->stepless += attempt.result && attempt.buffer.length == 0;
    if (added && attempt.buffer.length > 0) {
        run.verdict = judge(json, &attempt, token_member(attempt.result, "status"));
        event_buffer_lend(&attempt.buffer, &run);
        g_autoptr(GString) id = g_string_new(report->title->str);
        Word project = token_name(token_member(test, "projectName"), json->scratch);
        if (project.length > 0)
            g_string_append_printf(id, " [%.*s]", (int)project.length, project.text);
        run.id = word_to_id(WORD_OF(id->str), id, error);
        added = run.id ? sink_add(json->reading, &run, error)
                       : fail_within_line(error, json->reading->input, run.line);
    }
    event_buffer_clear(&attempt.buffer);
    return added;
}

/* The report, its suites and their specs nest alike, and their titles make a test's id. */
static bool add_group(Report *report, const Token *group, whyseq_error **error)
{
    size_t outer_length = report->title->len;
    Word title = token_name(token_member(group, "title"), report->json->scratch);
    if (title.length > 0)
        g_string_append_len(g_string_append(report->title, outer_length ? " > " : ""), title.text,
                            (gssize)title.length);
    EACH_KEY (key, group) {
        bool of_tests = token_says(key, "tests");
        if (!of_tests && !token_says(key, "specs") && !token_says(key, "suites"))
            continue;
        EACH_ITEM (member, key + 1)
            if (!(of_tests ? add_test : add_group)(report, member, error))
                return false;
    }
    g_string_truncate(report->title, outer_length);
    return true;
}

static void note_omissions(const Report *report)
{
    const Job *job = report->json->reading->job;
    const char *name = input_name(report->json->reading->input);
    if (report->skipped)
        job_note(job, "%s: tests left out as skipped or interrupted: %zu", name, report->skipped);
    if (report->stepless)
        job_note(job, "%s: tests left out as having no steps: %zu; wrap each action in test.step()",
                 name, report->stepless);
    if (report->retried)
        job_note(job, "%s: tests that were retried: %zu; the last attempt counts", name,
                 report->retried);
}

static bool take_reports(JsonText *json, whyseq_error **error)
{
    g_autoptr(GString) title = g_string_new(nullptr);
    Report report = {json, title};
    while (json_text_has_more(json)) {
        const Token *whole = json_text_next(json, error);
        if (whole && !token_is_array(token_member(whole, "suites")))
            return json_text_fail(
                json, whole, "there are no \"suites\", so this is not from --reporter=json", error);
        if (!whole || !add_group(&report, whole, error))
            return false;
    }
    note_omissions(&report);
    return true;
}

static bool read_report(const Reading *reading, whyseq_error **error)
{
    /* All at once: a report is one value, which would be scanned again for each part read. */
    return input_peek_all(reading->input, &(size_t){}, error) &&
           json_text_read(reading, take_reports, error);
}

static bool recognise(const char *start, size_t length)
{
    return sample_has_key(start, length, '{', "rootDir") ||
           sample_has_key(start, length, '{', "suites");
}

const Format playwright_format = {
    .name = "playwright",
    .extensions = ".json",
    .recognise = recognise,
    .read = read_report,
};
