#include "capture/tests.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "runs/spelling.h"

static void test_clear(void *pointer)
{
    Test *test = pointer;
    g_free(test->text);
    g_free(test->id);
    g_free(test->place);
}

static bool add_lines(GArray *tests, const CaptureOptions *options, FILE *file,
                      whyseq_error **error)
{
    g_autofree char *name = options->id     ? g_strdup(options->id)
                            : file == stdin ? g_strdup("stdin")
                                            : g_filename_display_basename(options->tests);
    g_autofree char *buffer = nullptr;
    size_t room = 0;
    ssize_t length;
    for (uint64_t line = 1; (length = getline(&buffer, &room, file)) >= 0; line++) {
        if (strlen(buffer) != (size_t)length)
            return fail(error, WHYSEQ_ERROR_INPUT,
                        "%s:%" PRIu64 ": a NUL byte; the tests must be text, one a line",
                        options->tests, line);
        bool is_marked = line == 1 && g_str_has_prefix(buffer, BYTE_ORDER_MARK);
        const char *text = g_strstrip(buffer + (is_marked ? strlen(BYTE_ORDER_MARK) : 0));
        if (!*text || *text == '#')
            continue;
        Test test = {g_strdup(text), line, g_strdup_printf("%s:%" PRIu64, name, line),
                     g_strdup_printf("%s:%" PRIu64, options->tests, line)};
        g_array_append_val(tests, test);
    }
    if (!feof(file))
        return fail_errno(error, "cannot read %s", options->tests);
    return tests->len || fail(error, WHYSEQ_ERROR_INPUT, "%s has no tests; write one on each line",
                              options->tests);
}

static bool add_file(GArray *tests, const CaptureOptions *options, whyseq_error **error)
{
    if (g_str_equal(options->tests, "-"))
        return add_lines(tests, options, stdin, error);
    FILE *file = fopen(options->tests, "re");
    if (!file)
        return fail_errno(error, "cannot read %s", options->tests);
    bool added = add_lines(tests, options, file, error);
    fclose(file);
    return added;
}

GArray *tests_read(const CaptureOptions *options, whyseq_error **error)
{
    g_autoptr(GArray) tests = g_array_new(false, false, sizeof(Test));
    g_array_set_clear_func(tests, test_clear);
    if (options->tests)
        return add_file(tests, options, error) ? g_steal_pointer(&tests) : nullptr;
    Test single = {nullptr, 1, g_strdup(options->id), g_strdup(options->command[0])};
    g_array_append_val(tests, single);
    return g_steal_pointer(&tests);
}
