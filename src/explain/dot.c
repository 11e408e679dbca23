#include "explain/dot.h"

#include "explain/phrases.h"
#include "explain/traffic.h"

#define RED "\"#c62828\""
#define MOST_NAMES 12
#define LONGEST_NAME 40
#define LABEL_WIDTH 22
/* In bytes. Graphviz refuses a string of 16 KiB, and escapes take room. */
#define LONGEST_LABEL 2000
/* Above this many states, edges to one shared end would cross the whole picture. */
#define SHARED_END_LIMIT 10
/* Stands for all the states that are not drawn. */
#define ELSEWHERE UINT32_MAX

typedef struct {
    const Drawing *drawing;
    GString *text;
    const float *traffic;
    const bool *drawn;
    bool private_ends;
    double heaviest; /* The most traffic between two different states. */
    unsigned drew;
} Canvas;

/* The parallel edges from one state to another. */
typedef struct {
    uint32_t target;
    GArray *events;
    double traffic;
} Bundle;

void dot_append_label(GString *text, const char *words, size_t width)
{
    const char *line_end = width ? "\\l" : "\\n";
    g_string_append_c(text, '"');
    size_t column = 0;
    const char *at = words;
    for (; *at && at - words < LONGEST_LABEL; at = g_utf8_next_char(at), column++) {
        gunichar letter = g_utf8_get_char(at);
        if (letter == '\n' ||
            (letter == ' ' && width && column + strcspn(at + 1, " \n") >= width)) {
            g_string_append(text, line_end);
            column = SIZE_MAX;
        } else if (letter == '"' || letter == '\\') {
            g_string_append_printf(text, "\\%c", *at);
        } else if (strchr("&<>", *at)) {
            g_string_append_printf(text, "&#%u;", letter);
        } else {
            bool fit_for_xml = !g_unichar_iscntrl(letter) && (letter | 1) != 0xffff;
            g_string_append_unichar(text, fit_for_xml ? letter : 0xfffd);
        }
    }
    g_string_append_printf(text, "%s%s\"", *at ? "…" : "", width && *words ? line_end : "");
}

static void clear_bundle(void *bundle)
{
    g_array_unref(((Bundle *)bundle)->events);
}

static GArray *bundle_edges(const Canvas *canvas, uint32_t state)
{
    const Dfa *dfa = canvas->drawing->dfa;
    GArray *bundles = g_array_new(false, false, sizeof(Bundle));
    g_array_set_clear_func(bundles, clear_bundle);
    for (Event event = 0; event < dfa->event_count; event++) {
        uint32_t target = dfa_step(dfa, state, event);
        target = canvas->drawn[target] ? target : ELSEWHERE;
        guint index = 0;
        while (index < bundles->len && g_array_index(bundles, Bundle, index).target != target)
            index++;
        if (index == bundles->len)
            g_array_append_vals(bundles, &(Bundle){target, g_array_new(0, 0, sizeof event)}, 1);
        Bundle *bundle = &g_array_index(bundles, Bundle, index);
        g_array_append_val(bundle->events, event);
        bundle->traffic += canvas->traffic[(size_t)state * dfa->event_count + event];
    }
    return bundles;
}

/* The bundle that is large enough to stand for "all the rest", or NULL. */
static const Bundle *remainder_of(const GArray *bundles, uint32_t state)
{
    const Bundle *remainder = NULL;
    size_t largest = 2;
    for (guint index = 0; index < bundles->len; index++) {
        const Bundle *bundle = &g_array_index(bundles, Bundle, index);
        /* Loops are favoured, as they then need no line at all. */
        size_t size = bundle->target == state ? 2 * bundle->events->len : bundle->events->len - 1;
        if (size > largest) {
            largest = size;
            remainder = bundle;
        }
    }
    return remainder;
}

static char *list_names(const GArray *events, const Alphabet *alphabet)
{
    GString *names = g_string_new(NULL);
    size_t shown = events->len > MOST_NAMES ? MOST_NAMES - 2 : events->len, line_start = 0;
    for (size_t index = 0; index < shown; index++) {
        g_autofree char *word =
            shorten(alphabet_word(alphabet, g_array_index(events, Event, index)), LONGEST_NAME);
        bool wrap = index && names->len - line_start + strlen(word) > LABEL_WIDTH;
        g_string_append(names, wrap ? ",\n" : index ? ", " : "");
        line_start = wrap ? names->len : line_start;
        g_string_append(names, word);
    }
    if (shown < events->len)
        g_string_append_printf(names, "\n(and %zu more)", events->len - shown);
    return g_string_free(names, false);
}

static bool is_bad_end(const Dfa *dfa, uint32_t state)
{
    return verdict_is_bad(dfa->verdicts[state]) && dfa_is_sink(dfa, state);
}

