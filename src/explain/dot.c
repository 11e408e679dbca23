#include "explain/dot.h"

#include "base/compare.h"
#include "explain/bundle.h"
#include "explain/traffic.h"

#define RED "\"#c62828\""
/* In bytes. Graphviz refuses a string of 16 KiB, and escapes take room. */
constexpr int LONGEST_LABEL = 2000;
/* Above this many states, edges to one shared end would cross the whole picture. */
constexpr int SHARED_END_LIMIT = 5;
/* Above this many arrows, a picture is a tangle. It then keeps an arrow into each state and a few
 * heavy ones, and writes each other step inside the state that it leaves. */
constexpr int TANGLE_LIMIT = 36;
constexpr int MOST_EXTRA_ARROWS = 10;
constexpr double HEAVY = 0.3;
constexpr double VERY_HEAVY = 0.7;

typedef struct {
    const Drawing *drawing;
    GString *text;
    const float *traffic;
    const bool *drawn;
    bool *entered; /* Whether an arrow leads to the state yet. */
    bool tangled;
    double heaviest;    /* The most traffic between two different states. */
    double extra_floor; /* In a tangle, more traffic than this earns an arrow. */
    unsigned drew;
} Canvas;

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
            column = SIZE_MAX; /* So that the next is 0. */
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

static bool is_bad_end(const Canvas *canvas, uint32_t state)
{
    const Dfa *dfa = canvas->drawing->dfa;
    return state != ELSEWHERE && verdict_is_bad(dfa->verdicts[state]) && dfa_is_sink(dfa, state);
}

/* Otherwise each edge that leads there gets a node of its own. */
static bool has_one_node(const Canvas *canvas, uint32_t state)
{
    const Dfa *dfa = canvas->drawing->dfa;
    return state != ELSEWHERE && canvas->drawn[state] &&
           (dfa->state_count <= SHARED_END_LIMIT || !is_bad_end(canvas, state));
}

static char *node_id(const Canvas *canvas, uint32_t state, uint32_t source)
{
    size_t number = canvas->drawing->number;
    if (has_one_node(canvas, state))
        return g_strdup_printf("s%zu_%u", number, state);
    return g_strdup_printf("s%zu_%u_from_%u", number, state, source);
}

static char *state_name(const Canvas *canvas, uint32_t state)
{
    if (state == ELSEWHERE)
        return g_strdup("…");
    if (is_bad_end(canvas, state))
        return g_strdup(whyseq_verdict_name(canvas->drawing->dfa->verdicts[state]));
    return state == canvas->drawing->dfa->start ? g_strdup("start") : g_strdup_printf("s%u", state);
}

/* `steps` are lines to write inside it. */
static void append_node(Canvas *canvas, uint32_t state, uint32_t source, const char *steps)
{
    GString *text = canvas->text;
    g_autofree char *id = node_id(canvas, state, source);
    g_autofree char *name = state_name(canvas, state);
    g_autofree char *label = g_strconcat(name, steps, nullptr);
    g_string_append_printf(text, "  %s [label=", id);
    dot_append_label(text, label, *steps ? SIZE_MAX : 0);
    if (*steps || is_bad_end(canvas, state))
        g_string_append(text, " shape=box style=\"filled,rounded\" height=0.3 margin=\"0.1,0.05\"");
    if (state == ELSEWHERE) {
        g_string_append(text, " shape=plain style=\"\"");
    } else if (is_bad_end(canvas, state)) {
        g_string_append(text, " fontcolor=white color=" RED " fillcolor=" RED);
    } else if (verdict_is_bad(canvas->drawing->dfa->verdicts[state])) {
        g_string_append(text, " peripheries=2 color=" RED " fillcolor=\"#f9cfcf\"");
        canvas->drew |= DREW_FAILING_STATES;
    }
    g_string_append(text, state == canvas->drawing->dfa->start ? " penwidth=2]\n" : "]\n");
}

static void append_arrow(Canvas *canvas, uint32_t state, const Bundle *bundle, const char *label)
{
    g_autofree char *source = node_id(canvas, state, state);
    g_autofree char *target = node_id(canvas, bundle->target, state);
    g_string_append_printf(canvas->text, "  %s -> %s [label=", source, target);
    dot_append_label(canvas->text, label, 0);
    double share = canvas->heaviest ? bundle->traffic / canvas->heaviest : 0;
    if (share >= HEAVY)
        g_string_append_printf(canvas->text, " penwidth=%d weight=4", share >= VERY_HEAVY ? 3 : 2);
    if (is_bad_end(canvas, bundle->target))
        g_string_append(canvas->text, " color=" RED " fontcolor=" RED);
    else if (share >= HEAVY)
        g_string_append(canvas->text, " color=\"#27364b\"");
    g_string_append(canvas->text, "]\n");
    if (has_one_node(canvas, bundle->target))
        canvas->entered[bundle->target] = true;
    else
        append_node(canvas, bundle->target, state, "");
}

