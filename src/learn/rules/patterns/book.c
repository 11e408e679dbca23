#include "learn/rules/patterns/book.h"

RuleBook *book_new(void)
{
    RuleBook *book = g_new0(RuleBook, 1);
    book->patterns.state_size = sizeof(Pattern);
    book->rules.state_size = sizeof(PatternRule);
    return book;
}

void book_free(RuleBook *book)
{
    if (!book)
        return;
    state_set_clear(&book->patterns);
    state_set_clear(&book->rules);
    matcher_free(book->matcher);
    g_free(book->highest_levels);
    g_free(book);
}

uint32_t book_add(RuleBook *book, const PatternRule *rule, const Pattern *patterns,
                  whyseq_error **error)
{
    PatternRule own = *rule;
    for (Clause *clause = own.clauses; clause < own.clauses + own.clause_count; clause++) {
        clause->pattern = state_set_add(&book->patterns, &patterns[clause->pattern], error);
        if (clause->pattern == NO_STATE)
            return NO_STATE;
    }
    return state_set_add(&book->rules, &own, error);
}

bool book_close(RuleBook *book, size_t event_count, whyseq_error **error)
{
    uint32_t *highest = book->highest_levels = g_new0(uint32_t, book->patterns.count);
    for (uint32_t number = 0; number < book->rules.count; number++) {
        const PatternRule *rule = &book_rules(book)[number];
        for (const Clause *clause = rule->clauses; clause < rule->clauses + rule->clause_count;
             clause++)
            highest[clause->pattern] = MAX(highest[clause->pattern], clause->level);
    }
    book->matcher = matcher_new(book_patterns(book), book->patterns.count, event_count, error);
    return book->matcher != NULL;
}

static int32_t first_rule(const PatternRule *rules, uint32_t count, const uint32_t *counts,
                          bool only_final)
{
    for (uint32_t index = 0; index < count; index++)
        if (pattern_rule_fires(&rules[index], counts) &&
            (!only_final || pattern_rule_is_final(&rules[index])))
            return index;
    return NOT_FIRED;
}

int32_t book_first_rule(const RuleBook *book, const uint32_t *counts, bool only_final)
{
    return first_rule(book_rules(book), book->rules.count, counts, only_final);
}

/* Looks at the rules once a stride, and goes back over the stride in which one fired. If none does,
 * `scratch` is left as the state before the end of the run. */
static Firing first_firing(const Matcher *matcher, const PatternRule *rules, uint32_t count,
                           const Run *run, uint32_t *scratch)
{
    uint32_t *state = scratch, *saved = scratch + matcher->word_count;
    size_t size = matcher->word_count * sizeof *state;
    matcher_start(matcher, state);
    for (uint32_t step = 0, stride = 64; step < run->length;) {
        stride = MIN(stride, run->length - step);
        memcpy(saved, state, size);
        matcher_advance(matcher, state, run->events + step, stride);
        int32_t rule = first_rule(rules, count, state + matcher->first_count, true);
        if (rule == NOT_FIRED) {
            step += stride;
        } else if (stride == 1) {
            return (Firing){rule, step + 1};
        } else {
            memcpy(state, saved, size);
            stride = MAX(stride / 8, 1);
        }
    }
    return (Firing){NOT_FIRED, run->length};
}

uint32_t book_locate(const RuleBook *book, int32_t rule, const Run *run, uint32_t *scratch)
{
    const PatternRule *whole = &book_rules(book)[rule];
    PatternRule occurring = {0};
    for (unsigned index = 0; index < whole->clause_count; index++)
        if (!whole->clauses[index].below)
            occurring.clauses[occurring.clause_count++] = whole->clauses[index];
    if (occurring.clause_count == 0)
        return run->length;
    return first_firing(book->matcher, &occurring, 1, run, scratch).step;
}

Firing book_judge(const RuleBook *book, const Run *run, uint32_t *scratch)
{
    Firing firing = first_firing(book->matcher, book_rules(book), book->rules.count, run, scratch);
    if (firing.rule != NOT_FIRED)
        return firing;
    matcher_finish(book->matcher, scratch);
    firing.rule = book_first_rule(book, scratch + book->matcher->first_count, false);
    firing.step = firing.rule == NOT_FIRED ? 0 : book_locate(book, firing.rule, run, scratch);
    return firing;
}
