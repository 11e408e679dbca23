/* The HTML report of an evaluation. */
#include "explain/report.h"

#include <math.h>

#include "base/table.h"
#include "explain/page.h"
#include "explain/phrases.h"
#include "explain/plots.h"
#include "model/quality.h"

/* Takes over `svg`. */
static void add_chart(GString *page, GString *svg, const char *name)
{
    markup(page, "<div class=\"card\">\n");
    page_add_figure(page, svg, name);
    markup(page, "</div>\n");
    g_string_free(svg, true);
}

static void add_comparison(const Evaluation *evaluation, GString *page)
{
    const char *best = nullptr;
    whyseq_scores scores = {};
    for (guint index = 0; index < evaluation->measurements->len; index++) {
        const Measurement *measured = measurement_at(evaluation, index);
        whyseq_scores own = whyseq_quality_scores(&measured->quality);
        if (!best || own.accuracy > scores.accuracy) {
            best = measured->learner;
            scores = own;
        }
    }
    g_autofree char *meaning = g_strdup_printf("of runs judged rightly by %s", best);
    g_autofree char *f1 = format_decimal(scores.f1, 3);
    g_autofree char *runs = g_strdup_printf("%zu", scores.runs);
    markup(page, "<div class=\"tiles\">\n");
    page_add_tile(page, percent(scores.accuracy).text, meaning);
    page_add_tile(page, percent(scores.baseline).text, "by always giving the commonest verdict");
    page_add_tile(page, f1, "F1 on the runs that do not pass");
    page_add_tile(page, runs, "runs judged");
    markup(page, "</div>\n");
    add_chart(page, plot_comparison(evaluation), "accuracy");
}

static void add_curves(const Evaluation *evaluation, GString *page)
{
    markup(page, "<h2>Learning curves</h2>\n<p class=\"soft\">The pale bars span one standard "
                 "deviation each way. A curve that still climbs means that more runs would "
                 "help.</p>\n");
    add_chart(page, plot_curves(evaluation, CURVES_OF_ACCURACY), "accuracy-curve");
    add_chart(page, plot_curves(evaluation, CURVES_OF_F1), "f1-curve");
}

static void add_heat_maps(const Evaluation *evaluation, const GPtrArray *learners, GString *page)
{
    markup(page, "<h2>Transfer</h2>\n<p class=\"soft\">How well what was learned from one set of "
                 "runs holds for another. Darker is better.</p>\n<div class=\"cards\">\n");
    for (guint index = 0; index < learners->len; index++) {
        g_autofree char *name = g_strdup_printf("transfer-%u", index + 1);
        add_chart(page, plot_heat_map(evaluation, learners->pdata[index]), name);
    }
    markup(page, "</div>\n");
}

static void add_row(const Measurement *measured, GString *page)
{
    whyseq_scores scores = whyseq_quality_scores(&measured->quality);
    g_autofree char *f1 = format_decimal(scores.f1, 3);
    g_autofree char *seconds = format_decimal(measured->learn_seconds, 2);
    g_autofree char *spread = format_decimal(100 * measured->accuracy_spread, 1);
    markup(page,
           "<tr><td class=\"words\"><b>%s</b></td><td class=\"words\">%s</td>"
           "<td class=\"words\">%s</td><td><b>%s</b>",
           measured->learner, measured->train, measured->test, percent(scores.accuracy).text);
    if (!isnan(measured->accuracy_spread))
        markup(page, " <span class=\"soft\">±%s</span>", spread);
    markup(
        page, "</td><td>%s</td><td>%s</td><td>%s</td><td>%s</td><td>%s</td><td>%s s%s</td></tr>\n",
        percent(scores.baseline).text, percent(scores.precision).text, percent(scores.recall).text,
        f1, percent(scores.step_accuracy).text, seconds, measured->stopped ? " (stopped)" : "");
}

static void add_table(const Evaluation *evaluation, GString *page)
{
    markup(page,
           "<h2>Figures</h2>\n<p class=\"soft\">Precision, recall and F1 are of the runs that "
           "do not pass. The baseline always gives the commonest verdict.</p>\n"
           "<div class=\"card\"><table>\n<tr><th class=\"words\">Learner</th>"
           "<th class=\"words\">Train</th><th class=\"words\">Test</th><th>Accuracy</th>"
           "<th>Baseline</th><th>Precision</th><th>Recall</th><th>F1</th><th>Right step</th>"
           "<th>Learning</th></tr>\n");
    for (guint index = 0; index < evaluation->measurements->len; index++)
        add_row(measurement_at(evaluation, index), page);
    markup(page, "</table></div>\n");
}