static void append_node(Canvas *canvas, const char *name, uint32_t state)
{
    const Dfa *dfa = canvas->drawing->dfa;
    g_string_append_printf(canvas->text, "  %s [", name);
    if (state == ELSEWHERE) {
        g_string_append(canvas->text, "label=\"…\" shape=plain style=\"\"");
    } else if (is_bad_end(dfa, state)) {
        g_string_append_printf(canvas->text,
                               "label=\"%s\" shape=box style=\"filled,rounded\" height=0.3 "
                               "fontcolor=white color=" RED " fillcolor=" RED,
                               whyseq_verdict_name(dfa->verdicts[state]));
    } else {
        if (state == dfa->start)
            g_string_append(canvas->text, "label=\"start\" penwidth=2");
        else
            g_string_append_printf(canvas->text, "label=\"s%u\"", state);
        if (verdict_is_bad(dfa->verdicts[state])) {
            g_string_append(canvas->text, " peripheries=2 color=" RED " fillcolor=\"#f9cfcf\"");
            canvas->drew |= DREW_FAILING_STATES;
        }
    }
    g_string_append(canvas->text, "]\n");
}

static bool has_shared_node(const Canvas *canvas, uint32_t state)
{
    return state != ELSEWHERE && canvas->drawn[state] &&
           !(canvas->private_ends && is_bad_end(canvas->drawing->dfa, state));
}

static char *node_name(const Canvas *canvas, uint32_t state, uint32_t source)
{
    size_t number = canvas->drawing->number;
    if (has_shared_node(canvas, state))
        return g_strdup_printf("s%zu_%u", number, state);
    return g_strdup_printf("s%zu_%u_from_%u", number, state, source);
}

static void append_edge(Canvas *canvas, uint32_t state, const Bundle *bundle, const char *label)
{
    g_autofree char *source = node_name(canvas, state, state);
    g_autofree char *target = node_name(canvas, bundle->target, state);
    if (!has_shared_node(canvas, bundle->target))
        append_node(canvas, target, bundle->target);
    g_string_append_printf(canvas->text, "  %s -> %s [label=", source, target);
    dot_append_label(canvas->text, label, 0);
    double share = canvas->heaviest ? bundle->traffic / canvas->heaviest : 0;
    bool heavy = share >= 0.3;
    if (heavy)
        g_string_append_printf(canvas->text, " penwidth=%s weight=4", share >= 0.7 ? "3" : "2");
    if (bundle->target != ELSEWHERE && is_bad_end(canvas->drawing->dfa, bundle->target))
        g_string_append(canvas->text, " color=" RED " fontcolor=" RED);
    else if (heavy)
        g_string_append(canvas->text, " color=\"#27364b\"");
    g_string_append(canvas->text, "]\n");
}

static void append_edges(Canvas *canvas, uint32_t state)
{
    g_autoptr(GArray) bundles = bundle_edges(canvas, state);
    const Bundle *remainder = remainder_of(bundles, state);
    for (guint index = 0; index < bundles->len; index++) {
        const Bundle *bundle = &g_array_index(bundles, Bundle, index);
        if (bundle != remainder) {
            g_autofree char *names = list_names(bundle->events, canvas->drawing->trained->alphabet);
            append_edge(canvas, state, bundle, names);
        } else if (bundle->target != state) {
            append_edge(canvas, state, bundle, bundles->len > 1 ? "(any other)" : "(any)");
        } else {
            canvas->drew |= DREW_LOOPS_HIDDEN;
        }
    }
}

static double heaviest_bundle(const Canvas *canvas)
{
    double heaviest = 0;
    for (uint32_t state = 0; state < canvas->drawing->dfa->state_count; state++) {
        g_autoptr(GArray) bundles = canvas->drawn[state] ? bundle_edges(canvas, state) : NULL;
        for (guint index = 0; bundles && index < bundles->len; index++)
            if (g_array_index(bundles, Bundle, index).target != state)
                heaviest = MAX(heaviest, g_array_index(bundles, Bundle, index).traffic);
    }
    return heaviest;
}

unsigned dot_append_automaton(GString *text, const Drawing *drawing)
{
    const Dfa *dfa = drawing->dfa;
    g_autofree float *estimate = dfa->traffic ? NULL : estimate_traffic(dfa, drawing->trained);
    const float *traffic = estimate ? estimate : dfa->traffic;
    g_autofree bool *drawn = choose_busiest_states(dfa, traffic, drawing->most_states);
    Canvas canvas = {drawing, text, traffic, drawn, dfa->state_count > SHARED_END_LIMIT};
    canvas.heaviest = heaviest_bundle(&canvas);
    canvas.drew = estimate ? DREW_ESTIMATED_TRAFFIC : DREW_COUNTED_TRAFFIC;
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        if (!has_shared_node(&canvas, state))
            continue;
        g_autofree char *name = node_name(&canvas, state, state);
        append_node(&canvas, name, state);
    }
    for (uint32_t state = 0; state < dfa->state_count; state++)
        if (drawn[state] && !is_bad_end(dfa, state))
            append_edges(&canvas, state);
    return canvas.drew;
}
