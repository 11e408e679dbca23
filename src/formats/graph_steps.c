/* A path through a graph, as the steps that `altwalker walk` takes. */
#include "formats/graph_format.h"
#include "runs/spelling.h"

static void append_step(GString *text, const GraphElement *element)
{
    g_string_append(text, text->str[text->len - 1] == '[' ? "{\"id\":" : ",{\"id\":");
    append_quoted(text, element->id);
    g_string_append(text, ",\"name\":");
    if (element->name)
        append_quoted(text, element->name);
    else
        g_string_append(text, "null");
    g_string_append(text, ",\"modelName\":");
    append_quoted(text, element->model);
    g_string_append_c(text, '}');
}

/* For an event that no GraphWalker model names. AltWalker passes over a vertex with no name. */
static void append_plain_steps(GString *text, const Graph *graph, Event event)
{
    g_autofree char *id = g_strdup_printf("e%u", event);
    append_step(text, &(GraphElement){id, alphabet_name(graph->alphabet, event), "Default"});
    append_step(text, &(GraphElement){"v0", nullptr, "Default"});
}

void graph_append_steps(const Graph *graph, const GArray *path, GString *text)
{
    g_string_append_c(text, '[');
    const char *last_vertex = nullptr;
    for (uint32_t index = 0; index < path->len; index++) {
        const Arc *arc = graph_arc(graph, g_array_index(path, uint32_t, index));
        const Edge *edge = arc->edge == NO_INDEX ? nullptr : graph_edge(graph, arc->edge);
        if (!edge || !edge->self.id) {
            append_plain_steps(text, graph, arc->event);
            continue;
        }
        /* The source is a step of its own at the start, and after a jump between shared states. */
        if (arc->from != 0 && edge->source.id != last_vertex)
            append_step(text, &edge->source);
        append_step(text, &edge->self);
        append_step(text, &edge->target);
        last_vertex = edge->target.id;
    }
    g_string_append(text, "]\n");
}
