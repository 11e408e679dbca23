/* The vector scanner and the block reader, against names whose spelling is known. */
#include "base/random.h"
#include "formats/words.h"
#include "runs/spelling.h"
#include "support/fixtures.h"

static GPtrArray *random_names(Random *random, size_t count)
{
    static const char *const pieces[] = {
        "a", "b", "long_common_prefix_", ":", "!", " ", "\"", "\\", "é", "#", "\t", "\n"};
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    while (names->len < count) {
        GString *name = g_string_new(nullptr);
        uint32_t kinds = random_below(random, 4) ? 3 : G_N_ELEMENTS(pieces);
        for (uint32_t left = random_below(random, 9); left > 0; left--)
            g_string_append(name, pieces[random_below(random, kinds)]);
        g_ptr_array_add(names, g_string_free(name, false));
    }
    return names;
}

/* Some lines are far longer than a block, and gaps and line ends vary. */
static void test_lines_read_as_written(void)
{
    static const char *const gaps[] = {" ", " ", " ", "\t", "   "}, *const ends[] = {"\n", " \r\n"};
    Random random = random_new(1, 0);
    g_autoptr(GPtrArray) names = random_names(&random, 400), expected = g_ptr_array_new();
    g_autoptr(GArray) shapes = g_array_new(false, false, sizeof(Run));
    g_autoptr(GString) text = g_string_new(nullptr);
    for (uint32_t line = 1; line <= 3000; line++) {
        uint32_t length = random_below(&random, line % 500 ? 30 : 60000);
        Run shape = {.length = length, .mark = random_below(&random, length + 1), .line = line};
        g_string_append(text, "fail:");
        for (uint32_t step = 1; step <= length; step++) {
            g_ptr_array_add(expected, names->pdata[random_below(&random, names->len)]);
            g_string_append(text, gaps[random_below(&random, G_N_ELEMENTS(gaps))]);
            append_word(g_string_append(text, step == shape.mark ? "!" : ""),
                        expected->pdata[expected->len - 1]);
        }
        g_string_append(text, line == 3000 ? "" : ends[random_below(&random, 2)]);
        g_array_append_val(shapes, shape);
    }
    g_autoptr(Dataset) runs = runs_from_text(text->str);
    g_assert_cmpuint(runs->count, ==, shapes->len);
    for (size_t index = 0, next = 0; index < runs->count; index++) {
        const Run *run = &runs->runs[index], *shape = &g_array_index(shapes, Run, index);
        g_assert_cmpuint(run->length, ==, shape->length);
        g_assert_cmpuint(run->mark, ==, shape->mark);
        g_assert_cmpuint(run->line, ==, shape->line);
        for (uint32_t step = 0; step < run->length; step++)
            g_assert_cmpstr(alphabet_name(runs->alphabet, run->events[step]), ==,
                            expected->pdata[next++]);
    }
}

static void test_long_cell(void)
{
    enum {
        LENGTH = 60000,
        MARK = 50000
    };
    Random random = random_new(2, 0);
    g_autoptr(GPtrArray) names = random_names(&random, 400);
    g_autoptr(GString) text = g_string_new(nullptr);
    for (uint32_t step = 1; step <= LENGTH; step++) {
        g_string_append(text, random_below(&random, 9) ? " " : "\r\n");
        append_word(g_string_append(text, step == MARK ? "!" : ""),
                    names->pdata[step % names->len]);
    }
    g_autoptr(Alphabet) alphabet = alphabet_new();
    g_auto(EventBuffer) buffer = {};
    g_assert_true(events_from_text(text->str, text->len, alphabet, &buffer, nullptr));
    g_assert_cmpuint(buffer.length, ==, LENGTH);
    g_assert_cmpuint(buffer.mark, ==, MARK);
    for (uint32_t step = 1; step <= LENGTH; step++)
        g_assert_cmpstr(alphabet_name(alphabet, buffer.events[step - 1]), ==,
                        names->pdata[step % names->len]);
}

static void test_long_comments_and_gaps(void)
{
    g_autofree char *letters = g_strnfill(300000, 'x'), *spaces = g_strnfill(300000, ' ');
    g_autofree char *text =
        g_strdup_printf("# %s\n%spass: a%sb%s\nfail: c\n", letters, spaces, spaces, spaces);
    g_autoptr(Dataset) runs = runs_from_text(text);
    g_autofree char *written = runs_to_text(runs);
    g_assert_cmpstr(written, ==, "pass: a b\nfail: c\n");
    g_assert_cmpuint(runs->runs[1].line, ==, 3);
}

/* A name that is known from a quoted word must not make the bare word acceptable. */
static void test_known_names_still_need_quotes(void)
{
    g_autoptr(whyseq_error) error = nullptr;
    g_assert_null(try_runs_from_text("pass: a \"b:\"\npass: a b:\n", nullptr, &error));
    assert_error_says(error, "text:2: 'b:' ends in a colon");
    g_autoptr(Dataset) runs = runs_from_text("pass: \"!a\" a\nfail: !a\n");
    g_assert_cmpuint(runs->runs[1].mark, ==, 1);
    g_assert_cmpuint(runs->runs[1].events[0], ==, runs->runs[0].events[1]);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/words/read-as-written", test_lines_read_as_written);
    g_test_add_func("/words/long-cell", test_long_cell);
    g_test_add_func("/words/long-comments-and-gaps", test_long_comments_and_gaps);
    g_test_add_func("/words/known-names-need-quotes", test_known_names_still_need_quotes);
    return g_test_run();
}
