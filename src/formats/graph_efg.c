/* GUITAR's event-flow graph: a list of events, then a square matrix of which may follow which. */
#include "formats/graph_format.h"
#include "formats/xml.h"

/* The vertex of event N is N + 1. */
typedef struct {
    const GraphReading *reading;
    XmlReader xml;
    whyseq_error *error;
    char *event_id;
    bool is_initial, any_initial;
    uint32_t row, column;
} EfgReader;

static uint32_t event_count(const EfgReader *reader)
{
    return reader->reading->graph->vertices->len - 1;
}

#define fail_here(reader, ...)                                                                     \
    fail_at(&(reader)->error, (reader)->reading->input, (reader)->xml.line, __VA_ARGS__)

static void add_initial(Graph *graph, Event event)
{
    graph_add_arc(graph, (Arc){graph->start, event + 1, NO_INDEX, event});
}

static bool end_event(EfgReader *reader)
{
    g_autofree char *id = g_steal_pointer(&reader->event_id);
    if (!id || !*id)
        return fail_here(reader, "an <Event> has no <EventId>; give each event one");
    Graph *graph = reader->reading->graph;
    Event event = graph_reading_event(reader->reading, id, &reader->error);
    if (event == NO_EVENT)
        return false;
    if (event != event_count(reader))
        return fail_here(reader, "two events have the id %s; give each its own", id);
    graph_add_vertex(graph, id);
    const char *start = reader->reading->options->start;
    if (start ? g_str_equal(start, id) : reader->is_initial) {
        add_initial(graph, event);
        reader->any_initial = true;
    }
    reader->is_initial = false;
    return true;
}

/* 1 is "follows" and 2 is "reaches", which opens a menu or window. Both are edges. */
static bool end_cell(EfgReader *reader, const char *value)
{
    if (value[0] < '0' || value[0] > '2' || value[1])
        return fail_here(reader, "a cell holds \"%.40s\"; it must be 0, 1 or 2", value);
    uint32_t column = reader->column++;
    if (value[0] != '0' && reader->row < event_count(reader) && column < event_count(reader))
        graph_add_follower(reader->reading->graph, reader->row + 1, column + 1, (Event)column);
    return true;
}

static bool end_row(EfgReader *reader)
{
    if (reader->column != event_count(reader))
        return fail_here(reader, "row %u has %u cells, but needs one for each of the %u events",
                         reader->row + 1, reader->column, event_count(reader));
    reader->row++;
    reader->column = 0;
    return true;
}

static bool end_named(EfgReader *reader, const char *name, const char *value)
{
    if (g_str_equal(name, "E"))
        return end_cell(reader, value);
    if (g_str_equal(name, "Row"))
        return end_row(reader);
    if (g_str_equal(name, "Event"))
        return end_event(reader);
    if (g_str_equal(name, "EventId") && !reader->event_id)
        reader->event_id = g_strdup(value);
    if (g_str_equal(name, "Initial"))
        reader->is_initial = !g_ascii_strcasecmp(value, "true") || g_str_equal(value, "1");
    return true;
}

static const char *local_name(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

static bool start_element(void *context, const char *name)
{
    EfgReader *reader = context;
    return reader->xml.depth > 1 || g_str_equal(local_name(name), "EFG") ||
           fail_here(reader, "this XML starts with <%s>, not <EFG>; " GRAPH_FORMATS, name);
}

static bool end_element(void *context, const char *name, const char *content)
{
    return end_named(context, local_name(name), content);
}

static bool parse(EfgReader *reader)
{
    const GraphReading *reading = reader->reading;
    g_autoptr(whyseq_error) cause = nullptr;
    if (!xml_read(&reader->xml, reading->text, reading->length, &cause))
        return fail_here(reader, "%s", whyseq_error_message(cause));
    if (reader->row != event_count(reader))
        return fail_here(reader, "the matrix has %u rows, but needs one for each of the %u events",
                         reader->row, event_count(reader));
    if (reader->any_initial || !event_count(reader))
        return true;
    if (reading->options->start)
        return fail_start(&reader->error, reading);
    job_note(reading->job, "%s: no event is marked initial, so a test may start with any",
             input_name(reading->input));
    for (uint32_t event = 0; event < event_count(reader); event++)
        add_initial(reading->graph, (Event)event);
    return true;
}

bool graph_read_efg(const GraphReading *reading, whyseq_error **error)
{
    EfgReader reader = {reading, .xml = {start_element, end_element, &reader}};
    bool parsed = parse(&reader);
    g_free(reader.event_id);
    return parsed || fail_with(error, reader.error);
}
