/* Whatever the names and ids, writing runs and reading them back loses nothing. */
#include "base/random.h"
#include "support/fixtures.h"
#include "support/round_trip.h"

/* Each means something to one of the formats, or to a program that opens one. */
static const char *const pieces[] = {
    "<script>", "=cmd()", "\"",     "*/",   "pass:",  "fail",    "unknown:", "!",       "#",
    " ",        "\t",     "\n",     "\r",   ",",      ";",       "|",        "\\",      "+",
    "-",        "?",      "@",      "T",    "F",      "0",       "1",        "2",       "{",
    "[",        "<?xml",  ":",      "id",   "events", "verdict", "event",    "\"ph\":", "\u00e9",
    "\ufeff",   "\u201c", "\u00a0", "\x7f", "a",
};

static char *random_name(Random *random)
{
    static const uint32_t piece_counts[] = {0, 1, 1, 1, 1, 2, 2, 3, 5};
    GString *name = g_string_new(nullptr);
    for (uint32_t left = piece_counts[random_below(random, G_N_ELEMENTS(piece_counts))]; left;
         left--)
        g_string_append(name, pieces[random_below(random, G_N_ELEMENTS(pieces))]);
    return g_string_free(name, false);
}

static void add_random_run(Dataset *runs, bool bare, Random *random)
{
    uint32_t length = random_below(random, 5);
    g_auto(GStrv) events = g_new0(char *, length + 1);
    for (uint32_t step = 0; step < length; step++)
        events[step] = random_name(random);
    g_autofree char *id = !bare && random_below(random, 2) ? random_name(random) : nullptr;
    whyseq_verdict verdict = bare ? WHYSEQ_UNKNOWN : random_below(random, WHYSEQ_VERDICT_COUNT);
    size_t mark = verdict == WHYSEQ_PASS ? 0 : random_below(random, length + 1);
    g_assert_true(
        whyseq_runs_add(runs, id, verdict, (const char *const *)events, length, mark, nullptr));
}

/* Many small files, because the first lines decide what a file is taken for. */
static void test_hostile_names(void)
{
    for (uint64_t seed = 0; seed < 3000; seed++) {
        Random random = random_new(seed, 0);
        g_autoptr(Dataset) runs = whyseq_runs_new();
        for (uint32_t left = random_below(&random, 5); left; left--)
            add_random_run(runs, seed % 2, &random);
        assert_round_trips(runs);
    }
}

static void test_runs_that_look_like_tables(void)
{
    g_autoptr(Dataset) runs =
        runs_from_text("unknown: id events\nunknown: a b|event|id\npass: a\n");
    assert_round_trips(runs);
}

static void test_a_long_run(void)
{
    g_autoptr(Dataset) runs = toy_runs("disb", 2, 100000, 1);
    assert_round_trips(runs);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/round-trip/hostile-names", test_hostile_names);
    g_test_add_func("/round-trip/like-tables", test_runs_that_look_like_tables);
    g_test_add_func("/round-trip/long-run", test_a_long_run);
    return g_test_run();
}