void report_add_confusion(GString *page, const char *title, const whyseq_quality *quality)
{
    bool recorded[WHYSEQ_VERDICT_COUNT] = {}, named[WHYSEQ_VERDICT_COUNT] = {};
    for (int row = 0; row < WHYSEQ_VERDICT_COUNT; row++)
        for (int column = 0; column < WHYSEQ_VERDICT_COUNT; column++)
            if (quality->confusion[row][column])
                recorded[row] = named[row] = named[column] = true;
    markup(page, "<div class=\"card\"><h3>%s</h3><table>\n<tr><th></th>", title);
    for (int column = 0; column < WHYSEQ_VERDICT_COUNT; column++)
        if (named[column])
            markup(page, "<th>predicted<br>%s</th>", whyseq_verdict_name(column));
    for (int row = 0; row < WHYSEQ_VERDICT_COUNT; row++) {
        if (recorded[row])
            markup(page, "</tr>\n<tr><th>recorded %s</th>", whyseq_verdict_name(row));
        for (int column = 0; recorded[row] && column < WHYSEQ_VERDICT_COUNT; column++) {
            size_t count = quality->confusion[row][column];
            if (named[column])
                markup(page, "<td class=\"%s\">%zu</td>",
                       !count          ? "soft"
                       : row == column ? "right"
                                       : "wrong",
                       count);
        }
    }
    markup(page, "</tr>\n</table></div>\n");
}

static void add_confusions(const Evaluation *evaluation, GPtrArray *learners, GString *page)
{
    g_autofree whyseq_quality *sums = g_new0(whyseq_quality, learners->len);
    for (guint index = 0; index < evaluation->measurements->len; index++) {
        const Measurement *measured = measurement_at(evaluation, index);
        quality_merge(&sums[position_of(learners, measured->learner)], &measured->quality);
    }
    markup(page, "<h2>Confusion counts</h2>\n<p class=\"soft\">Summed over all trials.</p>\n"
                 "<div class=\"cards\">\n");
    for (guint index = 0; index < learners->len; index++)
        report_add_confusion(page, learners->pdata[index], &sums[index]);
    markup(page, "</div>\n");
}

static void add_suspects(const GArray *suspects, GString *page)
{
    markup(page, "<h2>Suspect labels</h2>\n");
    if (!suspects->len) {
        markup(page, "<p class=\"soft\">No label is confidently contradicted.</p>\n");
        return;
    }
    markup(page, "<p class=\"soft\">A model that had not seen these runs is confident of another "
                 "verdict. Each may be a flaky test, a wrong label, or a case that the model "
                 "missed.</p>\n<div class=\"card\"><table>\n<tr><th class=\"words\">Run</th>"
                 "<th>Recorded</th><th>Predicted</th><th>Chance of<br>not passing</th>"
                 "<th class=\"words\">Events</th></tr>\n");
    for (guint index = 0; index < suspects->len; index++) {
        const SuspectLabel *suspect = &g_array_index(suspects, SuspectLabel, index);
        markup(page,
               "<tr><td class=\"words\">%s</td><td>%s</td><td>%s</td><td>%s</td>"
               "<td class=\"words\"><code>%s</code></td></tr>\n",
               suspect->place, whyseq_verdict_name(suspect->recorded),
               whyseq_verdict_name(suspect->predicted), percent(suspect->score).text,
               suspect->events);
    }
    markup(page, "</table></div>\n");
}

void evaluation_write_html(const Evaluation *evaluation, FILE *stream)
{
    g_autoptr(GPtrArray) learners = evaluation_learners(evaluation);
    g_autoptr(GString) page = g_string_new(nullptr);
    page_begin(page, "How well verdicts can be predicted");
    page_add_sentences(page, evaluation->notes);
    if (learners->len) {
        if (evaluation->kind == EVALUATION_COMPARISON)
            add_comparison(evaluation, page);
        else if (evaluation->kind == EVALUATION_CURVE)
            add_curves(evaluation, page);
        else
            add_heat_maps(evaluation, learners, page);
        add_table(evaluation, page);
        add_confusions(evaluation, learners, page);
    }
    if (evaluation->kind == EVALUATION_COMPARISON)
        add_suspects(evaluation->suspects, page);
    page_end(page);
    fwrite(page->str, 1, page->len, stream);
}
