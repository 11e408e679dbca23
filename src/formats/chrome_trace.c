/* Chrome's trace event JSON, as uftrace writes too: one run, of everything that begins, by time. */
#include "formats/json_text.h"

typedef struct {
    double start, duration;
    Event event;
} Beginning;

/* Moves past the `[` that opens the events, which are the whole file or its "traceEvents". */
static bool find_events(JsonText *text, bool *bare, whyseq_error **error)
{
    *bare = !json_text_take(text, '{');
    while (!*bare && json_text_peek(text) == '"') {
        g_autoptr(json_t) key = json_text_next(text, error);
        if (!key)
            return false;
        if (!json_text_take(text, ':') || g_str_equal(json_string_value(key), "traceEvents"))
            break;
        g_autoptr(json_t) skipped = json_text_next(text, error);
        if (!skipped)
            return false;
        json_text_take(text, ',');
    }
    return json_text_take(text, '[') ||
           fail_at(error, text->input, text->line,
                   "a Chrome trace is a list of events, or an object with \"traceEvents\"");
}

static bool take_event(JsonText *text, const Reading *reading, GArray *beginnings,
                       whyseq_error **error)
{
    uint64_t line = text->line;
    g_autoptr(json_t) item = json_text_next(text, error);
    if (!item)
        return false;
    const char *phase = json_member_text(item, "ph"), *name = json_member_text(item, "name");
    const json_t *start = json_object_get(item, "ts");
    if (!phase)
        return json_object_size(item) == 0 ||
               fail_at(error, reading->input, line, "the trace event has no \"ph\"");
    /* uftrace's linux: events are the kernel's scheduling, which differs from run to run. */
    if (strlen(phase) != 1 || !strchr("BXiI", *phase) || (name && g_str_has_prefix(name, "linux:")))
        return true;
    if (!name || !json_is_number(start))
        return fail_at(error, reading->input, line,
                       "the trace event needs a \"name\" and a \"ts\"");
    Beginning beginning = {json_number_value(start),
                           json_number_value(json_object_get(item, "dur")),
                           sink_event(reading, name, strlen(name), line, error)};
    g_array_append_val(beginnings, beginning);
    return beginning.event != NO_EVENT;
}

/* Of two that begin at once, the longer holds the other. */
static int compare_beginnings(const void *left_item, const void *right_item)
{
    const Beginning *left = left_item, *right = right_item;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    return (left->duration < right->duration) - (left->duration > right->duration);
}

static bool read_trace(const Reading *reading, whyseq_error **error)
{
    g_auto(JsonText) text = {0};
    bool bare;
    if (!json_text_open(&text, reading->input, error) || !find_events(&text, &bare, error))
        return false;
    g_autoptr(GArray) beginnings = g_array_new(false, false, sizeof(Beginning));
    /* The format lets a bare list go unclosed, for programs that die while tracing. */
    while (!json_text_take(&text, ']') && (json_text_peek(&text) || !bare)) {
        if (!take_event(&text, reading, beginnings, error))
            return false;
        json_text_take(&text, ',');
    }
    g_array_sort(beginnings, compare_beginnings);
    g_autofree Event *events = g_new(Event, beginnings->len);
    for (size_t step = 0; step < beginnings->len; step++)
        events[step] = g_array_index(beginnings, Beginning, step).event;
    g_autofree char *id = input_stem(reading->input);
    return sink_add(reading, &(Run){events, beginnings->len, .line = 1, .id = id}, error);
}

static bool recognise(const char *start, size_t length)
{
    return sample_opens_with(start, length, "{", "\"traceEvents\"") ||
           sample_opens_with(start, length, "[", "\"ph\"");
}

const Format chrome_trace_format = {
    .name = "chrome",
    .extensions = ".json",
    .recognise = recognise,
    .read = read_trace,
};
