/* The matcher and the miners against the definition of a pattern, spelled out slowly. */
#include "learn/rules/patterns/mining.h"
#include "learn/rules/patterns/watch.h"
#include "support/fixtures.h"

enum {
    EVENTS = 3
};

/* Step 0 and step length + 1 are the boundaries. */
static Event event_at(const Run *run, int step)
{
    return step == 0 || step > (int)run->length ? BOUNDARY : run->events[step - 1];
}

static bool occurs(const Phrase *phrase, bool broken, const Run *run, int step)
{
    for (int age = 0; age < phrase->length; age++)
        if (age > step || (event_at(run, step - age) == phrase->events[phrase->length - 1 - age]) ==
                              (broken && age == 0))
            return false;
    return true;
}

static bool holds(const Condition *condition, const Run *run, int step)
{
    const Phrase *triggers = condition->counter.triggers;
    int value = 0;
    for (int earlier = 1; earlier < step; earlier++) {
        if (occurs(&triggers[TRIGGER_RAISE], false, run, earlier))
            value = MIN(value + 1, condition_top(condition));
        if (triggers[TRIGGER_LOWER].length && occurs(&triggers[TRIGGER_LOWER], false, run, earlier))
            value = MAX(value - 1, 0);
        if (triggers[TRIGGER_CLEAR].length && occurs(&triggers[TRIGGER_CLEAR], false, run, earlier))
            value = 0;
    }
    return condition->below ? value < condition->level : value >= condition->level;
}

static uint32_t slow_count(const Pattern *pattern, const Run *run, uint32_t last_step)
{
    uint32_t count = 0;
    for (int step = 1; step <= (int)last_step; step++) {
        bool matches = occurs(&pattern->phrase, pattern->broken, run, step);
        for (unsigned index = 0; matches && index < pattern->condition_count; index++)
            matches = holds(&pattern->conditions[index], run, step);
        count += matches;
    }
    return count;
}

static Phrase random_phrase(Random *random, unsigned shortest)
{
    Phrase phrase = {.length = shortest + random_below(random, 3)};
    for (int index = 0; index < phrase.length; index++) {
        bool outermost = index == 0 || index == phrase.length - 1;
        phrase.events[index] =
            outermost && !random_below(random, 8) ? BOUNDARY : random_below(random, EVENTS);
    }
    return phrase;
}

static Pattern random_pattern(Random *random)
{
    Pattern pattern = {.phrase = random_phrase(random, 1)};
    pattern.broken = pattern.phrase.length > 1 && !random_below(random, 4);
    pattern.condition_count = pattern.broken ? 0 : random_below(random, MAX_CONDITIONS + 1);
    for (unsigned index = 0; index < pattern.condition_count; index++) {
        Condition *condition = &pattern.conditions[index];
        for (Trigger trigger = 0; trigger < TRIGGER_COUNT; trigger++)
            condition->counter.triggers[trigger] = random_phrase(random, 0);
        condition->level = 1 + random_below(random, 4);
        condition->below = random_below(random, 2);
    }
    return pattern;
}

/* With random verdicts, in canonical order. */
static Dataset *random_runs(Random *random, int count, uint32_t longest)
{
    g_autoptr(GString) text = g_string_new("pass: a b c\n");
    for (int run = 1; run < count; run++) {
        g_string_append(text, random_below(random, 2) ? "pass:" : "fail:");
        for (uint32_t left = random_below(random, longest + 1); left > 0; left--)
            g_string_append_printf(text, " %c", 'a' + random_below(random, EVENTS));
        g_string_append_c(text, '\n');
    }
    g_autoptr(Dataset) runs = runs_from_text(text->str);
    return dataset_canonical(runs, nullptr);
}

