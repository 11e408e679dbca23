/* A set of failure rules with the patterns that they use. */
#pragma once

#include "automata/state_set.h"
#include "learn/rules/patterns/matcher.h"

constexpr int MAX_BOOK_SIZE = 16384;

typedef struct {
    StateSet patterns, rules;
    /* Once the book is closed: */
    Matcher *matcher;
    uint32_t *highest_levels; /* That a clause asks of each pattern. */
} RuleBook;

RuleBook *book_new(void);
void book_free(RuleBook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RuleBook, book_free)

/* Copies a rule over `patterns` unless the book has it. Returns its number, or NO_STATE. */
uint32_t book_add(RuleBook *book, const PatternRule *rule, const Pattern *patterns,
                  whyseq_error **error);
bool book_close(RuleBook *book, size_t event_count, whyseq_error **error);

static inline const Pattern *book_patterns(const RuleBook *book)
{
    return (const Pattern *)book->patterns.states;
}

static inline const PatternRule *book_rules(const RuleBook *book)
{
    return (const PatternRule *)book->rules.states;
}

/* Functions that take `scratch` need room for a state of the matcher. */
static inline uint32_t *book_new_scratch(const RuleBook *book)
{
    return g_new(uint32_t, book->matcher->word_count);
}

constexpr int NOT_FIRED = -1;

/* The first rule that fires on these counts, or with `only_final` the first such that is final. */
int32_t book_first_rule(const RuleBook *book, const uint32_t *counts, bool only_final);
/* The step of a rule that fires on the run: its last step if nothing earlier settles it. */
uint32_t book_locate(const RuleBook *book, int32_t rule, const Run *run, uint32_t *scratch);
