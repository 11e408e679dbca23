#include "eval/results.h"

#include "base/table.h"
#include "runs/spelling.h"

enum {
    SUSPECTS_IN_TEXT = 5
};

static const Measurement *measurement_at(const Evaluation *evaluation, size_t index)
{
    return &g_array_index(evaluation->measurements, Measurement, index);
}

static void append_scores(const Evaluation *evaluation, GString *text)
{
    g_autoptr(Table) table = table_new("learner\ttrain\ttest\truns\taccuracy\tspread\tmajority "
                                       "baseline\tprecision\trecall\tF1\tstep right\tseconds",
                                       3);
    for (size_t index = 0; index < evaluation->measurements->len; index++) {
        const Measurement *measurement = measurement_at(evaluation, index);
        whyseq_scores scores = whyseq_quality_scores(&measurement->quality);
        table_add(table, "%s", measurement->learner);
        table_add(table, "%s", measurement->train);
        table_add(table, "%s", measurement->test);
        table_add(table, "%zu", scores.runs);
        table_take(table, format_percent(scores.accuracy));
        table_take(table, format_percent(measurement->accuracy_spread));
        table_take(table, format_percent(scores.baseline));
        table_take(table, format_decimal(scores.precision, 3));
        table_take(table, format_decimal(scores.recall, 3));
        table_take(table, format_decimal(scores.f1, 3));
        table_take(table, format_percent(scores.step_accuracy));
        table_take(table,
                   format_decimal(measurement->learn_seconds + measurement->predict_seconds, 2));
    }
    table_append(table, text);
}

static void append_confusion(const Evaluation *evaluation, GString *text)
{
    g_autoptr(Table) table =
        table_new("learner\ttest\trecorded\tpredicted pass\tfail\tblocked\tunknown", 3);
    for (size_t index = 0; index < evaluation->measurements->len; index++) {
        const Measurement *measurement = measurement_at(evaluation, index);
        for (whyseq_verdict recorded = WHYSEQ_PASS; recorded < WHYSEQ_VERDICT_COUNT; recorded++) {
            const size_t *row = measurement->quality.confusion[recorded];
            if (!(row[WHYSEQ_UNKNOWN] | row[WHYSEQ_PASS] | row[WHYSEQ_FAIL] | row[WHYSEQ_BLOCKED]))
                continue;
            table_add(table, "%s", measurement->learner);
            table_add(table, "%s", measurement->test);
            table_add(table, "%s", whyseq_verdict_name(recorded));
            for (size_t predicted = WHYSEQ_PASS; predicted < WHYSEQ_VERDICT_COUNT; predicted++)
                table_add(table, "%zu", row[predicted]);
            table_add(table, "%zu", row[WHYSEQ_UNKNOWN]);
        }
    }
    table_append(table, g_string_append(text, "\nConfusion counts:\n"));
}

void results_write_text(const Evaluation *evaluation, FILE *stream)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    append_scores(evaluation, text);
    if (evaluation->kind == EVALUATION_COMPARISON)
        append_confusion(evaluation, text);
    for (size_t index = 0; index < MIN(evaluation->suspects->len, SUSPECTS_IN_TEXT); index++) {
        const SuspectLabel *suspect = &g_array_index(evaluation->suspects, SuspectLabel, index);
        g_string_append_printf(text, "%s  %s is %s but predicted %s\n",
                               index ? "" : "\nLabels worth a second look:\n", suspect->place,
                               whyseq_verdict_name(suspect->recorded),
                               whyseq_verdict_name(suspect->predicted));
    }
    for (size_t index = 0; index < evaluation->notes->len; index++)
        g_string_append_printf(text, "\nNote: %s.\n", (char *)evaluation->notes->pdata[index]);
    fputs(text->str, stream);
}