static void test_matcher(void)
{
    Random random = random_new(1, 0);
    g_autoptr(Dataset) runs = random_runs(&random, 30, 120);
    Pattern patterns[200];
    for (size_t index = 0; index < G_N_ELEMENTS(patterns); index++)
        patterns[index] = random_pattern(&random);
    g_autoptr(Matcher) matcher = matcher_new(patterns, G_N_ELEMENTS(patterns), EVENTS, nullptr);
    g_autofree uint32_t *state = g_new(uint32_t, matcher->word_count);
    for (const Run *run = runs->runs; run < runs->runs + runs->count; run++) {
        const uint32_t *counts = matcher_count(matcher, state, run);
        for (size_t index = 0; index < G_N_ELEMENTS(patterns); index++)
            g_assert_cmpuint(counts[index], ==, slow_count(&patterns[index], run, run->length + 1));
    }
}

/* Whether the rule's clauses, or with `only_occurring` those not `below`, hold after that step. */
static bool slow_fires(const RuleBook *book, uint32_t number, bool only_occurring, const Run *run,
                       uint32_t step)
{
    const PatternRule *rule = &book_rules(book)[number];
    bool fires = true, any = false;
    for (const Clause *clause = rule->clauses; clause < rule->clauses + rule->clause_count;
         clause++)
        if (!only_occurring || !clause->below) {
            const Pattern *pattern = &book_patterns(book)[clause->pattern];
            fires &= (slow_count(pattern, run, step) >= clause->level) != clause->below;
            any = true;
        }
    return fires && any;
}

static Firing slow_firing(const RuleBook *book, const Run *run)
{
    for (uint32_t step = 1; step <= run->length; step++)
        for (uint32_t rule = 0; rule < book->rules.count; rule++)
            if (pattern_rule_is_final(&book_rules(book)[rule]) &&
                slow_fires(book, rule, false, run, step))
                return (Firing){rule, step};
    for (uint32_t rule = 0; rule < book->rules.count; rule++) {
        if (!slow_fires(book, rule, false, run, run->length + 1))
            continue;
        uint32_t step = 0;
        while (step < run->length && !slow_fires(book, rule, true, run, step))
            step++;
        return (Firing){rule, step};
    }
    return (Firing){NOT_FIRED};
}

static RuleBook *random_book(Random *random)
{
    RuleBook *book = book_new();
    for (uint32_t left = random_below(random, 10); left > 0; left--) {
        Pattern patterns[MAX_CLAUSES];
        PatternRule rule = {.clause_count = 1 + random_below(random, MAX_CLAUSES)};
        for (uint32_t index = 0; index < rule.clause_count; index++) {
            patterns[index] = random_pattern(random);
            rule.clauses[index] =
                (Clause){index, 1 + random_below(random, 3), !random_below(random, 4)};
        }
        book_add(book, &rule, patterns, nullptr);
    }
    g_assert_true(book_close(book, EVENTS, nullptr));
    return book;
}

static void test_step_of_firing(void)
{
    Random random = random_new(2, 0);
    g_autoptr(Dataset) runs = random_runs(&random, 20, 24);
    int early_firings = 0;
    for (int trial = 0; trial < 100; trial++) {
        g_autoptr(RuleBook) book = random_book(&random);
        g_autoptr(Watch) watch = watch_new(book, EVENTS, nullptr);
        g_autofree uint32_t *scratch = book_new_scratch(book);
        g_autofree Firing *firings = g_new(Firing, runs->count);
        watch_judge(watch, runs->runs, runs->count, firings);
        for (size_t index = 0; index < runs->count; index++) {
            const Run *run = &runs->runs[index];
            Firing expected = slow_firing(book, run);
            g_assert_cmpint(firings[index].rule, ==, expected.rule);
            g_assert_cmpuint(firings[index].step, ==, expected.step);
            if (expected.rule != NOT_FIRED)
                g_assert_cmpuint(book_locate(book, expected.rule, run, scratch), ==, expected.step);
            early_firings += expected.rule > 2 && expected.step < run->length;
        }
    }
    g_assert_cmpint(early_firings, >, 100);
}

static Sample sample_all(const RowTable *table, Random *random)
{
    g_autofree float *weights = g_new(float, table->count);
    for (size_t row = 0; row < table->count; row++)
        weights[row] = 0.5 + random_real(random);
    return sample_rows(table, weights, table->count, random);
}

