#include "explain/picture.h"

#include "base/process.h"
#include "explain/dot.h"
#include "explain/explain.h"
#include "model/machine.h"

constexpr int TITLE_WIDTH = 28;
constexpr int LEGEND_WIDTH = 70;
constexpr int DRAWING_SECONDS = 60;

/* The limits on passes keep a dense automaton from taking minutes. */
static const char preamble[] =
    "digraph whyseq {\n"
    "  graph [rankdir=LR fontname=Helvetica fontsize=11 fontcolor=\"#5b6777\" labeljust=l\n"
    "         bgcolor=white pad=0.15 nodesep=0.35 ranksep=0.3 nslimit=20 mclimit=2]\n"
    "  node [shape=circle style=filled fillcolor=\"#eef3fa\" color=\"#27364b\" width=0.42\n"
    "        margin=0.04 fontname=Helvetica fontsize=12 fontcolor=\"#1c2430\"]\n"
    "  edge [color=\"#8793a3\" arrowsize=0.7 fontname=Helvetica fontsize=12 "
    "fontcolor=\"#1c2430\"]\n";

/* A graph in the making. */
typedef struct {
    const Overview *overview;
    GString *text;
    unsigned drew;
    uint32_t largest; /* The most states of any of its automata. */
} Sheet;

static Sheet sheet_begin(const Overview *overview, GString *text)
{
    g_string_append(text, preamble);
    return (Sheet){overview, text};
}

static bool sheet_draw(Sheet *sheet, const RankedRule *rule, whyseq_error **error)
{
    const Overview *overview = sheet->overview;
    g_autoptr(Dfa) dfa = model_automaton(overview->finite, rule ? rule->index : WHOLE_MODEL,
                                         SHOWN_STATE_LIMIT, error);
    if (!dfa)
        return false;
    Drawing drawing = {.dfa = dfa,
                       .trained = overview->trained,
                       .most_states = overview->most_states,
                       .number = rule ? rule->number : 0};
    sheet->drew |= dot_append_automaton(sheet->text, &drawing);
    sheet->largest = MAX(sheet->largest, dfa->state_count);
    return true;
}

static void sheet_end(const Sheet *sheet, bool with_legend)
{
    g_autoptr(GString) legend = g_string_new(nullptr);
    if (sheet->largest > sheet->overview->most_states)
        g_string_append_printf(legend,
                               "\nOnly the %u busiest states are drawn; … stands for the rest.",
                               sheet->overview->most_states);
    if (sheet->drew & DREW_STEPS_INSIDE)
        g_string_append(legend, "\nThe lines inside a state are its steps that have no arrow.");
    if (sheet->drew & DREW_FAILING_STATES)
        g_string_append(legend, "\nA run fails if it ends in a red state.");
    if (with_legend && sheet->drew & DREW_LOOPS_HIDDEN)
        g_string_append(legend, "\nEvents that are not drawn leave the state as it is.");
    if (with_legend && sheet->drew & DREW_COUNTED_TRAFFIC)
        g_string_append(legend, "\nBold: the steps that training runs took most.");
    else if (with_legend && sheet->drew & DREW_ESTIMATED_TRAFFIC)
        g_string_append(legend, "\nBold: the likeliest steps.");
    g_string_append(sheet->text, "  label=");
    dot_append_label(sheet->text, legend->str, LEGEND_WIDTH);
    g_string_append(sheet->text, "\n}\n");
}

/* The sentence is a node left of the start, as a frame's own label would stretch the other frames.
 * A rule that is too large to draw says so there. */
