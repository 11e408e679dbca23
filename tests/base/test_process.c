#include <sys/wait.h>

#include "base/process.h"
#include "support/fixtures.h"

static const int64_t never = INT64_MAX;

static Process *start_shell(const char *command, const Job *job)
{
    ProcessSetup setup = {SHELL_ARGUMENTS(command), nullptr, STREAM_PIPE, STREAM_PIPE, .job = job};
    return process_start(&setup, nullptr);
}

static void assert_reads(Process *process, const char *expected)
{
    g_autoptr(GString) line = g_string_new("");
    g_assert_cmpint(process_read_line(process, line, never), ==,
                    expected ? PROCESS_DONE : PROCESS_CLOSED);
    g_assert_cmpstr(line->str, ==, expected ? expected : "");
}

static void test_lines(void)
{
    g_autoptr(Process) process = start_shell("printf 'a\\r\\n\\nb'; sleep 100 & exit 3", nullptr);
    assert_reads(process, "a");
    assert_reads(process, "");
    assert_reads(process, "b");
    assert_reads(process, nullptr);
    int status;
    g_assert_cmpint(process_finish(process, never, &status), ==, PROCESS_DONE);
    g_autofree char *ending = process_describe_status(status);
    g_assert_cmpstr(ending, ==, "exited with status 3");
}

static void test_more_than_the_pipes_hold(void)
{
    g_autoptr(Process) process = start_shell("cat", nullptr);
    g_autofree char *text = g_strnfill(1 << 20, 'a');
    g_assert_cmpint(process_write(process, text, strlen(text), never), ==, PROCESS_DONE);
    process_close_input(process);
    assert_reads(process, text);
}

static void test_closed_input(void)
{
    g_autoptr(Process) process = start_shell("exec <&-; echo closed; sleep 100", nullptr);
    assert_reads(process, "closed");
    g_assert_cmpint(process_write(process, "a", 1, never), ==, PROCESS_CLOSED);
}

static void test_timeout(void)
{
    g_autoptr(Process) process = start_shell("sleep 100", nullptr);
    int status;
    g_assert_cmpint(process_finish(process, deadline_after(0.05), &status), ==, PROCESS_TIMED_OUT);
    g_assert_cmpint(WTERMSIG(status), ==, SIGKILL);
}

static void test_stop(void)
{
    g_auto(Job) job = job_begin(&(whyseq_control){.time_limit = 0.05});
    g_autoptr(Process) process = start_shell("sleep 100", &job);
    g_assert_cmpint(process_finish(process, never, nullptr), ==, PROCESS_STOPPED);
}

static void test_missing_program(void)
{
    g_autoptr(whyseq_error) error = nullptr;
    g_assert_null(
        process_start(&(ProcessSetup){(const char *const[]){"./missing", nullptr}}, &error));
    assert_error_says(error, "./missing");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/process/lines", test_lines);
    g_test_add_func("/process/more-than-the-pipes-hold", test_more_than_the_pipes_hold);
    g_test_add_func("/process/closed-input", test_closed_input);
    g_test_add_func("/process/timeout", test_timeout);
    g_test_add_func("/process/stop", test_stop);
    g_test_add_func("/process/missing-program", test_missing_program);
    return g_test_run();
}
