#include "whyseq/graph.h"

#include "formats/graph_format.h"

const whyseq_option *whyseq_graph_options(void)
{
    return graph_options;
}

whyseq_graph *whyseq_graph_read(const char *path, const whyseq_settings *settings,
                                const whyseq_control *control, whyseq_error **error)
{
    g_auto(Job) job = job_begin(control);
    g_autoptr(Input) input = input_open(path, whyseq_settings_get(settings, "encoding"), error);
    return input ? graph_read(input, settings, &job, error) : nullptr;
}

void whyseq_graph_free(whyseq_graph *graph)
{
    graph_free(graph);
}

size_t whyseq_graph_event_count(const whyseq_graph *graph)
{
    return alphabet_size(graph->alphabet);
}

size_t whyseq_graph_edge_count(const whyseq_graph *graph)
{
    return graph->edges->len;
}
