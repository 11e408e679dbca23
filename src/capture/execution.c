#include "capture/execution.h"

#include <inttypes.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "base/descriptor.h"

enum {
    SHELL_SIGNAL_BASE = 128,
    LAST_STANDARD_SIGNAL = 31,
};

void execution_clear(Execution *execution)
{
    process_free(execution->process);
}

static bool execute(const Trial *trial, ProcessSetup setup, Execution *execution,
                    whyseq_error **error)
{
    setup.job = trial->job;
    if (setup.input > 0)
        lseek(setup.input, 0, SEEK_SET);
    execution->process = process_start(&setup, error);
    if (!execution->process)
        return false;
    execution->result = process_finish(execution->process, deadline_after(trial->options->timeout),
                                       &execution->status);
    return true;
}

/* Runs `script` with the test's text after it. "$@" in it stands for `arguments`. */
static bool execute_in_shell(const Trial *trial, const char *script, const char *const *arguments,
                             ProcessSetup setup, Execution *execution, whyseq_error **error)
{
    g_autofree char *whole = g_strjoin(" ", script, trial->test->text, nullptr);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "/bin/sh", "-c", whole, "sh", nullptr);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) shell = g_strv_builder_end(builder);
    setup.arguments = (const char *const *)shell;
    if (!execute(trial, setup, execution, error))
        return false;
    /* A shell that is still there when its command is killed can only say so by its status. */
    int code = WEXITSTATUS(execution->status), signal_number = code - SHELL_SIGNAL_BASE;
    if (!*script && execution_exited(execution) && code != trial->options->expect_status &&
        signal_number > 0 && signal_number <= LAST_STANDARD_SIGNAL)
        execution->status = W_EXITCODE(0, signal_number);
    return true;
}

bool execute_program(const Trial *trial, char *const *environment, Execution *execution,
                     whyseq_error **error)
{
    const CaptureOptions *options = trial->options;
    bool output_is_judged = options->expect_output || options->reference || options->judge;
    ProcessSetup setup = {.arguments = options->command,
                          .environment = (const char *const *)environment,
                          .input = trial->input,
                          .output = output_is_judged ? STREAM_PIPE : trial->output};
    if (!trial->test->text)
        return execute(trial, setup, execution, error);
    const char *script = options->command[0] ? "exec \"$@\"" : "";
    return execute_in_shell(trial, script, options->command, setup, execution, error);
}

bool execute_reference(const Trial *trial, Execution *execution, whyseq_error **error)
{
    g_autofree char *script = g_strdup_printf("exec %s \"$@\"", trial->options->reference);
    ProcessSetup setup = {.input = trial->input, .output = STREAM_PIPE};
    return execute_in_shell(trial, script, trial->options->command + 1, setup, execution, error);
}

static char **judge_environment(const Test *test, const Execution *program)
{
    g_autofree char *status = g_strdup_printf("%d", WEXITSTATUS(program->status));
    g_autofree char *line = g_strdup_printf("%" PRIu64, test->line);
    char **environment = g_environ_setenv(g_get_environ(), "WHYSEQ_STATUS", status, true);
    environment = g_environ_setenv(environment, "WHYSEQ_LINE", line, true);
    return g_environ_setenv(environment, "WHYSEQ_TEST", test->text ? test->text : "", true);
}

bool execute_judge(const Trial *trial, const Execution *program, Execution *execution,
                   whyseq_error **error)
{
    size_t length;
    const char *output = process_unread(program->process, &length);
    g_auto(Descriptor) copy = memfd_create("whyseq-output", MFD_CLOEXEC);
    if (copy < 0 || !write_all(copy, output, length))
        return fail_errno(error, "cannot keep the program's output for the judge");
    g_auto(GStrv) environment = judge_environment(trial->test, program);
    ProcessSetup setup = {.arguments = SHELL_ARGUMENTS(trial->options->judge),
                          .environment = (const char *const *)environment,
                          .input = copy,
                          .output = STDERR_FILENO};
    return execute(trial, setup, execution, error);
}

bool execution_exited(const Execution *execution)
{
    return execution->result == PROCESS_DONE && WIFEXITED(execution->status);
}

char *execution_describe(const Execution *execution)
{
    if (execution->result == PROCESS_TIMED_OUT)
        return g_strdup("timed out");
    if (execution->result == PROCESS_OVERFLOW)
        return g_strdup("wrote more than the 64 MiB of output that can be judged");
    return process_describe_status(execution->status);
}

int save_standard_input(const Job *job, whyseq_error **error)
{
    enum {
        STOP_CHECK_MILLISECONDS = 100
    };
    int copy = memfd_create("whyseq-input", MFD_CLOEXEC);
    for (char block[16384]; copy >= 0;) {
        if (isatty(STDIN_FILENO) || job_should_stop(job))
            return copy;
        if (poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, STOP_CHECK_MILLISECONDS) <= 0)
            continue;
        ssize_t length = read(STDIN_FILENO, block, sizeof block);
        if (length == 0)
            return copy;
        if (length < 0 || !write_all(copy, block, length))
            break;
    }
    fail_errno(error, "cannot keep standard input for the reference");
    if (copy >= 0)
        close(copy);
    return -1;
}
