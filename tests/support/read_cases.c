#include "support/read_cases.h"

#include <unistd.h>

static char *with_double_quotes(const char *text)
{
    return g_strdelimit(g_strdup(text), "'", '"');
}

void assert_reads(const ReadCase *cases, size_t count)
{
    for (const ReadCase *given = cases; given < cases + count; given++) {
        g_autofree char *text = with_double_quotes(given->text);
        g_autofree char *expected = with_double_quotes(given->error ? "" : given->runs);
        g_autoptr(whyseq_error) error = nullptr;
        g_autoptr(Dataset) runs = try_runs_from_text(text, given->settings, &error);
        g_autofree char *outcome =
            runs ? runs_to_text(runs) : g_strdup(whyseq_error_message(error));
        if (given->error ? runs || !strstr(outcome, given->error) : strcmp(outcome, expected) != 0)
            g_error("reading [%s]\ngave [%s]\nnot [%s]", text, outcome,
                    given->error ? given->error : expected);
    }
}

Input *input_from_file(const char *bytes, size_t length)
{
    g_autofree char *path = nullptr;
    int descriptor = g_file_open_tmp(nullptr, &path, nullptr);
    g_assert_cmpint(write(descriptor, bytes, length), ==, (ssize_t)length);
    close(descriptor);
    Input *input = input_open(path, nullptr, nullptr);
    unlink(path);
    return input;
}
