#include "support/json_oracle.h"

#include "base/json.h"
#include "formats/json_tokens.h"

static json_t *tree_of(const Token *token)
{
    g_autoptr(GString) scratch = g_string_new(nullptr);
    Word text = token_text(token, scratch);
    if (token_is_string(token))
        return json_stringn(text.text, text.length);
    if (token_is_null(token))
        return json_null();
    if (token_says(token, "true") || token_says(token, "false"))
        return json_boolean(token_says(token, "true"));
    if (text.text)
        return json_real(
            g_ascii_strtod(g_string_append_len(scratch, text.text, text.length)->str, nullptr));
    json_t *holder = token_is_array(token) ? json_array() : json_object();
    EACH_ITEM (item, token)
        json_array_append_new(holder, tree_of(item));
    EACH_KEY (key, token)
        json_object_set_new(holder, token_unescaped(key, scratch).text, tree_of(key + 1));
    return holder;
}

/* The grammar allows these, and the tokeniser leaves them to whoever uses the value. */
static bool is_beyond_jansson(const json_error_t *cause)
{
    enum json_error_code code = json_error_code(cause);
    return code == json_error_invalid_utf8 || code == json_error_numeric_overflow ||
           code == json_error_null_byte_in_key || strstr(cause->text, "invalid Unicode");
}

void assert_tokens_agree_with_jansson(const char *text, size_t length)
{
    g_auto(Growth) tokens = {};
    g_autoptr(whyseq_error) error = nullptr;
    const char *at = text;
    const Token *token = json_tokenise(&at, text + length, &tokens, &error);
    if (error && whyseq_error_status(error) == WHYSEQ_ERROR_LIMIT)
        return;
    /* jansson passes over a NUL that follows a number or keyword. */
    if (!token && memchr(text, '\0', length))
        return;
    json_error_t cause;
    size_t flags = JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
    g_autoptr(json_t) expected =
        json_loadb(text, token ? (size_t)(at - text) : length, flags, &cause);
    g_autoptr(json_t) read = token && expected ? tree_of(token) : nullptr;
    if (expected)
        g_assert_true(json_equal(read, expected));
    else
        g_assert_true(!token || is_beyond_jansson(&cause));
}
