/* The HTML report of a model. */
#include "base/compare.h"
#include "base/table.h"
#include "explain/charts.h"
#include "explain/explain.h"
#include "explain/page.h"
#include "explain/phrases.h"
#include "explain/picture.h"
#include "explain/report.h"

constexpr int MOST_PICTURES = 40;
constexpr int MOST_STATES_OF_A_RULE = 16;
constexpr int MOST_STATES_UNFOLDED = 5;
constexpr int MOST_BARS = 20;

static void add_tiles(const Overview *overview, GString *page)
{
    const whyseq_model *trained = overview->trained;
    markup(page, "<div class=\"tiles\">\n");
    whyseq_scores scores = whyseq_quality_scores(&trained->held_out);
    if (scores.runs) {
        page_add_tile(page, percent(scores.accuracy).text, "of held-out runs judged rightly");
        page_add_tile(page, percent(scores.baseline).text,
                      "by always giving the commonest verdict");
    }
    size_t count = overview_is_one_automaton(overview) ? 0 : trained->explanation->rules->len;
    g_autofree char *rules = g_strdup_printf("%zu", count);
    if (count)
        page_add_tile(page, rules, count == 1 ? "rule" : "rules");
    for (int verdict = WHYSEQ_BLOCKED; count && verdict >= WHYSEQ_FAIL; verdict--) {
        g_autofree char *meaning =
            g_strdup_printf("of %s runs explained by a rule", verdict_adjective(verdict));
        if (trained->run_counts[verdict])
            page_add_tile(page, percent(overview_coverage(overview, verdict)).text, meaning);
    }
    markup(page, "</div>\n");
}

static void add_picture(const Overview *overview, const RankedRule *rule, GString *page)
{
    g_autoptr(GString) svg = g_string_new(nullptr);
    g_autoptr(whyseq_error) error = nullptr;
    g_autofree char *name =
        rule ? g_strdup_printf("rule-%zu", rule->number) : g_strdup("automaton");
    uint32_t states = picture_append_svg(overview, rule, svg, &error);
    if (!states) {
        markup(page, "<p class=\"soft\">No picture: %s.</p>\n", whyseq_error_message(error));
        return;
    }
    bool folded = rule && !overview->one_rule && states > MOST_STATES_UNFOLDED;
    if (folded)
        markup(page, "<details><summary>Show its automaton of %u states</summary>\n", states);
    page_add_figure(page, svg, name);
    if (folded)
        markup(page, "</details>\n");
}

static void add_example(const RuleSummary *rule, const Alphabet *alphabet, GString *page)
{
    Run run = rule_example(rule);
    if (!run.length)
        return;
    uint32_t skipped = MAX(run.length, SHOWN_EVENTS) - SHOWN_EVENTS;
    markup(page, "<p><span class=\"soft\">Shortest example:</span>");
    if (skipped)
        markup(page, " (%u event%s, then)", skipped, plural(skipped));
    for (uint32_t step = skipped; step < run.length; step++)
        markup(page, " <code class=\"%s\">%s</code>", step + 1 == run.mark ? "step marked" : "step",
               alphabet_word(alphabet, run.events[step]));
    markup(page, "</p>\n");
}

static void add_rule(const Overview *overview, const RankedRule *rule, bool drawn, GString *page)
{
    const char *sentence = rule->summary->sentence, *aside = strstr(sentence, " (");
    g_autofree char *headline =
        g_strndup(sentence, aside ? (size_t)(aside - sentence) : strlen(sentence));
    g_autofree char *evidence = describe_evidence(rule->summary);
    evidence[0] = g_ascii_toupper(evidence[0]);
    markup(page,
           "<section class=\"card rule\" id=\"rule-%zu\"><div>\n"
           "<h3><span class=\"rank\">%zu.</span>%s<small>%s</small></h3>\n"
           "<div class=\"meter\"><i style=\"width:%s\"></i></div>\n<p class=\"soft\">%s.</p>\n",
           rule->number, rule->number, headline, aside ? aside : "",
           percent(MIN(rule->summary->coverage, 1)).text, evidence);
    add_example(rule->summary, overview->trained->alphabet, page);
    markup(page, "</div>\n");
    if (drawn)
        add_picture(overview, rule, page);
    markup(page, "</section>\n");
}

