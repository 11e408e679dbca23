/* Expressions for grep, in the syntax that its -E and -P share. */
#include "automata/regex.h"

#define QUOTED "\"([^\"\\\\]|\\\\.)*\""
#define WORD_END "(\\s+|$)"
/* Neither a verdict, which ends in a colon, nor the `#` that starts a comment. */
#define ANY_NAME "(" QUOTED "|[^\"![:space:]]\\S*[^:[:space:]]|[^\"!#:[:space:]])"
#define ID "(" QUOTED "|[^\"#[:space:]]\\S*|#\\S+)"
/* With no verdict in ANY_NAME, a match of the whole line cannot take the id for an event. */
#define LINE_START "^\\s*((" ID "\\s+)?[[:alpha:]]+:" WORD_END ")?"

static void append_literal(GString *text, const char *word)
{
    for (; *word; word++) {
        if (strchr("\\.[()*+?{|^$", *word))
            g_string_append_c(text, '\\');
        g_string_append_c(text, *word);
    }
}

static void append_events(GString *text, const Regex *regex, const Alphabet *alphabet)
{
    if (regex->event_count == alphabet_size(alphabet) &&
        alphabet_find(alphabet, "#", 1) == NO_EVENT) {
        g_string_append(text, "!?" ANY_NAME WORD_END);
        return;
    }
    bool several = regex->event_count > 1;
    g_string_append(text, several ? "!?(" : "!?");
    for (uint32_t index = 0; index < regex->event_count; index++) {
        g_string_append(text, index ? "|" : "");
        append_literal(text, alphabet_word(alphabet, regex->events[index]));
    }
    g_string_append(text, several ? ")" WORD_END : WORD_END);
}

static void append_regex(GString *text, const Regex *regex, const Alphabet *alphabet)
{
    if (regex->kind == REGEX_EVENTS) {
        append_events(text, regex, alphabet);
    } else if (regex->kind == REGEX_SEQUENCE) {
        append_regex(text, regex->left, alphabet);
        append_regex(text, regex->right, alphabet);
    } else if (regex->kind != REGEX_EMPTY) {
        g_string_append_c(text, '(');
        append_regex(text, regex->left, alphabet);
        bool two_sided = regex->kind == REGEX_EITHER && regex->right->kind != REGEX_EMPTY;
        if (two_sided) {
            g_string_append_c(text, '|');
            append_regex(text, regex->right, alphabet);
        }
        g_string_append(text, regex->kind == REGEX_STAR ? ")*" : two_sided ? ")" : ")?");
    }
}

void regex_append_grep(GString *text, const Regex *regex, const Alphabet *alphabet)
{
    if (!regex)
        return;
    g_string_append(text, LINE_START);
    append_regex(text, regex, alphabet);
    g_string_append(text, "$\n");
}
