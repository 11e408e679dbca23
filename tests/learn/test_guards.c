/* Learning guards from runs of small programs whose constraints are known. */
#include "base/random.h"
#include "model/machine.h"
#include "support/fixtures.h"

/* The verdict of a step, given the letters before it. */
typedef whyseq_verdict (*Program)(const char *past, char event);

static const char *since(const char *past, char event)
{
    const char *last = strrchr(past, event);
    return last ? last + 1 : past;
}

static int count(const char *past, char event)
{
    int found = 0;
    for (; *past; past++)
        found += *past == event;
    return found;
}

/* Raised by a and lowered by b, which a guard keeps from going below 0. */
static int depth(const char *past)
{
    return count(past, 'a') - count(past, 'b');
}

static whyseq_verdict blocked_if(bool condition)
{
    return condition ? WHYSEQ_BLOCKED : WHYSEQ_PASS;
}

static whyseq_verdict clipboard(const char *past, char event)
{
    return blocked_if(event == 'd' && !strpbrk(since(past, 'c'), "ab"));
}

static whyseq_verdict once(const char *past, char event)
{
    return blocked_if(event == 'a' && strchr(past, 'a'));
}

static whyseq_verdict thrice(const char *past, char event)
{
    return blocked_if(event == 'a' && count(past, 'a') == 3);
}

static whyseq_verdict toggle(const char *past, char event)
{
    return blocked_if(event == 'b' && count(past, 'a') % 2);
}

static whyseq_verdict stack(const char *past, char event)
{
    return blocked_if((event == 'b' && depth(past) == 0) || (event == 'a' && depth(past) == 3));
}

static whyseq_verdict both_needed(const char *past, char event)
{
    return blocked_if(event == 'c' && !(strchr(past, 'a') && strchr(past, 'b')));
}

static whyseq_verdict either_needed(const char *past, char event)
{
    return blocked_if(event == 'c' && count(past, 'a') % 2 && !strchr(since(past, 'd'), 'b'));
}

/* b arms c, but only while a has switched a mode on. */
static whyseq_verdict armed(const char *past, char event)
{
    bool mode = false, is_armed = false;
    for (; *past; past++) {
        is_armed |= mode && *past == 'b';
        mode ^= *past == 'a';
    }
    return blocked_if(event == 'c' && is_armed);
}

static whyseq_verdict crashing(const char *past, char event)
{
    return event == 'e' && g_str_has_suffix(past, "aa") ? WHYSEQ_FAIL : clipboard(past, event);
}

/* The same fault, but the run goes on and may yet be blocked. */
static whyseq_verdict corrupting(const char *past, char event)
{
    return !event && strstr(past, "aae") ? WHYSEQ_FAIL : clipboard(past, event);
}

/* Runs over the letters a to e. The program is asked once more at the end, with no event. */
static Dataset *runs_of(Program program, size_t run_count, size_t length, uint64_t seed)
{
    Random random = random_new(seed, 0);
    g_autoptr(GString) text = g_string_new(nullptr);
    for (size_t number = 0; number < run_count; number++) {
        g_autoptr(GString) past = g_string_new(nullptr), line = g_string_new(nullptr);
        whyseq_verdict verdict = WHYSEQ_PASS;
        for (size_t step = 0; step < length; step++) {
            char event = 'a' + random_below(&random, 5);
            bool ends =
                verdict == WHYSEQ_PASS && (verdict = program(past->str, event)) != WHYSEQ_PASS;
            g_string_append_printf(line, " %s%c", ends ? "!" : "", event);
            g_string_append_c(past, event);
        }
        verdict = verdict == WHYSEQ_PASS ? program(past->str, 0) : verdict;
        g_string_append_printf(text, "%s:%s\n", whyseq_verdict_name(verdict), line->str);
    }
    return runs_from_text(text->str);
}

/* `expected` holds the sentences in any order, joined by " | ". */
static void assert_says(const whyseq_model *model, const char *expected)
{
    GArray *rules = model->explanation->rules;
    g_auto(GStrv) sentences = g_strsplit(expected, " | ", -1);
    g_autoptr(GString) said = g_string_new(nullptr);
    bool matches = g_strv_length(sentences) == rules->len;
    for (unsigned place = 0; place < rules->len; place++) {
        const char *sentence = g_array_index(rules, RuleSummary, place).sentence;
        matches &= g_strv_contains((const char *const *)sentences, sentence);
        g_string_append_printf(said, "%s%s", place ? " | " : "", sentence);
    }
    g_assert_cmpstr(matches ? expected : said->str, ==, expected);
}

