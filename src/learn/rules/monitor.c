/* The frame of a monitor: its interface, its names, and how the parts' verdicts combine. */
#include "learn/rules/monitor.h"

static const char opening[] =
    "/* A monitor written by whyseq. It is C99 and needs no heap and no library: include it.\n"
    " *\n"
    " *     run_monitor monitor;\n"
    " *     run_monitor_start(&monitor);\n"
    " *     run_monitor_step(&monitor, run_monitor_event(\"name\"));   for each event\n"
    " *     run_monitor_end(&monitor);\n"
    " *\n"
    " * The last two return the verdict so far. A RUN_EVENT_ constant saves looking up a name.\n"
    " * Compiled with -DRUN_MONITOR_MAIN, it prints the verdict and step of each line of a run\n"
    " * file on standard input. */\n"
    "#ifndef RUN_MONITOR_H\n"
    "#define RUN_MONITOR_H\n\n"
    "#include <stdint.h>\n\n"
    "typedef enum { RUN_UNKNOWN, RUN_PASS, RUN_FAIL, RUN_BLOCKED } run_verdict;\n\n";

static const char public_fields[] =
    "typedef struct {\n"
    "    run_verdict verdict; /* RUN_UNKNOWN after an event that the model never saw. */\n"
    "    uint32_t step;       /* Where the run went wrong, from 1; or 0. */\n"
    "    int32_t rule;        /* The rule that fired, or -1. */\n"
    "    /* The rest is private. */\n"
    "    uint32_t length;\n";

static const char look_up[] =
    "    int32_t low = 0, high = RUN_MONITOR_EVENTS;\n"
    "    while (low < high) {\n"
    "        int32_t middle = (low + high) / 2;\n"
    "        const unsigned char *own = (const unsigned char *)events[middle].name;\n"
    "        const unsigned char *wanted = (const unsigned char *)name;\n"
    "        for (; *own && *own == *wanted; own++)\n"
    "            wanted++;\n"
    "        if (*own == *wanted)\n"
    "            return events[middle].number;\n"
    "        if (*own < *wanted)\n"
    "            low = middle + 1;\n"
    "        else\n"
    "            high = middle;\n"
    "    }\n"
    "    return -1;\n"
    "}\n\n"
    "static inline run_verdict run_monitor_decide(run_monitor *m, run_verdict verdict,\n"
    "                                             uint32_t step, int32_t rule)\n"
    "{\n"
    "    m->step = step;\n"
    "    m->rule = rule;\n"
    "    return m->verdict = verdict;\n"
    "}\n\n";

static const char interface[] = {
#embed "monitor_interface.c.in" suffix(, 0)
};

/* Escapes whatever could end the literal, start a trigraph or depend on the source's encoding. */
static void append_literal(GString *text, const char *string)
{
    g_string_append_c(text, '"');
    for (const char *next = string; *next; next++)
        if (g_ascii_isprint(*next) && !strchr("\"\\?*<", *next))
            g_string_append_c(text, *next);
        else
            g_string_append_printf(text, "\\%03o", (unsigned char)*next);
    g_string_append_c(text, '"');
}

static void append_constants(const MonitorSource *source, GString *text)
{
    size_t count = alphabet_size(source->alphabet);
    g_string_append_printf(text, "#define RUN_MONITOR_EVENTS %zu\n#define RUN_FAILURE_STOPS %d\n\n",
                           count, source->failure_stops);
    for (size_t event = 0; event < count; event++) {
        const char *name = alphabet_name(source->alphabet, event);
        if (source->known[event] != NO_EVENT &&
            name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")] == '\0')
            g_string_append_printf(text, "#define RUN_EVENT_%s %zu\n", name, event);
    }
}

static int compare_names(const void *left, const void *right, void *alphabet)
{
    return strcmp(alphabet_name(alphabet, *(const Event *)left),
                  alphabet_name(alphabet, *(const Event *)right));
}

static void append_look_up(const Alphabet *alphabet, const Event *known, GString *text)
{
    size_t count = alphabet_size(alphabet);
    g_autofree Event *order = g_new(Event, count + 1);
    for (size_t event = 0; event < count; event++)
        order[event] = event;
    qsort_r(order, count, sizeof *order, compare_names, (void *)alphabet);
    g_string_append(text, "/* The number of the event with this name (UTF-8, NFC), or -1. */\n"
                          "static inline int32_t run_monitor_event(const char *name)\n{\n"
                          "    static const struct { const char *name; int32_t number; } "
                          "events[] = {\n");
    for (size_t place = 0; place < count; place++) {
        g_string_append(text, "        {");
        append_literal(text, alphabet_name(alphabet, order[place]));
        g_string_append_printf(text, ", %d},\n",
                               known[order[place]] == NO_EVENT ? -1 : order[place]);
    }
    g_string_append_printf(text, "        {\"\", -1},\n    };\n%s", look_up);
}

static void append_reasons(const GArray *rules, GString *text)
{
    g_string_append(text, "/* The rule that fired, in words; or an empty string. */\n"
                          "static inline const char *run_monitor_reason(const run_monitor *m)\n{\n"
                          "    static const char *const reasons[] = {\n        \"\",\n");
    for (guint rule = 0; rule < rules->len; rule++) {
        g_string_append(text, "        ");
        append_literal(text, g_array_index(rules, RuleSummary, rule).sentence);
        g_string_append(text, ",\n");
    }
    g_string_append(text, "    };\n    return reasons[m->rule + 1];\n}\n\n");
}

void monitor_write(const MonitorSource *source, GString *text)
{
    g_string_append(text, opening);
    append_constants(source, text);
    g_string_append_printf(text, "\n%s    uint8_t registers[%zu];\n", public_fields,
                           MAX(source->guards->register_count, 1));
    monitor_write_pattern_fields(source->patterns, text);
    g_string_append(text, "} run_monitor;\n\n");
    append_reasons(source->explanation->rules, text);
    append_look_up(source->alphabet, source->known, text);
    monitor_write_guards(source->guards, text);
    monitor_write_patterns(source->patterns, source->guards->blocking_count, text);
    g_string_append(text, interface);
}
