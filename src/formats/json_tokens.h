/* JSON as a flat list of tokens that point into the text. Files of runs are large and mostly passed
 * over, so building jansson's tree of them would take most of the time and memory. */
#pragma once

#include "formats/growth.h"
#include "formats/text.h"

/* One value, or one key. What it holds follows it: items, or keys and values in turn. */
typedef struct {
    const char *text;     /* Its first character tells its kind. */
    uint32_t length;      /* Of a string with its quotes, or of a bare word such as 12 or null. */
    uint32_t extent : 31; /* How many tokens it takes, with all that it holds. */
    uint32_t has_escapes : 1;
} Token;

/* Replaces `tokens` with those of the value at `*at`, and moves past it. On failure `*at` is at the
 * fault, which is `end` if the text is cut short. Whoever uses a string checks that it is UTF-8, so
 * that half a character in a test's captured output does no harm. */
const Token *json_tokenise(const char **at, const char *end, Growth *tokens, whyseq_error **error);

/* Every function below takes null for a value that is absent. */
static inline bool token_opens_with(const Token *token, char character)
{
    return token && *token->text == character;
}
#define token_is_object(token) token_opens_with(token, '{')
#define token_is_array(token) token_opens_with(token, '[')
#define token_is_string(token) token_opens_with(token, '"')

static inline const Token *token_after(const Token *token)
{
    return token + token->extent;
}

#define EACH_ITEM(item, array)                                                                     \
    for (const Token *(item) = token_is_array(array) ? (array) + 1 : nullptr;                      \
         (item) && (item) < token_after(array); (item) = token_after(item))
/* A key's value is the next token. */
#define EACH_KEY(key, object)                                                                      \
    for (const Token *(key) = token_is_object(object) ? (object) + 1 : nullptr;                    \
         (key) && (key) < token_after(object); (key) = token_after((key) + 1))

/* A bare word, or what is between a string's quotes, as it stands. Otherwise its text is null. */
static inline Word token_raw(const Token *token)
{
    if (token_is_string(token))
        return (Word){token->text + 1, token->length - 2, true};
    return token && token->length ? (Word){token->text, token->length} : (Word){};
}

static inline bool token_is_null(const Token *token)
{
    return !token || *token->text == 'n';
}

/* The value of the first key that is `name` in any letter case. */
static inline const Token *token_member(const Token *object, const char *name)
{
    EACH_KEY (key, object)
        if (word_is(token_raw(key), name))
            return key + 1;
    return nullptr;
}

/* Whether the token, less any spaces around it, is `keyword` in any letter case. */
static inline bool token_says(const Token *token, const char *keyword)
{
    return word_is(word_trimmed(token_raw(token)), keyword);
}

Word token_unescaped(const Token *token, GString *scratch);

/* As token_raw, with escapes undone in `scratch` where there are any. */
static inline Word token_text(const Token *token, GString *scratch)
{
    return token && token->has_escapes ? token_unescaped(token, scratch) : token_raw(token);
}

/* A name that a tool wrote: a string without the spaces around it. Otherwise its text is null. */
static inline Word token_name(const Token *token, GString *scratch)
{
    return token_is_string(token) ? word_trimmed(token_text(token, scratch)) : (Word){};
}

/* A finite number, bare or in quotes. */
bool token_number(const Token *token, double *number);
