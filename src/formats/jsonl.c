/* JSON Lines: {"id":"7","verdict":"blocked","step":2,"events":["open","paste"]} */
#include "formats/columns.h"
#include "formats/json_tokens.h"
#include "formats/labels.h"
#include "formats/lines.h"
#include "runs/spelling.h"

enum {
    MOST_KEYS = 256
};

typedef struct {
    const Token *id, *verdict, *step, *events;
} Members;

/* The usual case, and a quick one: no keys but those that whyseq writes, once each. */
static bool find_own_members(const Token *object, const ReadOptions *options, Members *members)
{
    *members = (Members){};
    EACH_KEY (key, object) {
        Word name = token_raw(key);
        const Token **member = word_is(name, "id")        ? &members->id
                               : word_is(name, "verdict") ? &members->verdict
                               : word_is(name, "step")    ? &members->step
                               : word_is(name, "events")  ? &members->events
                                                          : nullptr;
        if (!member || *member)
            return false;
        *member = key + 1;
    }
    return members->events && !options->columns[ROLE_ID] && !options->columns[ROLE_VERDICT] &&
           !options->columns[ROLE_EVENTS];
}

/* Finds the members by the same names as a table's columns. */
static bool find_members(const Token *object, const ReadOptions *options, Members *members,
                         whyseq_error **error)
{
    if (find_own_members(object, options, members))
        return true;
    Word names[MOST_KEYS];
    const Token *values[MOST_KEYS];
    size_t count = 0;
    g_autoptr(GString) scratch = g_string_new(nullptr);
    g_autoptr(GPtrArray) unescaped = g_ptr_array_new_with_free_func(g_free);
    EACH_KEY (key, object) {
        if (count == MOST_KEYS)
            return fail(error, WHYSEQ_ERROR_LIMIT, "a run has over %d keys; remove some",
                        MOST_KEYS);
        names[count] = token_text(key, scratch);
        if (key->has_escapes) {
            g_ptr_array_add(unescaped, g_memdup2(scratch->str, scratch->len));
            names[count].text = unescaped->pdata[unescaped->len - 1];
        }
        values[count++] = key + 1;
    }
    Columns columns = columns_find(names, count, options, NEEDS_RUNS);
    if (!columns_suffice(&columns))
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "each line must be an object with \"events\", as in {\"events\":[\"open\"]}; "
                    "name another key with --events-column, or another format with --from");
    const int *of = columns.of;
    *members = (Members){of[ROLE_ID] == NO_COLUMN ? nullptr : values[of[ROLE_ID]],
                         of[ROLE_VERDICT] == NO_COLUMN ? nullptr : values[of[ROLE_VERDICT]],
                         token_member(object, "step"), values[of[ROLE_EVENTS]]};
    return columns_check(&columns, error);
}

static bool is_name(const Token *token)
{
    return *token->text == '"' || *token->text == '-' || g_ascii_isdigit(*token->text);
}

/* Spaces around a name may be stray, but to trim them would lose names that whyseq writes. */
static void note_spaces(Word name, const Draft *draft, const Reading *reading)
{
    if (alphabet_find(reading->sink->runs->alphabet, name.text, name.length) == NO_EVENT)
        job_note(reading->job,
                 "%s:%" G_GUINT64_FORMAT ": the spaces around \"%.*s\" are part of its name",
                 input_name(reading->input), draft->run.line, WORD_SHOWN(name));
}

static bool take_events(const Token *events, Draft *draft, const Reading *reading,
                        whyseq_error **error)
{
    Alphabet *alphabet = reading->sink->runs->alphabet;
    if (token_is_string(events)) {
        Word text = token_text(events, draft->id);
        return events_from_text(text.text, text.length, alphabet, &draft->buffer, error);
    }
    bool valid = token_is_array(events);
    EACH_ITEM (item, events) {
        if (!(valid = is_name(item)))
            break;
        Word name = token_text(item, draft->id);
        if (name.length > 0 && (*name.text == ' ' || name.text[name.length - 1] == ' '))
            note_spaces(name, draft, reading);
        if (!event_buffer_add(&draft->buffer, alphabet, name.text, name.length, error))
            return false;
    }
    return valid || fail(error, WHYSEQ_ERROR_INPUT,
                         "\"events\" must be a list of names, as in [\"open\",\"save\"]");
}

