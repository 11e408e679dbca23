/* Chrome's trace event JSON, as uftrace writes too: one run, of everything that begins, by time. */
#include <math.h>

#include "formats/json_text.h"

/* Durations, complete events, instants, marks, and their asynchronous kinds. */
#define BEGINNING_PHASES "BXiIRbnS"

typedef struct {
    double start;
    float duration; /* Infinite if it is not given. */
    uint32_t position;
    Event event;
} Beginning;

/* uftrace's linux: events are the kernel's scheduling, which differs from run to run. */
static bool is_noise(Word name)
{
    static const char prefix[] = "linux:";
    return name.length >= strlen(prefix) && memcmp(name.text, prefix, strlen(prefix)) == 0;
}

static bool add_beginning(const Reading *reading, Growth *beginnings, Word name,
                          Beginning beginning, whyseq_error **error)
{
    beginning.position = (uint32_t)beginnings->count;
    beginning.event = alphabet_add(reading->sink->runs->alphabet, name.text, name.length, error);
    if (beginning.event == NO_EVENT || !run_check_length(beginnings->count + 1, error))
        return false;
    Beginning *place = growth_add(beginnings, 1, sizeof beginning, error);
    if (place)
        *place = beginning;
    return place;
}

static bool take_event(JsonText *json, Growth *beginnings, whyseq_error **error)
{
    const Token *item = json_text_next(json, error);
    if (!item)
        return false;
    Word phase = word_trimmed(token_raw(token_member(item, "ph")));
    if (phase.length != 1)
        return (token_is_object(item) && item->extent == 1) ||
               json_text_fail(json, item, "the trace event needs a \"ph\" of one letter", error);
    if (!strchr(BEGINNING_PHASES, *phase.text))
        return true;
    Word name = token_name(token_member(item, "name"), json->scratch);
    double start, duration;
    if (!name.text || !token_number(token_member(item, "ts"), &start))
        return json_text_fail(json, item, "the trace event needs a \"name\" and a numeric \"ts\"",
                              error);
    if (!token_number(token_member(item, "dur"), &duration))
        duration = INFINITY;
    return is_noise(name) ||
           add_beginning(json->reading, beginnings, name, (Beginning){start, (float)duration},
                         error) ||
           fail_within_line(error, json->reading->input, json_text_line(json, item));
}

/* The format lets the last comma stand, and lets a bare list go unclosed, for programs that die. */
static bool take_events(JsonText *json, Growth *beginnings, bool is_bare, whyseq_error **error)
{
    if (!json_text_take(json, '['))
        return json_text_fail(
            json, nullptr, "a Chrome trace is a list of events, or an object with \"traceEvents\"",
            error);
    while (!json_text_take(json, ']') && (json_text_has_more(json) || !is_bare)) {
        if (!take_event(json, beginnings, error))
            return false;
        json_text_take(json, ',');
    }
    return true;
}

static bool take_members(JsonText *json, Growth *beginnings, whyseq_error **error)
{
    bool has_events = false;
    while (!json_text_take(json, '}')) {
        const Token *key = json_text_next(json, error);
        bool is_events = token_says(key, "traceEvents");
        if (key && !json_text_take(json, ':'))
            return json_text_fail(json, nullptr, "this is not valid JSON: expected a colon", error);
        if (!key || (is_events ? !take_events(json, beginnings, false, error)
                               : !json_text_next(json, error)))
            return false;
        has_events |= is_events;
        json_text_take(json, ',');
    }
    return has_events || json_text_fail(json, nullptr, "the trace has no \"traceEvents\"", error);
}

/* Of two that begin at once, the longer holds the other. */
static int compare_beginnings(const void *left_item, const void *right_item)
{
    const Beginning *left = left_item, *right = right_item;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    if (left->duration != right->duration)
        return left->duration > right->duration ? -1 : 1;
    return left->position < right->position ? -1 : 1;
}

static bool add_run(const Reading *reading, Beginning *beginnings, size_t count,
                    whyseq_error **error)
{
    size_t in_order = 1;
    while (in_order < count &&
           compare_beginnings(&beginnings[in_order - 1], &beginnings[in_order]) < 0)
        in_order++;
    if (in_order < count)
        qsort(beginnings, count, sizeof *beginnings, compare_beginnings);
    g_autofree Event *events = allocate_large(count, sizeof(Event), "a run", error);
    if (!events)
        return false;
    for (size_t step = 0; step < count; step++)
        events[step] = beginnings[step].event;
    g_autofree char *id = input_stem(reading->input);
    return sink_add(reading, &(Run){events, (uint32_t)count, .line = 1, .id = id}, error);
}

static bool take_trace(JsonText *json, whyseq_error **error)
{
    g_auto(Growth) beginnings = {};
    if (json_text_take(json, '{') ? !take_members(json, &beginnings, error)
                                  : !take_events(json, &beginnings, true, error))
        return false;
    if (json_text_has_more(json))
        return json_text_fail(json, nullptr,
                              "more follows the trace; give each trace a file of its own", error);
    return add_run(json->reading, beginnings.items, beginnings.count, error);
}

static bool read_trace(const Reading *reading, whyseq_error **error)
{
    return json_text_read(reading, take_trace, error);
}

static bool recognise(const char *start, size_t length)
{
    return sample_has_key(start, length, '{', "traceEvents") ||
           sample_has_key(start, length, '[', "ph");
}

const Format chrome_trace_format = {
    .name = "chrome",
    .extensions = ".json",
    .recognise = recognise,
    .read = read_trace,
};
