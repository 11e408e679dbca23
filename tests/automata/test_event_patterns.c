/* Event patterns are checked against GLib's regular expressions, with a letter for each event. */
#include "automata/regex.h"
#include "base/random.h"
#include "runs/spelling.h"
#include "support/fixtures.h"

enum {
    EVENTS = 3,
    LONGEST = 5,
    TRIALS = 200
};

static Alphabet *alphabet_of(const char *const *names)
{
    Alphabet *alphabet = alphabet_new();
    for (; *names; names++)
        alphabet_add(alphabet, *names, strlen(*names), nullptr);
    return alphabet;
}

static Dfa *compile(const char *pattern, const Alphabet *alphabet, whyseq_error **error)
{
    g_autoptr(RegexPool) pool = regex_pool_new(alphabet_size(alphabet));
    const Regex *regex;
    if (!regex_parse(pool, pattern, alphabet, &regex, error))
        return nullptr;
    return regex_to_dfa(regex, alphabet_size(alphabet), 10000, error);
}

static void append_random_pattern(GString *text, Random *random, int depth)
{
    static const char *const atoms[] = {"a", "b", "c", ".", "[a b]", "[^c]", "[^a b c]"};
    static const char *const counts[] = {"", "", "", "*", "+", "?", "{2}", "{0,2}", "{1,}"};
    for (uint32_t left = 1 + random_below(random, 3); left > 0; left--) {
        if (depth > 0 && random_below(random, 3) == 0) {
            g_string_append(text, "(");
            append_random_pattern(text, random, depth - 1);
            g_string_append(text, "|");
            append_random_pattern(text, random, depth - 1);
            g_string_append(text, ")");
        } else {
            g_string_append(text, atoms[random_below(random, G_N_ELEMENTS(atoms))]);
        }
        g_string_append_printf(text, "%s ", counts[random_below(random, G_N_ELEMENTS(counts))]);
    }
}

/* Every run up to the longest, with `separator` before each letter. */
static void assert_same_matches(const Dfa *dfa, uint32_t state, const GRegex *peer, GString *run,
                                const char *separator, int left)
{
    g_assert_cmpint(dfa->verdicts[state] == WHYSEQ_FAIL, ==,
                    g_regex_match(peer, run->str, 0, nullptr));
    size_t length = run->len;
    for (Event event = 0; left > 0 && event < EVENTS; event++) {
        g_string_append_printf(run, "%s%c", separator, 'a' + event);
        assert_same_matches(dfa, dfa_step(dfa, state, event), peer, run, separator, left - 1);
        g_string_truncate(run, length);
    }
}

static void assert_round_trip(const Dfa *dfa, const Alphabet *alphabet)
{
    g_autoptr(RegexPool) pool = regex_pool_new(EVENTS);
    const Regex *regex;
    if (!regex_from_dfa(pool, dfa, 300, &regex, nullptr))
        return;
    g_autoptr(Dfa) again = regex_to_dfa(regex, EVENTS, 10000, nullptr);
    g_assert_true(dfa_equivalent(dfa, again));
    g_autoptr(GString) line = g_string_new(nullptr);
    regex_append_grep(line, regex, alphabet);
    g_autoptr(GRegex) peer = g_regex_new(regex ? g_strchomp(line->str) : "(?!)", 0, 0, nullptr);
    g_autoptr(GString) run = g_string_new("a fail:");
    assert_same_matches(dfa, dfa->start, peer, run, " ", LONGEST - 1);
}

static void test_random_patterns(void)
{
    g_autoptr(Alphabet) alphabet = alphabet_of((const char *[]){"a", "b", "c", nullptr});
    Random random = random_new(1, 0);
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autoptr(GString) pattern = g_string_new(trial & 1 ? "^" : "");
        append_random_pattern(pattern, &random, 1);
        g_string_append(pattern, trial & 2 ? "$" : trial & 4 ? "| ^ c b" : "");
        g_autoptr(whyseq_error) error = nullptr;
        g_autoptr(Dfa) dfa = compile(pattern->str, alphabet, &error);
        assert_no_error(error);
        g_autoptr(GRegex) peer = g_regex_new(pattern->str, G_REGEX_EXTENDED, 0, nullptr);
        g_autoptr(GString) run = g_string_new(nullptr);
        assert_same_matches(dfa, dfa->start, peer, run, "", LONGEST);
        assert_round_trip(dfa, alphabet);
    }
}

static const char *const odd_names[] = {"menu.open", "row[2]", "save as", "*/",
                                        "=cmd()",    "#ok",    "\"",      ".",
                                        "ns::f",     "pass:",  "menu",    nullptr};

static void assert_reads_as(const char *pattern, const Alphabet *alphabet, const char *expected)
{
    g_autoptr(whyseq_error) error = nullptr;
    g_autoptr(Dfa) dfa = compile(pattern, alphabet, &error);
    assert_no_error(error);
    g_autoptr(GArray) events = dfa_shortest_run(dfa, WHYSEQ_FAIL);
    g_autoptr(GString) text = g_string_new(nullptr);
    run_append_events(text, &(Run){(const Event *)events->data, events->len}, alphabet);
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_names(void)
{
    g_autoptr(Alphabet) alphabet = alphabet_of(odd_names);
    assert_reads_as("menu.open.*row[2]+ (=cmd()) #ok{2}", alphabet,
                    "menu.open row[2] =cmd() #ok #ok");
    assert_reads_as("[row[2]] \"save as\"menu.*ns::f", alphabet, "row[2] \"save as\" menu ns::f");
    for (Event event = 0; odd_names[event]; event++) {
        g_autoptr(GString) spelt = g_string_new(nullptr);
        regex_append_name(spelt, alphabet, event);
        assert_reads_as(spelt->str, alphabet, alphabet_word(alphabet, event));
    }
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"", "expected an event"},    {"a B", "column 3: the model has no event B"},
        {"(a", "expected )"},         {"a)", "the end of the pattern"},
        {"[a", "expected ]"},         {"a|", "expected an event"},
        {"* a", "expected an event"}, {"a{3,2}", "expected a count"},
        {"\"a", "not closed"},        {"a{100}{100}", "past the limit"},
        {"a $ b", "the end"},         {"a .{30} $", "more than 10000 states"},
        {"\xff", "not UTF-8"},
    };
    g_autoptr(Alphabet) alphabet = alphabet_of((const char *[]){"a", "b", nullptr});
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        g_autoptr(whyseq_error) error = nullptr;
        g_assert_null(compile(cases[index][0], alphabet, &error));
        assert_error_says(error, cases[index][1]);
    }
    g_autofree char *deep = g_strnfill(100000, '(');
    g_autoptr(whyseq_error) error = nullptr;
    g_assert_null(compile(deep, alphabet, &error));
    assert_error_says(error, "too deeply");
}

static void test_size_cap(void)
{
    g_autoptr(Alphabet) alphabet = alphabet_of((const char *[]){"a", "b", nullptr});
    g_autoptr(Dfa) dfa = compile("a .{6} $", alphabet, nullptr);
    g_autoptr(RegexPool) pool = regex_pool_new(2);
    g_autoptr(whyseq_error) error = nullptr;
    const Regex *regex;
    g_assert_false(regex_from_dfa(pool, dfa, 2000, &regex, &error));
    assert_error_says(error, "128 states is past the limit");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/event-patterns/random", test_random_patterns);
    g_test_add_func("/event-patterns/names", test_names);
    g_test_add_func("/event-patterns/refusals", test_refusals);
    g_test_add_func("/event-patterns/size-cap", test_size_cap);
    return g_test_run();
}
