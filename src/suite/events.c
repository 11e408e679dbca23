#include "suite/events.h"

static bool add_name(Alphabet *events, GString *name, whyseq_error **error)
{
    const char *trimmed = g_strstrip(name->str);
    bool added = !*trimmed || alphabet_add(events, trimmed, strlen(trimmed), error) != NO_EVENT;
    g_string_truncate(name, 0);
    return added || fail_within(error, "--events: ");
}

static bool add_listed(Alphabet *events, const char *list, whyseq_error **error)
{
    g_autoptr(GString) name = g_string_new(nullptr);
    for (const char *next = list; *next; next++) {
        if (*next == ',' || *next == '\n') {
            if (!add_name(events, name, error))
                return false;
            continue;
        }
        next += next[0] == '\\' && next[1] == ',';
        g_string_append_c(name, *next);
    }
    return add_name(events, name, error);
}

static bool add_alphabet(Alphabet *events, const Alphabet *source, whyseq_error **error)
{
    for (size_t event = 0; source && event < alphabet_size(source); event++) {
        const char *name = alphabet_name(source, event);
        if (alphabet_add(events, name, strlen(name), error) == NO_EVENT)
            return false;
    }
    return true;
}

Graph *graph_of_events(const char *listed, const Alphabet *const *alphabets, size_t count,
                       whyseq_error **error)
{
    g_autoptr(Alphabet) events = alphabet_new();
    if (listed && !add_listed(events, listed, error))
        return nullptr;
    for (size_t index = 0; index < count && !listed; index++)
        if (!add_alphabet(events, alphabets[index], error))
            return nullptr;
    if (!alphabet_size(events)) {
        fail(error, WHYSEQ_ERROR_USAGE,
             "there are no events to make tests of; name them with --events a,b,c, or give a "
             "graph, a model or earlier runs");
        return nullptr;
    }
    g_autoptr(Alphabet) sorted = alphabet_sorted(events);
    return graph_complete(sorted);
}
