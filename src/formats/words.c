#include "formats/words.h"

#include "base/json.h"
#include "formats/byte_masks.h"
#include "runs/alphabet_table.h"
#include "runs/dataset.h"
#include "runs/spelling.h"

Word line_take_bare(Line *line)
{
    line_skip_blanks(line);
    const char *start = line->at, *at = start;
    while (at < line->end) {
        uint64_t gaps = gaps_in_16(at);
        at += gaps ? __builtin_ctzll(gaps) : 16;
        if (at >= line->end || is_blank(*at))
            break;
        at += gaps != 0;
    }
    line->at = MIN(at, line->end);
    return (Word){start, (size_t)(line->at - start)};
}

Word line_take_last(Line *line)
{
    const char *end = line->end, *start = end;
    while (start > line->at && !is_blank(start[-1]))
        start--;
    for (line->end = start; line->end > line->at && is_blank(line->end[-1]);)
        line->end--;
    return (Word){start, (size_t)(end - start)};
}

bool word_is_count(Word word, uint64_t *count)
{
    *count = 0;
    for (size_t index = 0; index < word.length; index++) {
        if (!g_ascii_isdigit(word.text[index]) || index == 18)
            return false;
        *count = 10 * *count + (uint64_t)(word.text[index] - '0');
    }
    return word.length > 0;
}

void event_buffer_clear(EventBuffer *buffer)
{
    g_free(buffer->events);
    g_free(buffer->unescaped);
    *buffer = (EventBuffer){};
}

static bool reserve_events(EventBuffer *buffer, size_t extra, whyseq_error **error)
{
    size_t needed = buffer->length + extra;
    if (needed <= buffer->capacity)
        return true;
    Event *events = g_try_renew(Event, buffer->events, needed + needed / 2);
    if (!events)
        return fail(error, WHYSEQ_ERROR_LIMIT, "not enough memory for a run of %zu events", needed);
    buffer->events = events;
    buffer->capacity = needed + needed / 2;
    return true;
}

bool event_buffer_add(EventBuffer *buffer, Alphabet *alphabet, const char *name, size_t length,
                      whyseq_error **error)
{
    Event event = alphabet_add(alphabet, name, length, error);
    if (event == NO_EVENT || !run_check_length(buffer->length + 1, error) ||
        !reserve_events(buffer, 1, error))
        return false;
    buffer->events[buffer->length++] = event;
    return true;
}

bool check_record_size(size_t bytes, whyseq_error **error)
{
    return bytes <= 256000000 ||
           fail(error, WHYSEQ_ERROR_LIMIT,
                "one record is past the limit of 256 MB; a run file holds runs of up to 100 "
                "million events");
}

static bool unescape(Word *word, EventBuffer *buffer, whyseq_error **error)
{
    if (!g_utf8_validate_len(word->text, word->length, nullptr))
        return fail_not_text(word->text, word->length, error);
    g_autoptr(json_t) string =
        json_loadb(word->text - 1, word->length + 2, JSON_DECODE_ANY, nullptr);
    if (!string)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "\"%.*s\" has an escape that is not allowed; use JSON's, such as \\\\ and \\\"",
                    WORD_SHOWN(*word));
    g_free(buffer->unescaped);
    buffer->unescaped = g_strdup(json_string_value(string));
    *word = (Word){buffer->unescaped, json_string_length(string), true};
    return true;
}

static bool take_quoted(Line *line, EventBuffer *buffer, Word *word, whyseq_error **error)
{
    const char *start = line->at + 1, *at = start;
    bool has_escapes = false;
    for (; at < line->end && *at != '"'; at++)
        if (*at == '\\' && at + 1 < line->end) {
            has_escapes = true;
            at++;
        }
    *word = (Word){start, (size_t)(at - start), true};
    if (at == line->end)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "the quote before '%.*s' is not closed within the line and the limit of 4 KiB",
                    WORD_SHOWN(*word));
    line->at = at + 1;
    if (line->at < line->end && !is_blank(*line->at))
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "\"%.*s\" must be followed by a space; write a quote inside a name as \\\"",
                    WORD_SHOWN(*word));
    if (memchr(word->text, '\0', word->length))
        return fail_not_text(word->text, word->length, error);
    return !has_escapes || unescape(word, buffer, error);
}

static bool starts_with(Word word, const char *prefix)
{
    return word.length >= strlen(prefix) && memcmp(word.text, prefix, strlen(prefix)) == 0;
}

bool fail_lone_return(whyseq_error **error)
{
    return fail(error, WHYSEQ_ERROR_INPUT,
                "a carriage return stands alone; end lines with LF or CRLF");
}