/* The columns that JSON and CSV share. */
static json_t *flat_json(const Measurement *measurement)
{
    whyseq_scores scores = whyseq_quality_scores(&measurement->quality);
    json_t *object = json_pack("{ss ss ss sI sI sI}", "learner", measurement->learner, "train",
                               measurement->train, "test", measurement->test, "trials",
                               (json_int_t)measurement->trials, "stopped",
                               (json_int_t)measurement->stopped, "runs", (json_int_t)scores.runs);
    const struct {
        const char *key;
        double value;
    } figures[] = {
        {"train_runs", measurement->train_runs},
        {"accuracy", scores.accuracy},
        {"accuracy_spread", measurement->accuracy_spread},
        {"baseline", scores.baseline},
        {"precision", scores.precision},
        {"recall", scores.recall},
        {"f1", scores.f1},
        {"f1_spread", measurement->f1_spread},
        {"step_accuracy", scores.step_accuracy},
        {"learn_seconds", measurement->learn_seconds},
        {"predict_seconds", measurement->predict_seconds},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(figures); index++)
        json_object_set_new(object, figures[index].key, json_real_or_null(figures[index].value));
    return object;
}

json_t *json_from_verdict_counts(const size_t counts[WHYSEQ_VERDICT_COUNT])
{
    json_t *object = json_object();
    for (whyseq_verdict verdict = 0; verdict < WHYSEQ_VERDICT_COUNT; verdict++)
        json_object_set_new(object, whyseq_verdict_name(verdict),
                            json_integer((json_int_t)counts[verdict]));
    return object;
}

static json_t *confusion_json(const whyseq_quality *quality)
{
    json_t *confusion = json_object();
    for (whyseq_verdict recorded = WHYSEQ_PASS; recorded < WHYSEQ_VERDICT_COUNT; recorded++)
        json_object_set_new(confusion, whyseq_verdict_name(recorded),
                            json_from_verdict_counts(quality->confusion[recorded]));
    return confusion;
}

void results_write_json(const Evaluation *evaluation, FILE *stream)
{
    json_t *results = json_array(), *suspects = json_array(), *notes = json_array();
    for (size_t index = 0; index < evaluation->measurements->len; index++) {
        const Measurement *measurement = measurement_at(evaluation, index);
        json_t *result = flat_json(measurement);
        json_object_set_new(result, "confusion", confusion_json(&measurement->quality));
        json_array_append_new(results, result);
    }
    for (size_t index = 0; index < evaluation->suspects->len; index++) {
        const SuspectLabel *suspect = &g_array_index(evaluation->suspects, SuspectLabel, index);
        json_array_append_new(
            suspects, json_pack("{ss ss ss sf}", "place", suspect->place, "recorded",
                                whyseq_verdict_name(suspect->recorded), "predicted",
                                whyseq_verdict_name(suspect->predicted), "score", suspect->score));
    }
    for (size_t index = 0; index < evaluation->notes->len; index++)
        json_array_append_new(notes, json_string(evaluation->notes->pdata[index]));
    g_autoptr(json_t) report =
        json_pack("{so so so}", "results", results, "suspects", suspects, "notes", notes);
    json_write_report(report, stream);
}

static void append_cell(GString *text, const json_t *value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (json_is_string(value))
        append_csv_text(text, json_string_value(value));
    else if (json_is_number(value))
        g_string_append(text, g_ascii_formatd(digits, sizeof digits,
                                              json_is_real(value) ? "%.6g" : "%.0f",
                                              json_number_value(value)));
}

void results_write_csv(const Evaluation *evaluation, FILE *stream)
{
    g_autoptr(GString) header = g_string_new(nullptr), rows = g_string_new(nullptr);
    for (size_t index = 0; index < evaluation->measurements->len; index++) {
        g_autoptr(json_t) row = flat_json(measurement_at(evaluation, index));
        const char *key;
        json_t *value;
        g_string_truncate(header, 0);
        json_object_foreach (row, key, value) {
            g_string_append(g_string_append(header, header->len ? "," : ""), key);
            append_cell(rows, value);
            g_string_append_c(rows, ',');
        }
        rows->str[rows->len - 1] = '\n';
    }
    fprintf(stream, "%s\n%s", header->str, rows->str);
}
