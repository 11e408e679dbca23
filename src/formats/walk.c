#include "formats/walk.h"

#include "formats/words.h"

static void clear_element(void *element)
{
    g_free(((WalkElement *)element)->name);
}

GArray *walk_new(void)
{
    GArray *walk = g_array_new(false, false, sizeof(WalkElement));
    g_array_set_clear_func(walk, clear_element);
    return walk;
}

void walk_append(GArray *walk, const char *name, bool failed)
{
    WalkElement element = {g_strdup(name ? name : ""), failed};
    g_array_append_val(walk, element);
}

/* 'e' or 'v' by GraphWalker's convention for names, else 0. */
static char kind_by_name(const GArray *walk, size_t index)
{
    const char *name = g_array_index(walk, WalkElement, index).name;
    char letter = g_ascii_tolower(name[0]);
    return (letter == 'e' || letter == 'v') && name[1] == '_' ? letter : 0;
}

/* Counts back from the first conventional name; with none, from the end, which is a vertex. */
static bool starts_with_edge(const GArray *walk)
{
    for (size_t index = 0; index < walk->len; index++)
        if (kind_by_name(walk, index))
            return (kind_by_name(walk, index) == 'e') == (index % 2 == 0);
    return walk->len % 2 == 0;
}

bool walk_add_run(const GArray *walk, Run run, const Reading *reading, whyseq_error **error)
{
    g_auto(EventBuffer) buffer = {0};
    bool is_edge = !starts_with_edge(walk);
    for (size_t index = 0; index < walk->len; index++) {
        const WalkElement *element = &g_array_index(walk, WalkElement, index);
        is_edge = kind_by_name(walk, index) ? kind_by_name(walk, index) == 'e' : !is_edge;
        if (*element->name && (is_edge || reading->options->vertices) &&
            !event_buffer_add(&buffer, reading->sink->runs->alphabet, element->name,
                              strlen(element->name), error))
            return fail_within_line(error, reading->input, run.line);
        if (element->failed && run.verdict != WHYSEQ_FAIL) {
            run.verdict = WHYSEQ_FAIL;
            buffer.mark = (uint32_t)buffer.length;
        }
    }
    event_buffer_lend(&buffer, &run);
    return sink_add(reading, &run, error);
}
