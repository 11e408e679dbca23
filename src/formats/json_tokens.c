#include "formats/json_tokens.h"

#include <math.h>

enum {
    MOST_DEPTH = 256,
    LONGEST_NUMBER = 63,
    HEX_DIGITS = 4,
};

static const char escape_letters[] = "\"\\/bfnrt", escaped_characters[] = "\"\\/\b\f\n\r\t";

typedef struct {
    const char *at, *end;
    Growth *tokens;
    whyseq_error **error;
} Scanner;

G_GNUC_NO_INLINE static bool expected(const Scanner *scanner, const char *what)
{
    if (scanner->at == scanner->end)
        return fail(scanner->error, WHYSEQ_ERROR_INPUT, "the JSON is cut short: expected %s", what);
    Word rest = {scanner->at, MIN((size_t)(scanner->end - scanner->at), 20)};
    if (!*rest.text || (uint8_t)*rest.text >= 0xfe)
        return fail_not_text(rest.text, rest.length, scanner->error);
    for (size_t index = 0; index < rest.length; index++)
        if (g_ascii_iscntrl(rest.text[index]))
            rest.length = index;
    return fail(scanner->error, WHYSEQ_ERROR_INPUT, "this is not valid JSON: expected %s at '%.*s'",
                what, WORD_SHOWN(rest));
}

