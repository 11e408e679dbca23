#include "formats/graph_format.h"

const whyseq_option graph_options[] = {
    {"guards", WHYSEQ_OPTION_CHOICE, "ignore|avoid", "ignore",
     "GraphWalker's guards are not evaluated: take guarded edges as if open, or never",
     offsetof(GraphOptions, guards)},
    {"dot-events", WHYSEQ_OPTION_CHOICE, "auto|nodes|labels|inputs", "auto",
     "The events of a DOT graph: its nodes, its edge labels, or the inputs of input/output labels",
     offsetof(GraphOptions, dot_events)},
    {"start", WHYSEQ_OPTION_TEXT, "NAME", nullptr,
     "The node, event or GraphWalker element at which tests start, instead of the graph's own",
     offsetof(GraphOptions, start)},
    {"encoding", WHYSEQ_OPTION_TEXT, "NAME", nullptr, "Encoding of a graph that is not UTF-8",
     offsetof(GraphOptions, encoding)},
    {},
};

bool fail_graph(whyseq_error **error, const GraphReading *reading, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, WHYSEQ_ERROR_INPUT, "%s: %s", input_name(reading->input), cause);
}

bool fail_start(whyseq_error **error, const GraphReading *reading)
{
    return fail_graph(error, reading, "--start %s names nothing in this graph; check its spelling",
                      reading->options->start);
}

Event graph_reading_event(const GraphReading *reading, const char *name, whyseq_error **error)
{
    Event event = alphabet_add(reading->graph->alphabet, name, strlen(name), error);
    if (event == NO_EVENT)
        fail_within(error, "%s: ", input_name(reading->input));
    return event;
}

static bool parse(const GraphReading *reading, whyseq_error **error)
{
    switch (reading->text[strspn(reading->text, " \t\r\n")]) {
    case '\0':
        return true;
    case '<':
        return graph_read_efg(reading, error);
    case '{':
    case '[':
        return graph_read_graphwalker(reading, error);
    default:
        return graph_read_dot(reading, error);
    }
}

Graph *graph_read(Input *input, const whyseq_settings *settings, const Job *job,
                  whyseq_error **error)
{
    GraphOptions options = {};
    if (!whyseq_settings_read(settings, graph_options, &options, error))
        return nullptr;
    size_t length;
    g_autofree char *text = input_read_all(input, &length, error);
    g_autoptr(Graph) graph = graph_new();
    graph_add_vertex(graph, "the start");
    GraphReading reading = {.input = input,
                            .text = text,
                            .length = length,
                            .options = &options,
                            .job = job,
                            .graph = graph};
    if (!text || !parse(&reading, error))
        return nullptr;
    if (!alphabet_size(graph->alphabet)) {
        fail_graph(error, &reading,
                   "the graph is empty: it has no events to make tests of; check the tool that "
                   "wrote it");
        return nullptr;
    }
    graph_finish(graph);
    return g_steal_pointer(&graph);
}