static void sheet_draw_framed(Sheet *sheet, const RankedRule *rule)
{
    size_t number = rule->number;
    g_string_append_printf(
        sheet->text,
        " subgraph cluster_%zu {\n  graph [style=rounded color=\"#d5dbe4\" margin=12]\n", number);
    g_autoptr(GString) title = g_string_new(nullptr);
    if (!sheet->overview->one_rule)
        g_string_printf(title, "Rule %zu\n", number);
    g_string_append(title, rule->summary->sentence);
    g_autoptr(whyseq_error) error = nullptr;
    if (sheet_draw(sheet, rule, &error))
        g_string_append_printf(sheet->text, "  title%zu -> s%zu_0 [style=invis weight=8]\n", number,
                               number);
    else
        g_string_append_printf(title, "\n(Not drawn: %s.)", whyseq_error_message(error));
    g_string_append_printf(sheet->text,
                           "  title%zu [shape=plain style=\"\" fontsize=14 label=", number);
    dot_append_label(sheet->text, title->str,
                     title->len > 4 * TITLE_WIDTH ? LEGEND_WIDTH : TITLE_WIDTH);
    g_string_append(sheet->text, "]\n }\n");
}

bool explain_as_dot(const Overview *overview, GString *text, whyseq_error **error)
{
    if (!overview_require_automata(overview, "picture", error))
        return false;
    Sheet sheet = sheet_begin(overview, text);
    if (!overview->finite_rule_count && !sheet_draw(&sheet, nullptr, error))
        return false;
    /* From left to right, dot stacks frames upwards. */
    for (size_t position = overview->rule_count; position-- > 0;)
        if ((size_t)overview->rules[position].index < overview->finite_rule_count)
            sheet_draw_framed(&sheet, &overview->rules[position]);
    sheet_end(&sheet, true);
    return true;
}

/* Appends the <svg> element, without the prologue that names a document type on the web. */
static bool run_dot(const GString *graph, const Job *job, GString *svg, whyseq_error **error)
{
    ProcessSetup setup = {.arguments = (const char *const[]){"dot", "-Tsvg", nullptr},
                          .input = STREAM_PIPE,
                          .output = STREAM_PIPE,
                          .errors = STREAM_NULL,
                          .job = job};
    g_autoptr(Process) process = process_start(&setup, error);
    if (!process)
        return fail_within(error, "drawing needs Graphviz (the package `graphviz`): ");
    int64_t deadline = deadline_after(DRAWING_SECONDS);
    process_write(process, graph->str, graph->len, deadline);
    process_close_input(process);
    g_autoptr(GString) line = g_string_new(nullptr);
    size_t start = svg->len;
    while (process_read_line(process, line, deadline) == PROCESS_DONE)
        if (svg->len > start || g_str_has_prefix(line->str, "<svg"))
            g_string_append_printf(svg, "%s\n", line->str);
    int status;
    ProcessResult result = process_finish(process, deadline, &status);
    if (result == PROCESS_STOPPED)
        return fail(error, WHYSEQ_ERROR_SYSTEM, "interrupted while dot was drawing");
    if (result == PROCESS_TIMED_OUT)
        return fail(error, WHYSEQ_ERROR_SYSTEM,
                    "dot took over %d seconds: draw fewer states with --states", DRAWING_SECONDS);
    if (svg->len > start && g_str_has_suffix(svg->str, "</svg>\n"))
        return true;
    g_autofree char *ending = process_describe_status(status);
    return fail(error, WHYSEQ_ERROR_SYSTEM, "dot drew nothing and %s: try --to dot", ending);
}

bool explain_as_svg(const Overview *overview, GString *text, whyseq_error **error)
{
    g_autoptr(GString) graph = g_string_new(nullptr);
    return explain_as_dot(overview, graph, error) && run_dot(graph, overview->job, text, error);
}

uint32_t picture_append_svg(const Overview *overview, const RankedRule *rule, GString *svg,
                            whyseq_error **error)
{
    g_autoptr(GString) graph = g_string_new(nullptr);
    Sheet sheet = sheet_begin(overview, graph);
    if (!sheet_draw(&sheet, rule, error))
        return 0;
    sheet_end(&sheet, !rule);
    return run_dot(graph, overview->job, svg, error) ? sheet.largest : 0;
}