static float slow_gain(const RowTable *table, const Sample *sample, const Pattern *pattern,
                       uint32_t level)
{
    Tally inside = {};
    for (const Pick *pick = sample->picks; pick < sample->picks + sample->count; pick++) {
        const Run *run = &table->rows[pick->row].run;
        if (slow_count(pattern, run, run->length + 1) >= level)
            inside.of[pick->bad] += pick->weight;
    }
    return split_gain(inside.of[false], inside.of[true], sample->total);
}

static float slow_phrase_score(const RowTable *table, const Sample *sample, const Pattern *pattern)
{
    float gain = 0;
    for (uint32_t level = 1; level <= 7; level++)
        gain = MAX(gain, slow_gain(table, sample, pattern, level));
    return gain - COST_WEIGHT * pattern_cost(table, pattern);
}

static void test_phrase_miner(void)
{
    for (int seed = 0; seed < 5; seed++) {
        Random random = random_new(3, seed);
        g_autoptr(Dataset) runs = random_runs(&random, 80, 7);
        g_autoptr(RowTable) table = row_table_new(runs);
        g_auto(Sample) sample = sample_all(table, &random);
        Find finds[4];
        Shortlist list = {finds, 0, G_N_ELEMENTS(finds)};
        g_assert_true(mine_phrases(table, &sample, &list, nullptr));
        g_assert_cmpuint(list.count, ==, list.capacity);
        for (size_t index = 0; index < list.count; index++)
            g_assert_cmpfloat_with_epsilon(
                finds[index].score, slow_phrase_score(table, &sample, &finds[index].pattern), 1e-3);
        for (int trial = 0; trial < 300; trial++) {
            Pattern rival = {.phrase = random_phrase(&random, 1 + trial % 2)};
            g_assert_cmpfloat(slow_phrase_score(table, &sample, &rival), <, finds[0].score + 1e-3);
        }
    }
}

static void test_condition_miner(void)
{
    Random random = random_new(4, 0);
    g_autoptr(Dataset) runs = random_runs(&random, 60, 16);
    g_autoptr(RowTable) table = row_table_new(runs);
    g_auto(Sample) sample = sample_all(table, &random);
    g_autofree Proposal *proposal = g_new(Proposal, 1);
    Find finds[20];
    Pattern parents[G_N_ELEMENTS(finds)];
    Shortlist list = {finds, 0, G_N_ELEMENTS(finds)};
    for (int pass = 0; pass < 3; pass++) {
        g_assert_true(propose_conditions(table, &sample, parents, list.count, &random, proposal));
        g_assert_true(mine_conditions(table, &sample, proposal, &list, nullptr));
        g_assert_cmpuint(list.count, ==, list.capacity);
        for (size_t index = 0; index < list.count; index++) {
            parents[index] = finds[index].pattern;
            g_assert_cmpfloat_with_epsilon(finds[index].gain,
                                           slow_gain(table, &sample, &parents[index], 1), 0.02);
        }
    }
}

static void test_sample_keeps_sums(void)
{
    Random random = random_new(5, 0);
    g_autoptr(Dataset) runs = random_runs(&random, 2000, 20);
    g_autoptr(RowTable) table = row_table_new(runs);
    g_autofree float *weights = g_new(float, table->count);
    float sum = 0;
    for (size_t row = 0; row < table->count; row++)
        sum += weights[row] = row == 7 ? 100 : row % 2 * random_real(&random);
    g_auto(Sample) sample = sample_rows(table, weights, 100, &random);
    g_assert_cmpuint(sample.count, <=, 101);
    g_assert_cmpfloat_with_epsilon(sample.total.of[false] + sample.total.of[true], sum, sum / 90);
    for (size_t pick = 0; pick < sample.count; pick++)
        g_assert_cmpuint(sample.picks[pick].row % 2, ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/patterns/matcher", test_matcher);
    g_test_add_func("/patterns/step-of-firing", test_step_of_firing);
    g_test_add_func("/patterns/phrase-miner", test_phrase_miner);
    g_test_add_func("/patterns/condition-miner", test_condition_miner);
    g_test_add_func("/patterns/sample-keeps-sums", test_sample_keeps_sums);
    return g_test_run();
}
