#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "base/append.h"
#include "base/job.h"
#include "support/fixtures.h"

static const char long_line[] = "fail: open edit save close\n";

typedef struct {
    char *path;
    Appender *appender;
} File;

static void file_start(File *file, const void *contents)
{
    g_close(g_file_open_tmp(nullptr, &file->path, nullptr), nullptr);
    g_assert_true(g_file_set_contents(file->path, contents, -1, nullptr));
    file->appender = appender_open(file->path, nullptr);
}

static void file_end(File *file, [[maybe_unused]] const void *contents)
{
    appender_free(file->appender);
    g_unlink(file->path);
    g_free(file->path);
}

static void assert_holds(const File *file, const char *expected)
{
    g_autofree char *contents = nullptr;
    g_assert_true(g_file_get_contents(file->path, &contents, nullptr, nullptr));
    g_assert_cmpstr(contents, ==, expected);
}

static void test_missing_newline(File *file, [[maybe_unused]] const void *contents)
{
    g_assert_true(appender_add(file->appender, "a\n", 2, nullptr));
    g_assert_true(appender_add(file->appender, long_line, strlen(long_line), nullptr));
    assert_holds(file, "# the user's own comment\na\nfail: open edit save close\n");
}

static void test_full_disk(File *file, const void *contents)
{
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    for (rlim_t room = 0; room <= strlen(long_line); room++) {
        g_autoptr(whyseq_error) error = nullptr;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){strlen(contents) + room, before.rlim_max});
        bool added = appender_add(file->appender, long_line, strlen(long_line), &error);
        setrlimit(RLIMIT_FSIZE, &before);
        g_assert_false(added);
        assert_error_says(error, "cannot append to");
        assert_holds(file, contents);
    }
}

/* Gives a byte at a time, and dies when the count runs out. */
static size_t next_until_killed(void *context, const char **piece)
{
    size_t *left = context;
    if (!(*left)--)
        raise(SIGKILL);
    *piece = "x";
    return 1;
}

static void test_kill(File *file, [[maybe_unused]] const void *contents)
{
    const size_t lengths[] = {1, 13, 14, 10000, 5};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        if (fork() == 0)
            _exit(appender_add_pieces(appender_open(file->path, nullptr), next_until_killed,
                                      &(size_t){lengths[i]}, nullptr));
        int status;
        wait(&status);
        g_assert_true(WIFSIGNALED(status));
        g_autoptr(Dataset) runs =
            whyseq_runs_read((const char *const[]){file->path}, 1, nullptr, nullptr, nullptr);
        g_assert_cmpuint(runs->count, ==, 1);
    }
    g_assert_true(appender_add(file->appender, "fail: b\n", 8, nullptr));
    assert_holds(file, "pass: a\nfail: b\n");
}

static void add_long_line(void *appender, [[maybe_unused]] size_t index,
                          [[maybe_unused]] int worker)
{
    g_assert_true(appender_add(appender, long_line, strlen(long_line), nullptr));
}

static void test_threads(File *file, [[maybe_unused]] const void *contents)
{
    parallel_for(4, 400, add_long_line, file->appender);
    g_autoptr(GString) expected = g_string_new("");
    for (int i = 0; i < 400; i++)
        g_string_append(expected, long_line);
    assert_holds(file, expected->str);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add("/append/missing-newline", File, "# the user's own comment", file_start,
               test_missing_newline, file_end);
    g_test_add("/append/full-disk", File, "pass: a", file_start, test_full_disk, file_end);
    g_test_add("/append/kill", File, "pass: a\n", file_start, test_kill, file_end);
    g_test_add("/append/threads", File, "", file_start, test_threads, file_end);
    return g_test_run();
}
