/* Event patterns: the syntax of grep -E, with event names in place of letters. */
#include "automata/regex.h"
#include "base/json.h"
#include "runs/spelling.h"
#include "whyseq/runs.h"

constexpr int MAX_DEPTH = 64;
#define MAX_SIZE 4096

static const char operators[] = "()|*+?[]{}^$.\"";

typedef struct {
    RegexPool *pool;
    const Alphabet *alphabet;
    const char *text, *at;
    unsigned depth;
    whyseq_error **error;
} Parser;

static bool refuse(const Parser *parser, const char *cause)
{
    return fail(parser->error, WHYSEQ_ERROR_USAGE, "the pattern, at column %ld: %s",
                g_utf8_pointer_to_offset(parser->text, parser->at) + 1, cause);
}

static char peek(Parser *parser)
{
    while (g_ascii_isspace(*parser->at))
        parser->at++;
    return *parser->at;
}

static bool accept(Parser *parser, char wanted)
{
    bool found = peek(parser) == wanted;
    parser->at += found;
    return found;
}

static bool ends_name(char next)
{
    return !next || g_ascii_isspace(next) || strchr(operators, next);
}

/* The longest name of an event here, so that `menu.open` and `row[2]` need no quotes. */
static Event match_known_name(Parser *parser)
{
    size_t length = MIN(strcspn(parser->at, " \t\r\n"), WHYSEQ_MAX_NAME_BYTES);
    for (; length > strspn(parser->at, operators); length--) {
        Event event = ends_name(parser->at[length])
                          ? alphabet_find(parser->alphabet, parser->at, length)
                          : NO_EVENT;
        if (event != NO_EVENT) {
            parser->at += length;
            return event;
        }
    }
    return NO_EVENT;
}

static bool refuse_name(const Parser *parser, size_t length)
{
    g_autofree char *cause =
        g_strdup_printf("the model has no event %.*s (letter case matters; `stats` lists the "
                        "events; put a name with spaces in double quotes)",
                        (int)length, parser->at);
    return refuse(parser, cause);
}

static bool parse_quoted_name(Parser *parser, Event *event)
{
    json_error_t outcome;
    g_autoptr(json_t) name =
        json_loads(parser->at, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &outcome);
    if (!name)
        return refuse(parser, "a quoted name is not closed, or has a bad escape");
    *event = alphabet_find(parser->alphabet, json_string_value(name), json_string_length(name));
    if (*event == NO_EVENT)
        return refuse_name(parser, outcome.position);
    parser->at += outcome.position;
    return true;
}

static bool parse_name(Parser *parser, Event *event)
{
    if (peek(parser) == '"')
        return parse_quoted_name(parser, event);
    *event = match_known_name(parser);
    if (*event != NO_EVENT)
        return true;
    size_t length = 0;
    while (!ends_name(parser->at[length]))
        length++;
    return length ? refuse_name(parser, length) : refuse(parser, "expected an event");
}

/* What follows `[`. */
static bool parse_set(Parser *parser, const Regex **regex)
{
    g_autoptr(GArray) events = g_array_new(false, false, sizeof(Event));
    bool negated = accept(parser, '^');
    do {
        Event event;
        if (!peek(parser))
            return refuse(parser, "expected ]");
        if (!parse_name(parser, &event))
            return false;
        g_array_append_val(events, event);
    } while (!accept(parser, ']'));
    *regex = regex_events(parser->pool, (const Event *)events->data, events->len, negated);
    return true;
}

static bool parse_choices(Parser *parser, const Regex **regex);

/* What follows `(`. */
static bool parse_group(Parser *parser, const Regex **regex)
{
    if (++parser->depth > MAX_DEPTH)
        return refuse(parser, "brackets are nested too deeply");
    if (!parse_choices(parser, regex))
        return false;
    parser->depth--;
    return accept(parser, ')') || refuse(parser, "expected )");
}

static bool parse_atom(Parser *parser, const Regex **regex)
{
    if (accept(parser, '('))
        return parse_group(parser, regex);
    if (accept(parser, '['))
        return parse_set(parser, regex);
    Event event = *parser->at == '"' ? NO_EVENT : match_known_name(parser);
    if (event == NO_EVENT && accept(parser, '.')) {
        *regex = regex_any_event(parser->pool);
        return true;
    }
    if (event == NO_EVENT && !parse_name(parser, &event))
        return false;
    *regex = regex_events(parser->pool, &event, 1, false);
    return true;
}

