/* The quick reader of large run files, against the general parser, which small files get. */
#include "base/random.h"
#include "runs/spelling.h"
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
    "!7",
    "12",
    "123",
    "!12",
    "\"",
    "!\"a b\"",
    "\"a b\"x",
    "\"a\\\" b\"",
    "\"x:\"",
    "blocked:x",
    "7x",
};

static char *read_as_text(const char *text, size_t runs_to_skip)
{
    g_autoptr(whyseq_error) error = nullptr;
    g_autoptr(Dataset) runs = try_runs_from_text(text, "from=runs", &error);
    if (!runs)
        return g_strdup(strchr(whyseq_error_message(error), ' '));
    GString *written = g_string_new(nullptr);
    for (size_t index = runs_to_skip; index < runs->count; index++)
        run_append_line(written, &runs->runs[index], runs->alphabet);
    return g_string_free(written, false);
}

static char *random_lines(Random *random)
{
    GString *text = g_string_new(nullptr);
    for (int line = 0; line < 2; line++) {
        for (uint32_t left = random_below(random, 5); left > 0; left--) {
            uint32_t choices = random_below(random, 3) ? 12 : G_N_ELEMENTS(words);
            g_string_append(text, words[random_below(random, choices)]);
            /* Sometimes more words than the reader looks at in one go. */
            for (uint32_t more = random_below(random, 10) ? 0 : 50 + random_below(random, 70);
                 more > 0; more--)
                g_string_append(text, " 7");
            g_string_append(text, left > 1 ? " " : "");
        }
        g_string_append(text, random_below(random, 4) ? "\n" : "\r\n");
    }
    return g_string_free(text, false);
}

static void test_same_result_or_error(const void *names)
{
    /* A first block makes the names known; a long comment makes the second worth scanning. */
    g_autofree char *filler = g_strnfill(40000, 'x');
    g_autofree char *start =
        g_strdup_printf("pass: %s\n# %s\n# %s\n", (const char *)names, filler, filler);
    Random random = random_new(1, strlen(names));
    for (int attempt = 0; attempt < 1000; attempt++) {
        g_autofree char *lines = random_lines(&random);
        g_autofree char *large = g_strconcat(start, lines, nullptr);
        g_autofree char *expected = read_as_text(lines, 0), *actual = read_as_text(large, 1);
        g_assert_cmpstr(actual, ==, expected);
    }
}

#define TINY "a 7 12 # T F 1"
#define SHORT TINY " open pass fail:3 \"x:\" \"a b\" caf\u00e9"
#define NARROW SHORT " fourteen_bytes fourteen_bytes_ \"a\\\" b\""

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_data_func("/usual-lines/tiny", TINY, test_same_result_or_error);
    g_test_add_data_func("/usual-lines/short", SHORT, test_same_result_or_error);
    g_test_add_data_func("/usual-lines/narrow", NARROW, test_same_result_or_error);
    g_test_add_data_func("/usual-lines/middle", NARROW " fourteen_bytes_a",
                         test_same_result_or_error);
    g_test_add_data_func("/usual-lines/wide", NARROW " a_name_of_more_than_three_integers",
                         test_same_result_or_error);
    return g_test_run();
}