static void add_rules(const Overview *overview, GString *page)
{
    markup(page, "<h2>Rules</h2>\n<p class=\"soft\">Strongest first, with their evidence in the "
                 "training runs.");
    if (overview->finite_rule_count)
        markup(page, " In a picture, events that are not drawn leave the state as it is, and the "
                     "likeliest steps are bold.");
    if (overview->rule_count > MOST_PICTURES && overview->finite_rule_count)
        markup(page, " The first %d are drawn; <code>--rule N</code> draws any other.",
               MOST_PICTURES);
    markup(page, "</p>\n");
    Overview small = *overview;
    if (!overview->one_rule)
        small.most_states = MIN(overview->most_states, MOST_STATES_OF_A_RULE);
    for (size_t position = 0; position < overview->rule_count; position++) {
        const RankedRule *rule = &overview->rules[position];
        bool drawn = position < MOST_PICTURES && (size_t)rule->index < overview->finite_rule_count;
        add_rule(&small, rule, drawn, page);
    }
}

static void add_automaton(const Overview *overview, GString *page)
{
    markup(page, "<h2>The automaton</h2>\n");
    if (overview->finite != overview->trained->model)
        markup(page,
               "<p class=\"soft\">Of the <code>%s</code> part; the other parts can change a "
               "verdict.</p>\n",
               overview->finite->learner->name);
    markup(page, "<div class=\"card large\">\n");
    add_picture(overview, nullptr, page);
    markup(page, "</div>\n");
}

static int longer_bar_first(const void *first, const void *second)
{
    const Bar *left = first, *right = second;
    return COMPARE(right->share, left->share);
}

static void add_blocked_events(const whyseq_model *trained, GString *page)
{
    g_autoptr(GArray) bars = g_array_new(false, false, sizeof(Bar));
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    size_t event_count = alphabet_size(trained->alphabet);
    for (size_t event = 0; event < event_count; event++) {
        EventTally tally = trained->tallies[event];
        if (!tally.blocked)
            continue;
        char *note = g_strdup_printf("%" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " tries",
                                     tally.blocked, tally.tried);
        g_ptr_array_add(notes, note);
        Bar bar = {alphabet_word(trained->alphabet, event),
                   (double)tally.blocked / MAX(tally.tried, 1), CHART_RED, note};
        g_array_append_val(bars, bar);
    }
    if (!bars->len)
        return;
    g_array_sort(bars, longer_bar_first);
    markup(page,
           "<h2>Which events get blocked</h2>\n<p class=\"soft\">%u of the %zu events were blocked "
           "at least once.",
           bars->len, event_count);
    if (bars->len > MOST_BARS)
        markup(page, " These are the first %d.", MOST_BARS);
    markup(page, "</p>\n<div class=\"card\">\n");
    g_autoptr(GString) svg = chart_bars("Share of tries that were blocked", (const Bar *)bars->data,
                                        MIN(bars->len, MOST_BARS));
    page_add_figure(page, svg, "blocked-events");
    markup(page, "</div>\n");
}

bool explain_as_html(const Overview *overview, GString *page, [[maybe_unused]] whyseq_error **error)
{
    const whyseq_model *trained = overview->trained;
    page_begin(page, !trained->run_counts[WHYSEQ_FAIL]      ? "Why runs get blocked"
                     : !trained->run_counts[WHYSEQ_BLOCKED] ? "Why runs fail"
                                                            : "Why runs get blocked or fail");
    add_tiles(overview, page);
    g_autoptr(GPtrArray) sentences = describe_model(overview);
    page_add_sentences(page, sentences);
    if (overview_is_one_automaton(overview))
        add_automaton(overview, page);
    add_blocked_events(trained, page);
    if (overview->rule_count)
        add_rules(overview, page);
    if (trained->explanation->notes->len)
        markup(page, "<h2>Notes</h2>\n");
    page_add_sentences(page, trained->explanation->notes);
    if (whyseq_quality_scores(&trained->held_out).runs) {
        markup(page, "<h2>Confusion counts</h2>\n<div class=\"cards\">\n");
        report_add_confusion(page, "Held-out runs", &trained->held_out);
        markup(page, "</div>\n");
    }
    page_end(page);
    return true;
}
