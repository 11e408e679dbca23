/* JSON Lines: {"id":"7","verdict":"blocked","step":2,"events":["open","paste"]} */
#include "formats/columns.h"
#include "formats/json_text.h"
#include "formats/labels.h"
#include "formats/lines.h"

/* A string, integer or boolean as text, kept in `scratch`; null is empty. Otherwise NULL. */
static const char *scalar_text(const json_t *value, GString *scratch)
{
    if (json_is_string(value))
        return json_string_value(value);
    if (json_is_integer(value)) {
        g_string_printf(scratch, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        return scratch->str;
    }
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    return json_is_null(value) ? "" : NULL;
}

/* Finds the members by the same names as a table's columns. */
static bool find_members(json_t *object, const ReadOptions *options, json_t *members[ROLE_COUNT],
                         whyseq_error **error)
{
    g_autofree const char **keys = g_new(const char *, json_object_size(object) + 1);
    size_t count = 0;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        keys[count++] = json_object_iter_key(at);
    Columns columns = columns_find(keys, count, options);
    for (Role role = 0; role < ROLE_COUNT; role++)
        members[role] =
            columns.of[role] == NO_COLUMN ? NULL : json_object_get(object, keys[columns.of[role]]);
    return members[ROLE_EVENTS] ||
           fail(error, WHYSEQ_ERROR_INPUT,
                "each line must be an object with \"events\", as in {\"events\":[\"open\"]}; name "
                "another key with --events-column, or another format with --from");
}

static bool take_events(const json_t *events, Alphabet *alphabet, Draft *draft,
                        whyseq_error **error)
{
    if (json_is_string(events))
        return events_from_text(json_string_value(events), json_string_length(events), alphabet,
                                &draft->buffer, error);
    bool valid = json_is_array(events);
    for (size_t index = 0; valid && index < json_array_size(events); index++) {
        const json_t *item = json_array_get(events, index);
        valid = json_is_string(item) || json_is_integer(item);
        const char *name = scalar_text(item, draft->id);
        if (valid && !event_buffer_add(&draft->buffer, alphabet, name, strlen(name), error))
            return false;
    }
    return valid || fail(error, WHYSEQ_ERROR_INPUT, "\"events\" must be a list of names");
}

static bool take_step(json_t *object, EventBuffer *buffer, whyseq_error **error)
{
    const char *key;
    json_t *step;
    json_object_foreach (object, key, step) {
        if (g_ascii_strcasecmp(key, "step") != 0 || json_is_null(step))
            continue;
        double number = json_number_value(step);
        if (number < 1 || number > (double)buffer->length || number != (uint32_t)number)
            return fail(error, WHYSEQ_ERROR_INPUT,
                        "\"step\" must be null or a number from 1 to the run's %zu steps",
                        buffer->length);
        buffer->mark = (uint32_t)number;
    }
    return true;
}

static bool take_whole(Line line, Draft *draft, const Reading *reading, whyseq_error **error)
{
    size_t length = (size_t)(line.end - line.at);
    json_error_t cause;
    g_autoptr(json_t) object = json_loadb(line.at, length, JSON_REJECT_DUPLICATES, &cause);
    if (!object && !g_utf8_validate_len(line.at, length, NULL))
        return fail_not_text(line.at, length, error);
    if (!object)
        return fail(
            error, WHYSEQ_ERROR_INPUT,
            "the line is not one whole JSON object: %s; if the file is not JSON Lines, name "
            "its format with --from",
            cause.text);
    json_t *members[ROLE_COUNT];
    if (!find_members(object, reading->options, members, error) ||
        !take_events(members[ROLE_EVENTS], reading->sink->runs->alphabet, draft, error) ||
        !take_step(object, &draft->buffer, error))
        return false;
    const char *label = members[ROLE_VERDICT] ? scalar_text(members[ROLE_VERDICT], draft->id) : "";
    if (!label)
        return fail(error, WHYSEQ_ERROR_INPUT, "the verdict must be a word, such as \"pass\"");
    if (!label_parse(label, reading->options, &draft->run.verdict, error))
        return false;
    if (!members[ROLE_ID] || json_is_null(members[ROLE_ID]))
        return true;
    const char *id = scalar_text(members[ROLE_ID], draft->id);
    if (id)
        draft->run.id = g_string_assign(draft->id, id)->str;
    return id || fail(error, WHYSEQ_ERROR_INPUT, "the id must be text or a whole number");
}

static bool is_object(Line line)
{
    if (*line.at++ != '{')
        return false;
    line_skip_blanks(&line);
    return *line.at == '"' && line.end[-1] == '}';
}

static bool recognise(const char *start, size_t length)
{
    return sample_lines(start, length, is_object).first_fits;
}

static bool write_run(const Run *run, const Alphabet *alphabet, GString *text,
                      G_GNUC_UNUSED whyseq_error **error)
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
    g_string_append(text, ",\"events\":[");
    for (uint32_t step = 0; step < run->length; step++)
        append_quoted(step ? g_string_append_c(text, ',') : text,
                      alphabet_name(alphabet, run->events[step]));
    g_string_append(text, "]}\n");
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
