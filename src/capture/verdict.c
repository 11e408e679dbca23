#include "capture/verdict.h"

#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>

enum {
    SHELL_CANNOT_RUN = 126,
    SHELL_NOT_FOUND = 127,
};

/* Each oracle leaves the ruling alone if it is content. */
typedef bool (*AskOracle)(const Trial *trial, const Execution *program, Ruling *ruling,
                          whyseq_error **error);

G_GNUC_PRINTF(3, 4)
static bool rule(Ruling *ruling, whyseq_verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(ruling->reason);
    *ruling = (Ruling){verdict, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    return true;
}

static bool fail_unjudged(const Execution *program, whyseq_error **error)
{
    g_autofree char *ending = execution_describe(program);
    return fail(error, WHYSEQ_ERROR_LIMIT,
                "the program %s; have it write to a file, and check that with --judge", ending);
}

/* Output that overflowed is cut short, but it is still wrong if it differs before the cut. */
static bool compare_output(const Execution *program, const char *expected, size_t expected_length,
                           const char *source, Ruling *ruling, whyseq_error **error)
{
    size_t length, same = 0, line = 1;
    const char *output = process_unread(program->process, &length);
    for (; same < MIN(length, expected_length) && output[same] == expected[same]; same++)
        line += output[same] == '\n';
    if (same == length && program->result == PROCESS_OVERFLOW)
        return fail_unjudged(program, error);
    return (same == length && same == expected_length) ||
           rule(ruling, WHYSEQ_FAIL, "line %zu of the output differs from %s", line, source);
}

static bool ask_expected_status(const Trial *trial, const Execution *program, Ruling *ruling,
                                [[maybe_unused]] whyseq_error **error)
{
    int status = WEXITSTATUS(program->status), expected = (int)trial->options->expect_status;
    return status == expected || !execution_exited(program) ||
           rule(ruling, WHYSEQ_FAIL, "exited with status %d, not %d", status, expected);
}

static bool ask_expected_output(const Trial *trial, const Execution *program, Ruling *ruling,
                                whyseq_error **error)
{
    g_autofree char *line = g_strdup_printf("%" PRIu64, trial->test->line);
    g_autoptr(GString) path = g_string_new(trial->options->expect_output);
    g_string_replace(path, "{}", line, 0);
    g_autofree char *expected = nullptr;
    size_t length;
    g_autoptr(GError) cause = nullptr;
    if (!g_file_get_contents(path->str, &expected, &length, &cause))
        return fail(error, WHYSEQ_ERROR_SYSTEM, "--expect-output: %s", cause->message);
    return compare_output(program, expected, length, path->str, ruling, error);
}

static bool ask_reference(const Trial *trial, const Execution *program, Ruling *ruling,
                          whyseq_error **error)
{
    g_auto(Execution) reference = {};
    if (!execute_reference(trial, &reference, error))
        return false;
    g_autofree char *ending = execution_describe(&reference);
    if (!execution_exited(&reference))
        return rule(ruling, WHYSEQ_UNKNOWN, "the reference %s", ending);
    int status = WEXITSTATUS(program->status), expected = WEXITSTATUS(reference.status);
    if (status != expected && (expected == SHELL_CANNOT_RUN || expected == SHELL_NOT_FOUND))
        return fail(error, WHYSEQ_ERROR_SYSTEM,
                    "cannot run the reference `%s`; a program in this folder needs ./ before it",
                    trial->options->reference);
    if (status != expected && execution_exited(program))
        return rule(ruling, WHYSEQ_FAIL, "exited with status %d, but the reference %s", status,
                    ending);
    size_t length;
    const char *output = process_unread(reference.process, &length);
    return compare_output(program, output, length, "the reference's", ruling, error);
}

static bool ask_judge(const Trial *trial, const Execution *program, Ruling *ruling,
                      whyseq_error **error)
{
    if (program->result == PROCESS_OVERFLOW)
        return fail_unjudged(program, error);
    g_auto(Execution) judge = {};
    if (!execute_judge(trial, program, &judge, error))
        return false;
    if (execution_exited(&judge) && WEXITSTATUS(judge.status) <= 1)
        return WEXITSTATUS(judge.status) == 0 || rule(ruling, WHYSEQ_FAIL, "the judge rejected it");
    g_autofree char *ending = execution_describe(&judge);
    return fail(error, WHYSEQ_ERROR_SYSTEM,
                "the judge `%s` %s; it must exit 0 for pass or 1 for fail", trial->options->judge,
                ending);
}

static bool rule_broken_assertion(const Trace *trace, Ruling *ruling)
{
    TraceSite assertion = trace_site(trace, trace->assertion);
    TraceSite source = trace_site(trace, assertion.value);
    g_autofree char *condition = trace_text(trace, assertion);
    g_autofree char *file = trace_text(trace, source);
    return rule(ruling, WHYSEQ_FAIL, "the assertion `%s` broke at %s:%" PRId64, condition, file,
                source.value);
}

bool decide_verdict(const Trial *trial, const Execution *program, const Trace *trace,
                    Ruling *ruling, whyseq_error **error)
{
    if (trace->assertion_broke)
        return rule_broken_assertion(trace, ruling);
    if (!execution_exited(program) && program->result != PROCESS_OVERFLOW) {
        *ruling = (Ruling){WHYSEQ_FAIL, execution_describe(program)};
        return true;
    }
    const CaptureOptions *options = trial->options;
    const AskOracle oracles[] = {
        options->expect_status >= 0 ? ask_expected_status : nullptr,
        options->expect_output ? ask_expected_output : nullptr,
        options->reference ? ask_reference : nullptr,
        options->judge ? ask_judge : nullptr,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(oracles) && ruling->verdict != WHYSEQ_FAIL; i++) {
        if (!oracles[i])
            continue;
        if (!ruling->reason)
            ruling->verdict = WHYSEQ_PASS;
        if (!oracles[i](trial, program, ruling, error))
            return false;
    }
    return ruling->verdict == WHYSEQ_FAIL || program->result != PROCESS_OVERFLOW ||
           fail_unjudged(program, error);
}
