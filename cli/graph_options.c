#include "graph_options.h"

/* One option serves both the runs and the graph. */
#define ENCODING "encoding"

const whyseq_option *with_graph_options(const whyseq_option *table)
{
    static GArray *joined;
    joined = joined ? g_array_set_size(joined, 0) : g_array_new(true, false, sizeof *table);
    const whyseq_option *tables[] = {table, whyseq_graph_options()};
    for (size_t index = 0; index < G_N_ELEMENTS(tables); index++)
        for (const whyseq_option *option = tables[index]; option->name; option++)
            if (!g_str_equal(option->name, ENCODING))
                g_array_append_vals(joined, option, 1);
    return (const whyseq_option *)joined->data;
}

whyseq_settings *settings_for(const Invocation *invocation, const whyseq_option *table)
{
    whyseq_settings *settings = whyseq_settings_new();
    for (const whyseq_option *option = table; option->name; option++) {
        const char *value = whyseq_settings_get(invocation->library, option->name);
        if (value)
            whyseq_settings_set(settings, option->name, value);
    }
    return settings;
}

bool read_graph(const Invocation *invocation, const char *path, whyseq_graph **graph)
{
    if (!path)
        return true;
    g_autoptr(whyseq_settings) settings = settings_for(invocation, whyseq_graph_options());
    const char *encoding = whyseq_settings_get(invocation->reading, ENCODING);
    if (encoding)
        whyseq_settings_set(settings, ENCODING, encoding);
    *graph = whyseq_graph_read(path, settings, invocation->control, invocation->error);
    return *graph;
}
