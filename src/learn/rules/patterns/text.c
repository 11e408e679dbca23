/* Failure rules as sentences. */
#include "learn/rules/patterns/pattern.h"

/* "a", "[a b]", "the opening [a b]" and so on. */
static void append_phrase(GString *text, const Phrase *phrase, const Alphabet *alphabet)
{
    if (phrase->length == 0 || phrase_is_end(phrase)) {
        g_string_append(text, phrase->length ? "the end of the run" : "steps");
        return;
    }
    static const char *const places[] = {"", "the opening ", "the closing ", "the whole run "};
    bool opens = phrase->events[0] == BOUNDARY;
    bool closes = phrase->events[phrase->length - 1] == BOUNDARY;
    bool brackets = phrase->length - opens - closes != 1;
    g_string_append_printf(text, "%s%s", places[opens + 2 * closes], brackets ? "[" : "");
    for (int index = opens; index < phrase->length - closes; index++)
        g_string_append_printf(text, "%s%s", index > opens ? " " : "",
                               alphabet_word(alphabet, phrase->events[index]));
    g_string_append(text, brackets ? "]" : "");
}

static void append_condition(GString *text, const Condition *condition, const Alphabet *alphabet)
{
    const Counter *counter = &condition->counter;
    if (condition->level > 1)
        g_string_append_printf(text, "%s %u ", condition->below ? "fewer than" : "at least",
                               condition->level);
    else
        g_string_append(text, condition->below ? "no " : "some ");
    append_phrase(text, &counter->triggers[TRIGGER_RAISE], alphabet);
    if (counter_has(counter, TRIGGER_LOWER)) {
        g_string_append(text, " not yet matched by ");
        append_phrase(text, &counter->triggers[TRIGGER_LOWER], alphabet);
    }
    if (counter_has(counter, TRIGGER_CLEAR)) {
        g_string_append(text, " since the last ");
        append_phrase(text, &counter->triggers[TRIGGER_CLEAR], alphabet);
    } else if (!counter_has(counter, TRIGGER_LOWER)) {
        g_string_append(text, " so far");
    }
}

static void append_frequency(GString *text, const Clause *clause)
{
    if (clause->level > 1)
        g_string_append_printf(text, " occurs %s %u times",
                               clause->below ? "fewer than" : "at least", clause->level);
    else
        g_string_append(text, clause->below ? " never occurs" : " occurs");
}

static void append_broken(GString *text, const Clause *clause, const Phrase *phrase,
                          const Alphabet *alphabet)
{
    Phrase head = phrase_part(phrase, 0, phrase->length - 1);
    Phrase last = phrase_part(phrase, phrase->length - 1, 1);
    if (phrase_is_end(&head))
        g_string_append(text, "the start of the run");
    else
        append_phrase(text, &head, alphabet);
    append_frequency(text, clause);
    g_string_append(text, " without ");
    append_phrase(text, &last, alphabet);
    g_string_append(text, " next");
}

static void append_clause(GString *text, const Clause *clause, const Pattern *pattern,
                          const Alphabet *alphabet)
{
    /* A run ends exactly once, so "does not end with" can be said without the negation. */
    bool at_end = phrase_is_end(&pattern->phrase) && pattern->condition_count && clause->level == 1;
    bool flipped = at_end && clause->below;
    if (pattern->broken) {
        append_broken(text, clause, &pattern->phrase, alphabet);
    } else if (at_end) {
        g_string_append(text, "the run ends");
    } else {
        append_phrase(text, &pattern->phrase, alphabet);
        append_frequency(text, clause);
    }
    for (unsigned index = 0; index < pattern->condition_count; index++) {
        Condition condition = pattern->conditions[index];
        condition.below ^= flipped;
        g_string_append(text, index == 0 ? " with " : flipped ? " or " : " and ");
        append_condition(text, &condition, alphabet);
    }
}

static bool always_fires(const PatternRule *rule, const Pattern *patterns)
{
    const Pattern *pattern = &patterns[rule->clauses[0].pattern];
    return rule->clause_count == 1 && rule->clauses[0].level == 1 && !rule->clauses[0].below &&
           phrase_is_end(&pattern->phrase) && pattern->condition_count == 0;
}

char *pattern_rule_sentence(const PatternRule *rule, const Pattern *patterns,
                            const Alphabet *alphabet)
{
    if (always_fires(rule, patterns))
        return g_strdup("fails whatever happens, as most training runs with no other pattern do");
    GString *text = g_string_new("fails when ");
    for (unsigned index = 0; index < rule->clause_count; index++) {
        const Clause *clause = &rule->clauses[index];
        g_string_append(text, index ? ", and " : "");
        append_clause(text, clause, &patterns[clause->pattern], alphabet);
    }
    return g_string_free(text, FALSE);
}