static bool earns_arrow(const Canvas *canvas, uint32_t state, const Bundle *bundle)
{
    if (!canvas->tangled || is_bad_end(canvas, bundle->target))
        return true;
    return bundle->target != ELSEWHERE && bundle->target != state &&
           (!canvas->entered[bundle->target] || bundle->traffic > canvas->extra_floor);
}

static void append_state(Canvas *canvas, uint32_t state)
{
    const Drawing *drawing = canvas->drawing;
    g_autoptr(GArray) bundles = bundle_edges(drawing->dfa, canvas->traffic, canvas->drawn, state);
    const Bundle *rest = bundle_of_the_rest(bundles, state);
    g_autoptr(GString) steps = g_string_new(nullptr);
    guint untaken = 0;
    for (guint index = 0; !is_bad_end(canvas, state) && index < bundles->len; index++) {
        const Bundle *bundle = &g_array_index(bundles, Bundle, index);
        g_autofree char *label = bundle != rest
                                     ? bundle_names(bundle, drawing->trained->alphabet)
                                     : g_strdup(bundles->len > 1 ? "(any other)" : "(any)");
        g_autofree char *target = state_name(canvas, bundle->target);
        if (bundle == rest && bundle->target == state)
            canvas->drew |= DREW_LOOPS_HIDDEN;
        else if (earns_arrow(canvas, state, bundle))
            append_arrow(canvas, state, bundle, label);
        else if (drawing->dfa->traffic && !bundle->traffic && bundle != rest)
            untaken += bundle->events->len;
        else
            g_string_append_printf(steps, "\n%s → %s", label, target);
    }
    if (untaken)
        g_string_append_printf(steps, "\n(%u more that no run took)", untaken);
    canvas->drew |= steps->len ? DREW_STEPS_INSIDE : 0;
    append_node(canvas, state, state, steps->str);
}

static int heavier_first(const void *first, const void *second)
{
    double left = *(const double *)first, right = *(const double *)second;
    return COMPARE(right, left);
}

static void weigh_bundles(Canvas *canvas)
{
    const Dfa *dfa = canvas->drawing->dfa;
    g_autoptr(GArray) weights = g_array_new(true, true, sizeof(double));
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        g_autoptr(GArray) bundles = canvas->drawn[state]
                                        ? bundle_edges(dfa, canvas->traffic, canvas->drawn, state)
                                        : nullptr;
        for (guint index = 0; bundles && index < bundles->len; index++)
            if (g_array_index(bundles, Bundle, index).target != state)
                g_array_append_val(weights, g_array_index(bundles, Bundle, index).traffic);
    }
    g_array_sort(weights, heavier_first);
    canvas->heaviest = weights->len ? g_array_index(weights, double, 0) : 0;
    canvas->tangled = weights->len > TANGLE_LIMIT;
    if (canvas->tangled)
        canvas->extra_floor = g_array_index(weights, double, MOST_EXTRA_ARROWS);
}

unsigned dot_append_automaton(GString *text, const Drawing *drawing)
{
    const Dfa *dfa = drawing->dfa;
    g_autofree float *estimate = dfa->traffic ? nullptr : estimate_traffic(dfa, drawing->trained);
    const float *traffic = estimate ? estimate : dfa->traffic;
    g_autofree bool *drawn = choose_busiest_states(dfa, traffic, drawing->most_states);
    g_autofree bool *entered = g_new0(bool, dfa->state_count);
    entered[dfa->start] = true;
    Canvas canvas = {.drawing = drawing,
                     .text = text,
                     .traffic = traffic,
                     .drawn = drawn,
                     .entered = entered,
                     .drew = estimate ? DREW_ESTIMATED_TRAFFIC : DREW_COUNTED_TRAFFIC};
    weigh_bundles(&canvas);
    for (uint32_t state = 0; state < dfa->state_count; state++)
        if (has_one_node(&canvas, state))
            append_state(&canvas, state);
    return canvas.drew;
}
