/* The papers' worked examples, and each extractor against a naive one. */
#include "base/random.h"
#include "features/full_map.h"
#include "support/fixtures.h"

/* The vector of the first run, as "1 2 2", or only its column called `name`. */
static char *vector_text(const char *text, const char *settings_text, const char *name)
{
    g_autoptr(Dataset) runs = runs_from_text(text);
    g_autoptr(whyseq_settings) settings = settings_from_text(settings_text);
    g_autoptr(FullMap) features = whyseq_features_new(runs, settings, nullptr);
    g_autofree int32_t *values = g_new(int32_t, whyseq_features_count(features));
    g_assert_true(whyseq_features_extract(features, runs, 0, values, nullptr));
    GString *out = g_string_new(nullptr);
    for (size_t index = 0; index < whyseq_features_count(features); index++) {
        g_autoptr(GString) own = g_string_new(nullptr);
        full_map_append_name(features, index, own);
        if (!name || g_str_equal(name, own->str))
            g_string_append_printf(out, "%s%d", out->len ? " " : "", values[index]);
    }
    return g_string_free(out, false);
}

static void test_worked_examples(void)
{
    const char *gui = "0 1 2 1 2 T 5\n", *trace = "pass: a b b c c c a a b c\n";
    const char *short_trace = "pass: a b c a a b c\n";
    const struct {
        const char *runs, *settings, *column, *expected;
    } cases[] = {
        {gui, "features=basic", nullptr, "1 2 2"},
        {gui, "features=pairwise", nullptr, "1 2 2 1 0 0 2 0 1"},
        {gui, "features=basic,pairwise", nullptr, "1 2 2 1 0 0 2 0 1"},
        {gui, "features=full-pairwise", nullptr, "1 2 2 2 2 0 2 0 1"},
        {"pass: 1 1 1 1 1\n", "features=repeats", nullptr, "4"},
        {"pass: 10 9 9\n", "features=basic", nullptr, "2 1"},
        {"blocked: a !b b\n", "features=basic", nullptr, "1 2"},
        {"pass: a b c d e\n", "features=x0 window=4", nullptr, "5 4 3 2"},
        {"pass: b a\n", "features=x0 window=4", nullptr, "1 2 0 0"},
        {trace, nullptr, "x1(c a)", "1"},
        {trace, nullptr, "x1(b a)", "1"},
        {trace, nullptr, "x1(a c)", "0"},
        {trace, nullptr, "x2(c a)", "3"},
        {trace, nullptr, "x2(b a)", "2"},
        {trace, nullptr, "x2(a c)", "2"},
        {trace, nullptr, "x3(c a)", "1"},
        {trace, nullptr, "x3(b a)", "0"},
        {trace, nullptr, "x3(a c)", "-1"},
        {short_trace, nullptr, "x4(b c)", "1"},
        {short_trace, nullptr, "x4(a b)", "0"},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        g_autofree char *actual =
            vector_text(cases[index].runs, cases[index].settings, cases[index].column);
        g_assert_cmpstr(actual, ==, cases[index].expected);
    }
}

/* The naive extractors take a run as a string, a character an event. */
static int count_between(const char *start, const char *end, char event)
{
    int count = 0;
    for (; start < end; start++)
        count += *start == event;
    return count;
}

static int count_from(const char *start, char event)
{
    return count_between(start, strchr(start, 0), event);
}

static int naive_adjacent(const char *run, char a, char b)
{
    int count = 0;
    for (; *run; run++)
        count += run[0] == a && run[1] == b;
    return count;
}

static int naive_x2(const char *run, char a, char b)
{
    int most = 0;
    for (; *run; run++)
        most = MAX(most, count_between(run, strchrnul(run, b), a));
    return most;
}

static int naive_x4(const char *run, char a, char b)
{
    for (const char *at = run; *at; at++) {
        const char *next = strchr(at + 1, a);
        if ((*at == a && !count_from(at, b)) || (*at == b && !count_between(run, at, a)) ||
            (*at == a && next && !count_between(at, next, b)))
            return 0;
    }
    return 1;
}

static int naive_value(const char *run, whyseq_column column)
{
    size_t length = strlen(run);
    if (column.position)
        return column.position <= length ? run[length - column.position] - 'a' + 1 : 0;
    char a = *column.first;
    if (!column.second)
        return g_str_equal(column.extractor, "basic") ? count_from(run, a)
                                                      : naive_adjacent(run, a, a);
    char b = *column.second;
    if (g_str_equal(column.extractor, "pairwise"))
        return naive_adjacent(run, a, b);
    if (g_str_equal(column.extractor, "full-pairwise"))
        return count_from(strchrnul(run, a), b);
    if (g_str_equal(column.extractor, "x1"))
        return count_from(strchr(run, b) ? strrchr(run, b) : run, a);
    if (g_str_equal(column.extractor, "x2"))
        return naive_x2(run, a, b);
    if (g_str_equal(column.extractor, "x3"))
        return count_from(run, a) - count_from(run, b);
    g_assert_cmpstr(column.extractor, ==, "x4");
    return naive_x4(run, a, b);
}

static void add_letters(Dataset *runs, const char *letters)
{
    char names[128][2] = {};
    const char *events[128];
    for (size_t index = 0; letters[index]; index++) {
        names[index][0] = letters[index];
        events[index] = names[index];
    }
    g_assert_true(whyseq_runs_add(runs, letters, WHYSEQ_PASS, events, strlen(letters), 0, nullptr));
}

static void test_against_naive(void)
{
    g_autoptr(Dataset) runs = whyseq_runs_new();
    add_letters(runs, "tsrqponmlkjihgfedcba");
    Random random = random_new(1, 0);
    for (int index = 0; index < 150; index++) {
        char letters[128] = {};
        uint32_t spread = 1 + random_below(&random, 20);
        for (uint32_t left = random_below(&random, index % 2 ? 10 : 100); left > 0; left--)
            letters[left - 1] = (char)('a' + random_below(&random, spread));
        add_letters(runs, letters);
    }
    g_autoptr(whyseq_settings) settings =
        settings_from_text("features=x4,pairwise,full-pairwise,repeats,x0,x1,x2,x3");
    g_autoptr(FullMap) features = whyseq_features_new(runs, settings, nullptr);
    g_assert_cmpuint(whyseq_features_count(features), ==, 6 * 20 * 19 + 2 * 20 + 8);
    g_autofree int32_t *values = g_new(int32_t, whyseq_features_count(features));
    for (size_t run = 0; run < runs->count; run++) {
        g_assert_true(whyseq_features_extract(features, runs, run, values, nullptr));
        for (size_t index = 0; index < whyseq_features_count(features); index++)
            g_assert_cmpint(
                values[index], ==,
                naive_value(runs->runs[run].id, whyseq_features_column(features, index)));
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/extractors/worked-examples", test_worked_examples);
    g_test_add_func("/extractors/against-naive", test_against_naive);
    return g_test_run();
}
