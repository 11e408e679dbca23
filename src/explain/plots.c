#include "explain/plots.h"

#include <math.h>

#include "base/compare.h"
#include "explain/charts.h"
#include "explain/report.h"

#define BASELINE "commonest verdict"

guint position_of(GPtrArray *names, const char *name)
{
    guint position = names->len;
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &position))
        g_ptr_array_add(names, (char *)name);
    return position;
}

GPtrArray *evaluation_learners(const Evaluation *evaluation)
{
    GPtrArray *learners = g_ptr_array_new();
    for (guint index = 0; index < evaluation->measurements->len; index++)
        position_of(learners, measurement_at(evaluation, index)->learner);
    return learners;
}

/* Each setup's learners, and then its baseline. */
GString *plot_comparison(const Evaluation *evaluation)
{
    g_autoptr(GPtrArray) learners = evaluation_learners(evaluation);
    g_autoptr(GArray) bars = g_array_new(false, false, sizeof(Bar));
    guint count = evaluation->measurements->len;
    for (guint index = 0; index < count; index++) {
        const Measurement *measured = measurement_at(evaluation, index);
        whyseq_scores scores = whyseq_quality_scores(&measured->quality);
        const char *note = count > learners->len ? measured->test : nullptr;
        Bar pair[] = {{measured->learner, scores.accuracy, CHART_BLUE, note},
                      {BASELINE, scores.baseline, CHART_GREY, note}};
        g_array_append_vals(bars, pair, (index + 1) % learners->len ? 1 : 2);
    }
    return chart_bars("Accuracy", (const Bar *)bars->data, bars->len);
}

static int leftmost_first(const void *first, const void *second)
{
    const Point *left = first, *right = second;
    return COMPARE(left->x, right->x);
}

GString *plot_curves(const Evaluation *evaluation, CurveMeasure measure)
{
    bool of_f1 = measure == CURVES_OF_F1;
    g_autoptr(GPtrArray) learners = evaluation_learners(evaluation);
    guint count = learners->len;
    g_autofree Curve *curves = g_new(Curve, count + 1);
    for (guint index = 0; index <= count; index++)
        curves[index] = (Curve){index < count ? learners->pdata[index] : BASELINE,
                                g_array_new(false, false, sizeof(Point)), index == count};
    for (guint index = 0; index < evaluation->measurements->len; index++) {
        const Measurement *measured = measurement_at(evaluation, index);
        whyseq_scores scores = whyseq_quality_scores(&measured->quality);
        guint position = position_of(learners, measured->learner);
        Point point = {measured->train_runs, of_f1 ? scores.f1 : scores.accuracy,
                       of_f1 ? measured->f1_spread : measured->accuracy_spread};
        Point baseline = {measured->train_runs, scores.baseline};
        g_array_append_val(curves[position].points, point);
        if (position == 0)
            g_array_append_val(curves[count].points, baseline);
    }
    for (guint index = 0; index <= count; index++)
        g_array_sort(curves[index].points, leftmost_first);
    GString *svg = chart_curves(of_f1 ? "F1 on the runs that do not pass" : "Accuracy",
                                "training runs", curves, count + !of_f1);
    for (guint index = 0; index <= count; index++)
        g_array_unref(curves[index].points);
    return svg;
}

GString *plot_heat_map(const Evaluation *evaluation, const char *learner)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    for (guint index = 0; index < evaluation->measurements->len; index++) {
        position_of(rows, measurement_at(evaluation, index)->train);
        position_of(columns, measurement_at(evaluation, index)->test);
    }
    g_autofree double *shares = g_new(double, rows->len * columns->len);
    for (guint cell = 0; cell < rows->len * columns->len; cell++)
        shares[cell] = NAN;
    for (guint index = 0; index < evaluation->measurements->len; index++) {
        const Measurement *measured = measurement_at(evaluation, index);
        if (g_str_equal(measured->learner, learner))
            shares[position_of(rows, measured->train) * columns->len +
                   position_of(columns, measured->test)] =
                whyseq_quality_scores(&measured->quality).accuracy;
    }
    g_autofree char *title = g_strdup_printf("%s: accuracy, train ↓ test →", learner);
    return chart_heat_map(&(HeatMap){title, rows, columns, shares});
}

void evaluation_write_svg(const Evaluation *evaluation, FILE *stream)
{
    g_autoptr(GString) svg =
        evaluation->kind == EVALUATION_COMPARISON ? plot_comparison(evaluation)
        : evaluation->kind == EVALUATION_CURVE
            ? plot_curves(evaluation, CURVES_OF_ACCURACY)
            : plot_heat_map(evaluation, measurement_at(evaluation, 0)->learner);
    fwrite(svg->str, 1, svg->len, stream);
}
