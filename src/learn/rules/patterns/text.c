/* Failure rules as sentences. */
#include "learn/rules/patterns/pattern.h"

static bool is_end_of_run(const Phrase *phrase)
{
    return phrase->length == 1 && phrase->events[0] == BOUNDARY;
}

/* "a", "[a b]", "the opening [a b]" and so on. */
static void append_phrase(GString *text, const Phrase *phrase, const Alphabet *alphabet)
{
    if (phrase->length == 0 || is_end_of_run(phrase)) {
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
    if (is_end_of_run(&head))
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
    if (pattern->broken) {
        append_broken(text, clause, &pattern->phrase, alphabet);
    } else if (is_end_of_run(&pattern->phrase)) {
        g_string_append(text, clause->below ? "the run does not end" : "the run ends");
    } else {
        append_phrase(text, &pattern->phrase, alphabet);
        append_frequency(text, clause);
    }
    for (unsigned index = 0; index < pattern->condition_count; index++) {
        g_string_append(text, index ? " and " : " with ");
        append_condition(text, &pattern->conditions[index], alphabet);
    }
}

char *pattern_rule_sentence(const PatternRule *rule, const Pattern *patterns,
                            const Alphabet *alphabet)
{
    GString *text = g_string_new("fails when ");
    for (unsigned index = 0; index < rule->clause_count; index++) {
        const Clause *clause = &rule->clauses[index];
        g_string_append(text, index ? ", and " : "");
        append_clause(text, clause, &patterns[clause->pattern], alphabet);
    }
    return g_string_free(text, FALSE);
}