static const char *const toy_sentences[] = {
    "0 is never available",
    "2 needs an earlier 1",
    "1 is blocked right after 0",
    "1 is blocked for good after 0",
    "2 is blocked right after 0 1",
    "2 is blocked for good after 0 1",
    "1 is blocked right after 0 | 3 is blocked right after 1 2 | 4 needs an earlier 2",
};

static void test_toys(void)
{
    for (size_t toy = 0; toy_programs[toy]; toy++) {
        g_autoptr(Dataset) runs = toy_runs(toy_programs[toy], 400, 10, 1);
        g_autoptr(whyseq_model) model = learn_model(runs, "rules", nullptr);
        assert_says(model, toy_sentences[toy]);
        for (uint32_t length = 5; length <= 20; length *= 4) {
            g_autoptr(Dataset) fresh = toy_runs(toy_programs[toy], 500, length, 2);
            g_assert_cmpfloat(model_accuracy(model, fresh), ==, 1);
        }
    }
}

static void test_wrong_labels(void)
{
    for (size_t toy = 0; toy_programs[toy]; toy++) {
        g_autoptr(Dataset) runs = toy_runs(toy_programs[toy], 800, 10, 3);
        for (Run *run = runs->runs; run < runs->runs + 8; run++) {
            run->mark = run->mark ? 0 : 1 + (run - runs->runs);
            run->verdict = run->mark ? WHYSEQ_BLOCKED : WHYSEQ_PASS;
        }
        g_autoptr(whyseq_model) model = learn_model(runs, "rules", "effort=0.3");
        assert_says(model, toy_sentences[toy]);
    }
}

static void test_unmarked(void)
{
    for (size_t toy = 0; toy_programs[toy]; toy++) {
        g_autoptr(Dataset) runs = toy_runs(toy_programs[toy], 800, 8, 4);
        for (size_t index = 0; index < runs->count; index++)
            runs->runs[index].mark = 0;
        g_autoptr(whyseq_model) model = learn_model(runs, "rules", "effort=0.3");
        assert_says(model, toy_sentences[toy]);
    }
}

static void test_mechanisms(void)
{
    static const struct {
        Program program;
        const char *sentences; /* NULL where several wordings are right. */
    } programs[] = {
        {clipboard, "d needs a or b since the last c"},
        {once, "a works once only"},
        {thrice, "a works at most 3 times"},
        {toggle, "b is blocked when a has happened an odd number of times"},
        {stack, "b needs more a than b (the surplus stops at 3) | a is blocked when the count of a "
                "minus b is at least 3 (it starts at 0 and stays within 0 to 3)"},
        {both_needed, "c needs an earlier a | c needs an earlier b"},
        {either_needed},
        {armed},
    };
    for (size_t place = 0; place < G_N_ELEMENTS(programs); place++) {
        g_autoptr(Dataset) runs = runs_of(programs[place].program, 800, 10, 5);
        g_autoptr(Dataset) longer = runs_of(programs[place].program, 500, 25, 6);
        g_autoptr(whyseq_model) model = learn_model(runs, "rules", nullptr);
        if (programs[place].sentences)
            assert_says(model, programs[place].sentences);
        g_assert_cmpfloat(model_accuracy(model, longer), ==, 1);
    }
}

static void test_evidence(void)
{
    g_autoptr(Dataset) runs =
        runs_from_text("pass: open copy paste\npass: copy paste paste\n"
                       "pass: open open copy open paste\n"
                       "blocked: open open !paste copy\n"
                       "blocked: open !paste\nblocked: open open open !paste\n");
    g_autoptr(whyseq_model) model = learn_model(runs, "rules", nullptr);
    assert_says(model, "paste needs an earlier copy");
    const RuleSummary *rule = &g_array_index(model->explanation->rules, RuleSummary, 0);
    g_assert_cmpuint(rule->held, ==, 3);
    g_assert_cmpuint(rule->exceptions, ==, 0);
    g_assert_cmpfloat(rule->coverage, ==, 1);
    g_assert_cmpuint(rule->example_length, ==, 2);
}