static bool check_size(const Parser *parser, const Regex *regex)
{
    return !regex || regex->size <= MAX_SIZE ||
           refuse(parser, "written out, it is past the limit of " G_STRINGIFY(MAX_SIZE) " parts");
}

constexpr uint64_t UNBOUNDED = UINT64_MAX;

static const Regex *repeat(RegexPool *pool, const Regex *inner, uint64_t least, uint64_t most)
{
    const Regex *regex = most == UNBOUNDED ? regex_star(pool, inner) : regex_empty(pool);
    for (uint64_t count = least; most != UNBOUNDED && count < most; count++)
        regex = regex_either(pool, regex_sequence(pool, inner, regex), regex_empty(pool));
    for (uint64_t count = 0; count < least; count++)
        regex = regex_sequence(pool, inner, regex);
    return regex;
}

static uint64_t parse_count(Parser *parser, uint64_t fallback)
{
    if (!g_ascii_isdigit(peek(parser)))
        return fallback;
    char *end;
    uint64_t count = g_ascii_strtoull(parser->at, &end, 10);
    parser->at = end;
    return MIN(count, MAX_SIZE + 1);
}

/* What follows `{`. */
static bool parse_counts(Parser *parser, const Regex **regex)
{
    uint64_t least = parse_count(parser, UNBOUNDED);
    uint64_t most = accept(parser, ',') ? parse_count(parser, UNBOUNDED) : least;
    if (least == UNBOUNDED || least > most || !accept(parser, '}'))
        return refuse(parser, "expected a count such as {3}, {3,} or {3,5}");
    *regex = repeat(parser->pool, *regex, least, most);
    return true;
}

static bool parse_repeated(Parser *parser, const Regex **regex)
{
    bool parsed = parse_atom(parser, regex);
    while (parsed && check_size(parser, *regex)) {
        if (accept(parser, '*'))
            *regex = repeat(parser->pool, *regex, 0, UNBOUNDED);
        else if (accept(parser, '+'))
            *regex = repeat(parser->pool, *regex, 1, UNBOUNDED);
        else if (accept(parser, '?'))
            *regex = repeat(parser->pool, *regex, 0, 1);
        else if (accept(parser, '{'))
            parsed = parse_counts(parser, regex);
        else
            return true;
    }
    return false;
}

/* At the top level a choice may match anywhere in a run, unless it is anchored. */
static bool parse_choice(Parser *parser, const Regex **regex)
{
    RegexPool *pool = parser->pool;
    const Regex *anything = regex_star(pool, regex_any_event(pool));
    bool top = parser->depth == 0;
    bool anchored = top && accept(parser, '^');
    *regex = top && !anchored ? anything : regex_empty(pool);
    while (!(anchored && peek(parser) == '$')) {
        const Regex *item;
        if (!parse_repeated(parser, &item))
            return false;
        *regex = regex_sequence(pool, *regex, item);
        if (!check_size(parser, *regex))
            return false;
        if (!peek(parser) || strchr("|)$", *parser->at))
            break;
    }
    if (top && !accept(parser, '$'))
        *regex = regex_sequence(pool, *regex, anything);
    return true;
}

static bool parse_choices(Parser *parser, const Regex **regex)
{
    *regex = nullptr;
    do {
        const Regex *choice;
        if (!parse_choice(parser, &choice))
            return false;
        *regex = regex_either(parser->pool, *regex, choice);
        if (!check_size(parser, *regex))
            return false;
    } while (accept(parser, '|'));
    return true;
}

bool regex_parse(RegexPool *pool, const char *pattern, const Alphabet *alphabet,
                 const Regex **regex, whyseq_error **error)
{
    if (!g_utf8_validate(pattern, -1, nullptr))
        return fail(error, WHYSEQ_ERROR_USAGE, "the pattern is not UTF-8");
    Parser parser = {
        .pool = pool, .alphabet = alphabet, .text = pattern, .at = pattern, .error = error};
    return parse_choices(&parser, regex) &&
           (!peek(&parser) || refuse(&parser, "expected | or the end of the pattern"));
}

void regex_append_name(GString *text, const Alphabet *alphabet, Event event)
{
    const char *name = alphabet_name(alphabet, event);
    if (strpbrk(name, operators))
        append_quoted(text, name);
    else
        g_string_append(text, alphabet_word(alphabet, event));
}