/* Skips white space and returns the next character, or NUL at the end. */
static inline char peek(Scanner *scanner)
{
    const char *at = scanner->at;
    while (at < scanner->end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    scanner->at = at;
    return at < scanner->end ? *at : '\0';
}

static inline bool take(Scanner *scanner, char character)
{
    bool found = peek(scanner) == character;
    scanner->at += found;
    return found;
}

/* The first quote, backslash or control character, sought eight bytes at a time. */
static inline const char *skip_plain_text(const char *at, const char *end)
{
    const uint64_t ones = 0x0101010101010101U;
    for (uint64_t bytes; end - at >= (ptrdiff_t)sizeof bytes; at += sizeof bytes) {
        memcpy(&bytes, at, sizeof bytes);
        /* A subtraction borrows, and so sets the top bit, first at the first byte that is less. */
        uint64_t borrows =
            (bytes - ones * ' ') | ((bytes ^ ones * '"') - ones) | ((bytes ^ ones * '\\') - ones);
        uint64_t found = borrows & ~bytes & ones * 0x80;
        if (found)
            return at + __builtin_ctzll(found) / 8;
    }
    while (at < end && *at != '"' && *at != '\\' && (uint8_t)*at >= ' ')
        at++;
    return at;
}

/* What follows a backslash. */
static bool scan_escape(Scanner *scanner)
{
    char letter = scanner->at < scanner->end ? *scanner->at : '\0';
    if (letter != 'u' && (!letter || !strchr(escape_letters, letter)))
        return expected(scanner, "one of JSON's escapes, such as \\\\,");
    scanner->at++;
    for (int digit = 0; letter == 'u' && digit < HEX_DIGITS; digit++, scanner->at++)
        if (scanner->at == scanner->end || !g_ascii_isxdigit(*scanner->at))
            return expected(scanner, "four hex digits");
    return true;
}

static inline bool scan_string(Scanner *scanner)
{
    const char *start = scanner->at++;
    bool has_escapes = false;
    for (;; has_escapes = true) {
        scanner->at = skip_plain_text(scanner->at, scanner->end);
        if (scanner->at == scanner->end || (uint8_t)*scanner->at < ' ')
            return expected(scanner, "a closing quote");
        if (*scanner->at++ == '"')
            break;
        if (!scan_escape(scanner))
            return false;
    }
    Token *token = growth_add(scanner->tokens, 1, sizeof(Token), scanner->error);
    if (token)
        *token = (Token){start, (uint32_t)(scanner->at - start), 1, has_escapes};
    return token;
}

static inline bool take_any_of(Scanner *scanner, char one, char other)
{
    bool found = scanner->at < scanner->end && (*scanner->at == one || *scanner->at == other);
    scanner->at += found;
    return found;
}

static inline bool take_digits(Scanner *scanner)
{
    const char *start = scanner->at, *at = start;
    while (at < scanner->end && *at >= '0' && *at <= '9')
        at++;
    scanner->at = at;
    return at > start;
}

static inline bool take_number(Scanner *scanner)
{
    take_any_of(scanner, '-', '-');
    if ((!take_any_of(scanner, '0', '0') && !take_digits(scanner)) ||
        (take_any_of(scanner, '.', '.') && !take_digits(scanner)))
        return false;
    if (!take_any_of(scanner, 'e', 'E'))
        return true;
    take_any_of(scanner, '+', '-');
    return take_digits(scanner);
}

static bool take_keyword(Scanner *scanner, const char *keyword)
{
    size_t length = MIN(strlen(keyword), (size_t)(scanner->end - scanner->at));
    if (memcmp(scanner->at, keyword, length) != 0)
        return false;
    scanner->at += length;
    return !keyword[length];
}

static inline bool scan_bare_word(Scanner *scanner, char first)
{
    const char *start = scanner->at;
    const char *keyword = first == 't'   ? "true"
                          : first == 'f' ? "false"
                          : first == 'n' ? "null"
                                         : nullptr;
    if (keyword ? !take_keyword(scanner, keyword) : !take_number(scanner))
        return expected(scanner, "a value");
    Token *token = growth_add(scanner->tokens, 1, sizeof(Token), scanner->error);
    if (token)
        *token = (Token){start, (uint32_t)(scanner->at - start), 1};
    return token;
}

static bool scan_container(Scanner *scanner, unsigned depth);

static inline bool scan_value(Scanner *scanner, unsigned depth)
{
    char first = peek(scanner);
    if (first == '"')
        return scan_string(scanner);
    return first == '{' || first == '[' ? scan_container(scanner, depth + 1)
                                        : scan_bare_word(scanner, first);
}

static inline bool scan_key(Scanner *scanner)
{
    if (peek(scanner) != '"')
        return expected(scanner, "a key in double quotes");
    return scan_string(scanner) && (take(scanner, ':') || expected(scanner, "a colon"));
}

static bool scan_container(Scanner *scanner, unsigned depth)
{
    if (depth > MOST_DEPTH)
        return fail(scanner->error, WHYSEQ_ERROR_LIMIT,
                    "the JSON is nested past the limit of %d levels", MOST_DEPTH);
    Growth *tokens = scanner->tokens;
    size_t own = tokens->count;
    const char *start = scanner->at++;
    char closer = *start == '{' ? '}' : ']';
    if (!growth_add(tokens, 1, sizeof(Token), scanner->error))
        return false;
    if (!take(scanner, closer)) {
        do {
            if ((closer == '}' && !scan_key(scanner)) || !scan_value(scanner, depth))
                return false;
        } while (take(scanner, ','));
        if (!take(scanner, closer))
            return expected(scanner, closer == '}' ? "a comma or }" : "a comma or ]");
    }
    ((Token *)tokens->items)[own] = (Token){start, 0, (uint32_t)(tokens->count - own)};
    return true;
}

const Token *json_tokenise(const char **at, const char *end, Growth *tokens, whyseq_error **error)
{
    Scanner scanner = {*at, end, tokens, error};
    tokens->count = 0;
    bool scanned = scan_value(&scanner, 0);
    *at = scanner.at;
    return scanned ? tokens->items : nullptr;
}

/* The code unit of the \u escape at `at`. */
static gunichar code_unit(const char *at)
{
    gunichar unit = 0;
    for (int digit = 0; digit < HEX_DIGITS; digit++)
        unit = 16 * unit + (gunichar)g_ascii_xdigit_value(at[2 + digit]);
    return unit;
}

/* Half a surrogate pair gives bytes that are not UTF-8, which a name or id then refuses. */
static const char *append_escape(const char *at, GString *text)
{
    enum {
        LENGTH = 2 + HEX_DIGITS
    };
    if (at[1] != 'u') {
        g_string_append_c(text, escaped_characters[strchr(escape_letters, at[1]) - escape_letters]);
        return at + 2;
    }
    gunichar first = code_unit(at);
    at += LENGTH;
    gunichar second = at[0] == '\\' && at[1] == 'u' ? code_unit(at) : 0;
    bool is_pair = first >> 10 == 0xd800 >> 10 && second >> 10 == 0xdc00 >> 10;
    g_string_append_unichar(text,
                            is_pair ? 0x10000 + ((first & 0x3ff) << 10) + (second & 0x3ff) : first);
    return is_pair ? at + LENGTH : at;
}

Word token_unescaped(const Token *token, GString *scratch)
{
    Word raw = token_raw(token);
    g_string_truncate(scratch, 0);
    for (const char *at = raw.text, *end = at + raw.length; at < end;) {
        const char *escape = skip_plain_text(at, end);
        g_string_append_len(scratch, at, escape - at);
        at = escape < end ? append_escape(escape, scratch) : end;
    }
    return (Word){scratch->str, scratch->len, true};
}

bool token_number(const Token *token, double *number)
{
    Word word = word_trimmed(token_raw(token));
    if (word.length == 0 || word.length > LONGEST_NUMBER)
        return false;
    char digits[LONGEST_NUMBER + 1] = "", *end;
    *number = g_ascii_strtod(memcpy(digits, word.text, word.length), &end);
    return !*end && isfinite(*number);
}