/* One test is always blocked, for a cause that the events do not show. */
static void test_repeats(void)
{
    g_autoptr(Dataset) runs = toy_runs("2cons", 400, 10, 12);
    g_autoptr(Dataset) odd = runs_from_text("blocked: 2 2 1 2 0 0 2 !2\n");
    for (unsigned repeat = 0; repeat < 30; repeat++)
        g_assert_true(dataset_add_all(runs, odd, nullptr));
    g_autoptr(whyseq_model) model = learn_model(runs, "rules", "effort=0.3");
    assert_says(model, "1 is blocked right after 0");
}

static void test_three_verdicts(void)
{
    const Program programs[] = {crashing, corrupting};
    for (size_t place = 0; place < G_N_ELEMENTS(programs); place++) {
        g_autoptr(Dataset) runs = runs_of(programs[place], 2000, 10, 7);
        g_autoptr(Dataset) fresh = runs_of(programs[place], 2000, 15, 8);
        g_autoptr(whyseq_model) model = learn_model(runs, "rules", "effort=0.3");
        g_assert_cmpfloat(model_accuracy(model, fresh), ==, 1);
        g_autoptr(Dfa) dfa = model_automaton(model->model, WHOLE_MODEL, 10000, nullptr);
        g_autoptr(Dataset) sorted = dataset_canonical(fresh, nullptr);
        for (const Run *run = sorted->runs; run < sorted->runs + sorted->count; run++)
            g_assert_cmpint(dfa->verdicts[dfa_walk(dfa, dfa->start, run->events, run->length)], ==,
                            run->verdict);
    }
}

/* Thirty copies of a program, each with events of its own, interleaved two at a time. */
static Dataset *wide_runs(size_t run_count, uint64_t seed)
{
    Random random = random_new(seed, 0);
    g_autoptr(GString) text = g_string_new(nullptr);
    for (size_t number = 0; number < run_count; number++) {
        g_autoptr(GString) line = g_string_new(nullptr);
        char pasts[2][16] = {};
        unsigned first = random_below(&random, 29);
        whyseq_verdict verdict = WHYSEQ_PASS;
        for (size_t step = 0; step < 15 && verdict == WHYSEQ_PASS; step++) {
            unsigned copy = random_below(&random, 2);
            char event = 'a' + random_below(&random, 4);
            verdict = clipboard(pasts[copy], event);
            pasts[copy][strlen(pasts[copy])] = event;
            g_string_append_printf(line, " %s%c%u", verdict == WHYSEQ_PASS ? "" : "!", event,
                                   first + copy);
        }
        g_string_append_printf(text, "%s:%s\n", whyseq_verdict_name(verdict), line->str);
    }
    return runs_from_text(text->str);
}

static void test_many_events(void)
{
    g_autoptr(Dataset) runs = wide_runs(10000, 9), fresh = wide_runs(2000, 10);
    g_autoptr(whyseq_model) model = learn_model(runs, "rules", "effort=0.2");
    g_assert_cmpfloat(model_accuracy(model, fresh), ==, 1);
}

/* The search sees only the ends of a very long run, but the evidence counts all of it. */
static void test_long_run(void)
{
    g_autoptr(Dataset) runs = toy_runs("2cons", 300, 10, 11);
    g_autoptr(GString) text = g_string_new("blocked:");
    for (unsigned repeat = 0; repeat < 30000; repeat++)
        g_string_append(text, " 0 2 1");
    g_autoptr(Dataset) marathon = runs_from_text(g_string_append(text, " 0 !1\n")->str);
    g_assert_true(dataset_add_all(runs, marathon, nullptr));
    g_autoptr(whyseq_model) model = learn_model(runs, "rules", "effort=0.3");
    assert_says(model, "1 is blocked right after 0");
    g_assert_cmpfloat(g_array_index(model->explanation->rules, RuleSummary, 0).coverage, ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/guards/toys", test_toys);
    g_test_add_func("/guards/wrong_labels", test_wrong_labels);
    g_test_add_func("/guards/unmarked", test_unmarked);
    g_test_add_func("/guards/mechanisms", test_mechanisms);
    g_test_add_func("/guards/evidence", test_evidence);
    g_test_add_func("/guards/repeats", test_repeats);
    g_test_add_func("/guards/three_verdicts", test_three_verdicts);
    g_test_add_func("/guards/many_events", test_many_events);
    g_test_add_func("/guards/long_run", test_long_run);
    return g_test_run();
}
