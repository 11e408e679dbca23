/* The quick reader of large run files, against the general parser, which small files get. */
#include "base/random.h"
#include "support/fixtures.h"

static const char *const words[] = {
    "a",
    "a",
    "a",
    "open",
    "open",
    "7",
    "!a",
    "!open",
    "pass:",
    "fail:",
    "blocked:",
    "unknown:",
    "Passed:",
    "pass",
    "#",
    "T",
    "F",
    "1",
    "",
    "\"a\"",
    "\"a b\"",
    "new",
    "id-1",
    "x:",
    "fail:3",
    "a\tb",
    "a\rb",
    "a\x7f",
    "\xff",
    "caf\u00e9",
    "cafe\u0301",
    "!",
    "!pass",
    "fourteen_bytes",
    "fourteen_bytes_",
    "fourteen_bytes_a",
    "!fourteen_bytes",
};

static char *read_as_text(const char *text, size_t runs_to_skip)
{
    g_autoptr(whyseq_error) error = NULL;
    g_autoptr(Dataset) runs = try_runs_from_text(text, "from=runs", &error);
    if (!runs)
        return g_strdup(strchr(whyseq_error_message(error), ' '));
    GString *written = g_string_new(NULL);
    for (size_t index = runs_to_skip; index < runs->count; index++)
        run_append_line(written, &runs->runs[index], runs->alphabet);
    return g_string_free(written, false);
}

static char *random_lines(Random *random)
{
    GString *text = g_string_new(NULL);
    for (int line = 0; line < 2; line++) {
        for (uint32_t left = random_below(random, 5); left > 0; left--) {
            uint32_t choices = random_below(random, 3) ? 12 : G_N_ELEMENTS(words);
            g_string_append(text, words[random_below(random, choices)]);
            g_string_append(text, left > 1 ? " " : "");
        }
        g_string_append(text, random_below(random, 4) ? "\n" : "\r\n");
    }
    return g_string_free(text, false);
}

static void test_same_result_or_error(const void *longest_name)
{
    /* A first block makes the names known; a long comment makes the second worth scanning. */
    g_autofree char *filler = g_strnfill(70000, 'x');
    g_autofree char *start = g_strdup_printf(
        "pass: a open 7 pass # T F 1 fail:3 \"x:\" caf\u00e9 fourteen_bytes %s\n# %s\n# %s\n",
        (const char *)longest_name, filler, filler);
    Random random = random_new(1, strlen(longest_name));
    for (int attempt = 0; attempt < 1000; attempt++) {
        g_autofree char *lines = random_lines(&random);
        g_autofree char *large = g_strconcat(start, lines, NULL);
        g_autofree char *expected = read_as_text(lines, 0), *actual = read_as_text(large, 1);
        g_assert_cmpstr(actual, ==, expected);
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    g_test_add_data_func("/usual-lines/narrow", "b", test_same_result_or_error);
    g_test_add_data_func("/usual-lines/middle", "fourteen_bytes_a", test_same_result_or_error);
    g_test_add_data_func("/usual-lines/wide", "a_name_of_more_than_three_integers",
                         test_same_result_or_error);
    return g_test_run();
}
