#include "formats/walk.h"

#include "formats/growth.h"

typedef enum {
    UNTOLD,
    EDGE,
    VERTEX,
} Kind;

typedef struct {
    Event name; /* Among the walk's own names; NO_EVENT if it has none. */
    uint8_t kind;
    bool failed;
} Element;

struct Walk {
    const Reading *reading;
    Alphabet *names;
    Growth elements;
    bool has_guessed;
};

Walk *walk_new(const Reading *reading)
{
    Walk *walk = g_new(Walk, 1);
    *walk = (Walk){reading, alphabet_new()};
    return walk;
}

void walk_free(Walk *walk)
{
    alphabet_free(walk->names);
    growth_clear(&walk->elements);
    g_free(walk);
}

/* By GraphWalker's conventions: names such as e_Open and v_Main, else ids such as e3 and v0 (n0 in
 * GraphML). Only an edge can lack a name. */
static Kind tell_kind(Word name, Word id)
{
    char letter = name.length > 1 && name.text[1] == '_' ? lower_case(*name.text) : '\0';
    uint64_t number;
    if (letter != 'e' && letter != 'v' && id.length > 1 &&
        word_is_count((Word){id.text + 1, id.length - 1}, &number))
        letter = *id.text == 'n' ? 'v' : *id.text;
    return letter == 'v' ? VERTEX : letter == 'e' || name.length == 0 ? EDGE : UNTOLD;
}

bool walk_append(Walk *walk, Word name, Word id, bool failed, whyseq_error **error)
{
    Element *element = run_check_length(walk->elements.count / 2, error)
                           ? growth_add(&walk->elements, 1, sizeof(Element), error)
                           : nullptr;
    if (!element)
        return false;
    *element =
        (Element){name.length ? alphabet_add(walk->names, name.text, name.length, error) : NO_EVENT,
                  (uint8_t)tell_kind(name, id), failed};
    return name.length == 0 || element->name != NO_EVENT;
}

/* Counts back from the first element of a known kind; with none, from the end, where GraphWalker
 * stops at a vertex. */
static bool starts_with_edge(Walk *walk)
{
    const Element *elements = walk->elements.items;
    size_t count = walk->elements.count;
    for (size_t index = 0; index < count; index++)
        if (elements[index].kind != UNTOLD)
            return (elements[index].kind == EDGE) == (index % 2 == 0);
    if (count > 0 && !walk->has_guessed && !walk->reading->options->vertices) {
        walk->has_guessed = true;
        job_note(walk->reading->job,
                 "%s: no name starts with e_ or v_, so every other step is taken as an edge, and "
                 "the last, '%s', as a vertex; --vertices keeps both",
                 input_name(walk->reading->input),
                 alphabet_name(walk->names, elements[count - 1].name));
    }
    return count % 2 == 0;
}

bool walk_add_run(Walk *walk, Run run, whyseq_error **error)
{
    const Reading *reading = walk->reading;
    g_auto(EventBuffer) buffer = {};
    bool is_edge = !starts_with_edge(walk);
    for (size_t index = 0; index < walk->elements.count; index++) {
        Element element = ((const Element *)walk->elements.items)[index];
        is_edge = element.kind == UNTOLD ? !is_edge : element.kind == EDGE;
        if (element.name != NO_EVENT && (is_edge || reading->options->vertices)) {
            const char *name = alphabet_name(walk->names, element.name);
            if (!event_buffer_add(&buffer, reading->sink->runs->alphabet, name, strlen(name),
                                  error))
                return fail_within_line(error, reading->input, run.line);
        }
        if (element.failed && run.verdict != WHYSEQ_FAIL) {
            run.verdict = WHYSEQ_FAIL;
            buffer.mark = (uint32_t)buffer.length;
        }
    }
    walk->elements.count = 0;
    event_buffer_lend(&buffer, &run);
    return sink_add(reading, &run, error);
}