static bool take_step(const Token *step, EventBuffer *buffer, whyseq_error **error)
{
    double number;
    if (token_is_null(step))
        return true;
    if (!token_number(step, &number) || number < 1 || number > (double)buffer->length ||
        number != (uint32_t)number)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "\"step\" must be null or a number from 1 to the run's %zu steps",
                    buffer->length);
    buffer->mark = (uint32_t)number;
    return true;
}

static bool take_verdict(const Token *verdict, const ReadOptions *options, Draft *draft,
                         whyseq_error **error)
{
    Word label = word_trimmed(token_text(verdict, draft->id));
    if (verdict && !label.text)
        return fail(error, WHYSEQ_ERROR_INPUT, "the verdict must be a word, such as \"pass\"");
    return !verdict || label_parse(label, options, &draft->run.verdict, error);
}

static bool take_id(const Token *id, Draft *draft, whyseq_error **error)
{
    if (token_is_null(id))
        return true;
    if (!is_name(id))
        return fail(error, WHYSEQ_ERROR_INPUT, "the id must be text or a number");
    draft->run.id = word_to_id(token_text(id, draft->id), draft->id, error);
    return draft->run.id;
}

static const Token *take_object(Line line, Growth *tokens, whyseq_error **error)
{
    if (*line.at != '{') {
        size_t length = (size_t)(line.end - line.at);
        if (!g_utf8_validate_len(line.at, length, nullptr))
            fail_not_text(line.at, length, error);
        fail(error, WHYSEQ_ERROR_INPUT, "JSON Lines has one object a line and nothing else; %s",
             *line.at == '['
                 ? "`jq -c .[]` makes that of a list, or name another format with --from"
                 : "remove this line, or name another format with --from");
        return nullptr;
    }
    const Token *object = json_tokenise(&line.at, line.end, tokens, error);
    if (object && line.at < line.end)
        fail(error, WHYSEQ_ERROR_INPUT, "more follows the object; end each with LF or CRLF");
    else if (object)
        return object;
    fail_within(error, "the line is not one whole JSON object: ");
    return nullptr;
}

static bool take_whole(Line line, Draft *draft, const Reading *reading, whyseq_error **error)
{
    g_auto(Growth) tokens = {};
    const Token *object = take_object(line, &tokens, error);
    Members members;
    return object && find_members(object, reading->options, &members, error) &&
           take_events(members.events, draft, reading, error) &&
           take_step(members.step, &draft->buffer, error) &&
           take_verdict(members.verdict, reading->options, draft, error) &&
           take_id(members.id, draft, error);
}

static bool is_object(Line line)
{
    if (*line.at++ != '{')
        return false;
    line_skip_blanks(&line);
    return *line.at == '"' || line.at == line.end;
}

static bool recognise(const char *start, size_t length)
{
    return sample_lines(start, length, is_object).first_fits;
}

static bool write_run(const Run *run, const Alphabet *alphabet, GString *text,
                      [[maybe_unused]] whyseq_error **error)
{
    g_string_append_c(text, '{');
    if (run->id) {
        append_quoted(g_string_append(text, "\"id\":"), run->id);
        g_string_append_c(text, ',');
    }
    g_string_append(g_string_append(text, "\"verdict\":\""), whyseq_verdict_name(run->verdict));
    g_string_append_c(text, '"');
    if (run->mark)
        g_string_append_printf(text, ",\"step\":%u", run->mark);
    g_string_append(text, ",\"events\":");
    run_append_json_events(text, run, alphabet);
    g_string_append(text, "}\n");
    return true;
}

static const LineFormat lines = {.take_whole = take_whole};

const Format jsonl_format = {
    .name = "jsonl",
    .extensions = ".jsonl .ndjson .json",
    .recognise = recognise,
    .lines = &lines,
    .write_run = write_run,
};