static bool check_bare(Word word, whyseq_error **error)
{
    for (size_t index = 0; index < word.length; index++) {
        char character = word.text[index];
        if (!g_ascii_iscntrl(character))
            continue;
        if (!g_utf8_validate_len(word.text, word.length, nullptr))
            return fail_not_text(word.text, word.length, error);
        if (character == '\r')
            return fail_lone_return(error);
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "control character %d is in a name; remove it, or quote the name and escape it",
                    character);
    }
    if (memmem(word.text, word.length, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)))
        return fail(
            error, WHYSEQ_ERROR_INPUT,
            "'%.*s' holds a no-break space; use a plain space between words, or quote the name",
            WORD_SHOWN(word));
    if (starts_with(word, CURLY_QUOTE))
        return fail(error, WHYSEQ_ERROR_INPUT, "%.*s starts with a curly quote; use a straight \"",
                    WORD_SHOWN(word));
    if (starts_with(word, BYTE_ORDER_MARK))
        return fail(error, WHYSEQ_ERROR_INPUT, "a byte order mark is inside the line; remove it");
    return true;
}

bool line_take_word(Line *line, EventBuffer *buffer, Word *word, whyseq_error **error)
{
    line_skip_blanks(line);
    if (line->at < line->end && *line->at == '"')
        return take_quoted(line, buffer, word, error);
    *word = line_take_bare(line);
    return check_bare(*word, error);
}

/* Takes words while they are bare, known events. */
static void take_known_events(Line *line, const char *stop, const Alphabet *shared,
                              EventBuffer *buffer)
{
    const Alphabet alphabet = *shared;
    Event *next = buffer->events + buffer->length;
    const char *at = line->at, *window = at, *end = line->end;
    uint64_t gaps = gaps_in_64(window);
    while (at < stop) {
        while (!gaps)
            gaps = gaps_in_64(window += 64);
        const char *gap = window + __builtin_ctzll(gaps);
        gaps &= gaps - 1;
        size_t length = (size_t)(gap - at);
        Event event = alphabet_probe(&alphabet, name_key(at, length), at, length);
        if (event == NO_EVENT || alphabet.entries[event].word_length != length ||
            !(is_blank(*gap) | (gap == end)))
            break;
        *next++ = event;
        at = gap + 1;
    }
    line->at = MIN(at, end);
    buffer->length = (size_t)(next - buffer->events);
}

static bool take_mark(Line *line, EventBuffer *buffer, whyseq_error **error)
{
    if (buffer->mark)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "two steps are marked with !; a run has at most one");
    line->at++;
    if (line->at == line->end || is_blank(*line->at) || *line->at == '!')
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "a ! must stand right before a name; quote a name that starts with !");
    buffer->mark = (uint32_t)buffer->length + 1;
    return true;
}

static bool take_any_event(Line *line, Alphabet *alphabet, EventBuffer *buffer,
                           whyseq_error **error)
{
    Word word;
    if (!line_take_word(line, buffer, &word, error))
        return false;
    if (!word.quoted && word.text[word.length - 1] == ':')
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "'%.*s' ends in a colon, but a verdict must be the first or second word; quote "
                    "an id that has spaces, or a name that ends in a colon",
                    WORD_SHOWN(word));
    return event_buffer_add(buffer, alphabet, word.text, word.length, error);
}

bool line_take_events(Line *line, const char *stop, Alphabet *alphabet, EventBuffer *buffer,
                      whyseq_error **error)
{
    if (!reserve_events(buffer, (size_t)(line->end - line->at) / 2 + 1, error))
        return false;
    for (line_skip_blanks(line); line->at < stop; line_skip_blanks(line)) {
        if (*line->at == '!' && !take_mark(line, buffer, error))
            return false;
        const char *before = line->at;
        take_known_events(line, stop, alphabet, buffer);
        if (line->at == before && !take_any_event(line, alphabet, buffer, error))
            return false;
    }
    return run_check_length(buffer->length, error);
}

bool events_from_text(const char *text, size_t length, Alphabet *alphabet, EventBuffer *buffer,
                      whyseq_error **error)
{
    enum {
        PIECE_BYTES = 4 * LONGEST_WORD
    };
    g_autofree char *padded = g_malloc0(MIN(length, PIECE_BYTES) + LINE_PADDING);
    buffer->length = buffer->mark = 0;
    for (size_t done = 0;;) {
        size_t size = MIN(length - done, PIECE_BYTES);
        const char *piece = text + done;
        for (size_t index = 0; index < size; index++)
            padded[index] = piece[index] == '\n' || piece[index] == '\r' ? ' ' : piece[index];
        padded[size] = '\0';
        Line line = {padded, padded + size};
        bool last = done + size == length;
        if (!line_take_events(&line, last ? line.end : line.end - LONGEST_WORD, alphabet, buffer,
                              error))
            return false;
        if (last)
            return true;
        done += (size_t)(line.at - padded);
    }
}
