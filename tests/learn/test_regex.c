#include "base/random.h"
#include "learn/regex/corpus.h"
#include "learn/regex/regex_model.h"
#include "support/fixtures.h"

/* The slow, obvious way to match a prefix. */
static bool matches(const Expression *expression, unsigned index, const Event *events,
                    size_t length)
{
    if (index == expression->length)
        return true;
    const Item *item = &expression->items[index];
    bool star = item->kind != ITEM_EVENT;
    if (star && matches(expression, index + 1, events, length))
        return true;
    return length && item_accepts(item, events[0]) &&
           matches(expression, index + !star, events + 1, length - 1);
}

static Expression random_expression(Random *random, uint32_t event_count)
{
    Expression expression = {1 + random_below(random, 6)};
    for (unsigned index = 0; index < expression.length; index++) {
        ItemKind kind = index + 1 < expression.length ? random_below(random, 3) : ITEM_EVENT;
        Item *item = &expression.items[index];
        *item = item_new(kind, random_below(random, event_count));
        for (uint32_t left = kind == ITEM_GAP ? random_below(random, 4) : 0; left > 0; left--)
            *item = gap_toggle(item, random_below(random, event_count));
    }
    return expression;
}

static void assert_matchers_agree(const Dataset *runs, const Corpus *corpus,
                                  const Expression *original)
{
    RegexModel *model = regex_model_new(runs->alphabet, 1);
    g_autoptr(Model) owner = &model->base;
    model->rules[0] = (RegexRule){*original, {.verdict = WHYSEQ_BLOCKED}};
    expression_simplify(&model->rules[0].expression);
    regex_model_index(model, nullptr);
    MatchCounts expected = {};
    for (const Run *run = runs->runs; run < runs->runs + runs->count; run++) {
        Judgement judgement;
        model_predict(owner, run, 1, 1, &judgement);
        g_assert_cmpint(judgement.step > 0, ==, matches(original, 0, run->events, run->length));
        g_assert_true(!judgement.step || !matches(original, 0, run->events, judgement.step - 1));
        expected.bad += run->mark && matches(original, 0, run->events, run->mark);
        expected.good += matches(original, 0, run->events, run->mark ? run->mark - 1 : run->length);
    }
    g_autofree Bits *matched = g_new(Bits, corpus->block_count);
    corpus_match(corpus, original, matched);
    MatchCounts counts = corpus_count(corpus, matched, corpus->nothing);
    g_assert_cmpuint(counts.bad, ==, expected.bad);
    g_assert_cmpuint(counts.good, ==, expected.good);
}

static void test_matchers(void)
{
    g_autoptr(Dataset) runs = toy_runs("3cons", 40, 70, 1);
    g_autoptr(Corpus) corpus = corpus_new(runs, WHYSEQ_BLOCKED, true, nullptr);
    Random random = random_new(1, 0);
    for (int trial = 0; trial < 300; trial++) {
        Expression expression = random_expression(&random, alphabet_size(runs->alphabet));
        assert_matchers_agree(runs, corpus, &expression);
    }
}

static void assert_expressions(const whyseq_model *model, const char *expected)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    const RegexModel *regex = (const RegexModel *)model->model;
    for (size_t rule = 0; rule < regex->rule_count; rule++) {
        g_string_append(text, rule ? "; " : "");
        expression_append(text, &regex->rules[rule].expression, model->alphabet);
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static const char *const constraints[] = {
    "0", "^ [^1]* 2", "0 1", "0 .* 1", "0 1 2", "0 1 .* 2", "^ [^2]* 4; 0 1; 1 2 3",
};

static void test_paper_programs(void)
{
    for (size_t index = 0; toy_programs[index]; index++) {
        g_autoptr(Dataset) runs = toy_runs(toy_programs[index], 650, 20, 1);
        g_autoptr(Dataset) shorter = toy_runs(toy_programs[index], 300, 5, 2);
        g_autoptr(whyseq_model) model = learn_model(runs, "regex", nullptr);
        assert_expressions(model, constraints[index]);
        g_assert_cmpfloat(model_accuracy(model, shorter), ==, 1);
    }
}

static void remove_marks(Dataset *runs)
{
    for (size_t index = 0; index < runs->count; index++) {
        runs->runs[index].mark = 0;
        runs->runs[index].verdict = MIN(runs->runs[index].verdict, WHYSEQ_FAIL);
    }
}

static void test_without_marks(void)
{
    /* The second length is past that of a seed. */
    for (uint32_t length = 10; length <= 60; length += 50) {
        g_autoptr(Dataset) runs = toy_runs("3cons", 400, length, 1);
        remove_marks(runs);
        g_autoptr(whyseq_model) model = learn_model(runs, "regex", nullptr);
        assert_expressions(model, "0 1 2");
        g_assert_cmpfloat(model_accuracy(model, runs), ==, 1);
    }
}

static void test_wrong_labels(void)
{
    g_autoptr(Dataset) runs = toy_runs("2cons", 600, 10, 1);
    for (size_t index = 0; index < runs->count; index += 100) {
        Run *run = &runs->runs[index];
        run->mark = run->mark ? 0 : 7;
        run->verdict = run->mark ? WHYSEQ_BLOCKED : WHYSEQ_PASS;
    }
    g_autoptr(whyseq_model) model = learn_model(runs, "regex", nullptr);
    assert_expressions(model, "0 1");
    g_assert_cmpuint(g_array_index(model->explanation->rules, RuleSummary, 0).exceptions, >, 0);
}

/* Figure 2 alone has no `.*`, and keeps what every seed climbs to. */
static void test_as_in_paper(void)
{
    g_autoptr(Dataset) runs = toy_runs("reqs", 100, 5, 1);
    g_autoptr(whyseq_model) model =
        learn_model(runs, "regex", "widen=false prune=false prefixes=false");
    const RegexModel *regex = (const RegexModel *)model->model;
    g_assert_cmpuint(regex->rule_count, >, 1);
    for (const RegexRule *rule = regex->rules; rule < regex->rules + regex->rule_count; rule++)
        for (unsigned index = 0; index < rule->expression.length; index++)
            g_assert_cmpuint(item_event_count(&rule->expression.items[index]), ==, 1);
    g_assert_cmpfloat(model_accuracy(model, runs), >=, 0.8);
}

static void test_both_verdicts(void)
{
    g_autoptr(Dataset) runs = runs_from_text("pass: a b\npass: b a a\npass: b b\nblocked: a !c b\n"
                                             "blocked: !c\nfail: b d a\nfail: d\n");
    g_autoptr(whyseq_model) model = learn_model(runs, "regex", nullptr);
    assert_expressions(model, "c; d");
    g_assert_cmpfloat(model_accuracy(model, runs), ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/regex/matchers", test_matchers);
    g_test_add_func("/regex/paper-programs", test_paper_programs);
    g_test_add_func("/regex/without-marks", test_without_marks);
    g_test_add_func("/regex/wrong-labels", test_wrong_labels);
    g_test_add_func("/regex/as-in-paper", test_as_in_paper);
    g_test_add_func("/regex/both-verdicts", test_both_verdicts);
    return g_test_run();
}
