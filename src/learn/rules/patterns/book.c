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
    return book->matcher != nullptr;
}

int32_t book_first_rule(const RuleBook *book, const uint32_t *counts, bool only_final)
{
    const PatternRule *rules = book_rules(book);
    for (uint32_t index = 0; index < book->rules.count; index++)
        if (pattern_rule_fires(&rules[index], counts) &&
            (!only_final || pattern_rule_is_final(&rules[index])))
            return index;
    return NOT_FIRED;
}

uint32_t book_locate(const RuleBook *book, int32_t rule, const Run *run, uint32_t *scratch)
{
    const PatternRule *whole = &book_rules(book)[rule];
    PatternRule occurring = {};
    for (unsigned index = 0; index < whole->clause_count; index++)
        if (!whole->clauses[index].below)
            occurring.clauses[occurring.clause_count++] = whole->clauses[index];
    matcher_start(book->matcher, scratch);
    for (uint32_t step = 0; occurring.clause_count && step < run->length; step++) {
        matcher_advance(book->matcher, scratch, &run->events[step], 1);
        if (pattern_rule_fires(&occurring, scratch + book->matcher->first_count))
            return step + 1;
    }
    return run->length;
}
