#include "eval/stats.h"

#include "base/table.h"
#include "eval/results.h"
#include "runs/survey.h"

typedef struct {
    const Dataset *runs;
    size_t verdicts[WHYSEQ_VERDICT_COUNT];
    uint64_t steps;
    uint32_t shortest, longest;
    size_t duplicates; /* Runs whose events repeat those of another. */
    Alphabet *sorted;
    Event *numbers; /* Of the sorted events, in the runs' alphabet. */
    uint64_t *occurrences;
    EventTally *tallies;
    const Survey *survey;
} Stats;

static size_t count_duplicates(const Dataset *runs)
{
    g_autoptr(Dataset) sorted = dataset_view(runs);
    for (size_t index = 0; index < runs->count; index++)
        dataset_borrow(sorted, &runs->runs[index]);
    dataset_sort(sorted);
    size_t distinct = 0;
    for (size_t first = 0; first < sorted->count; first = dataset_group_end(sorted, first))
        distinct++;
    return runs->count - distinct;
}

static Stats gather(const Dataset *runs, const Survey *survey)
{
    Stats stats = {runs, .shortest = UINT32_MAX, .survey = survey};
    dataset_count_verdicts(runs, stats.verdicts);
    stats.duplicates =
        survey->labelled == runs->count ? runs->count - survey->distinct : count_duplicates(runs);
    stats.sorted = alphabet_sorted(runs->alphabet);
    stats.numbers = alphabet_map(stats.sorted, runs->alphabet);
    stats.tallies = survey_events(runs);
    stats.occurrences = g_new0(uint64_t, alphabet_size(runs->alphabet));
    for (size_t index = 0; index < runs->count; index++) {
        const Run *run = &runs->runs[index];
        stats.steps += run->length;
        stats.shortest = MIN(stats.shortest, run->length);
        stats.longest = MAX(stats.longest, run->length);
        for (uint32_t step = 0; step < run->length; step++)
            stats.occurrences[run->events[step]]++;
    }
    return stats;
}

static double labelled_share(const Survey *survey, size_t count)
{
    return (double)count / (double)survey->labelled;
}

static void append_labels(const Survey *survey, GString *text)
{
    g_autofree char *best = format_percent(labelled_share(survey, survey->best_right));
    g_autofree char *majority = format_percent(labelled_share(survey, survey->majority_right));
    g_string_append_printf(text, "best accuracy possible: %s (majority baseline: %s)\n", best,
                           majority);
    if (survey_is_inseparable(survey)) {
        g_autofree char *description = survey_describe_inseparable(survey);
        g_string_append_printf(text, "%s\n", description);
    }
    g_string_append_printf(text, "contradictions: %u", survey->contradictions->len);
    survey_append_contradictions(survey, SIZE_MAX, text);
    g_string_append_c(text, '\n');
}

static void write_as_text(const Stats *stats, FILE *stream)
{
    const size_t *verdicts = stats->verdicts;
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_printf(text,
                    "runs: %zu (%zu pass, %zu fail, %zu blocked, %zu unknown)\n"
                    "steps: %" G_GUINT64_FORMAT " (%u to %u a run)\nevents: %zu\nduplicates: %zu\n",
                    stats->runs->count, verdicts[WHYSEQ_PASS], verdicts[WHYSEQ_FAIL],
                    verdicts[WHYSEQ_BLOCKED], verdicts[WHYSEQ_UNKNOWN], stats->steps,
                    stats->shortest, stats->longest, alphabet_size(stats->sorted),
                    stats->duplicates);
    if (stats->survey->labelled)
        append_labels(stats->survey, text);
    g_autoptr(Table) table = table_new("event\tplanned\ttried\tblocked\tshare", 1);
    for (size_t place = 0; place < alphabet_size(stats->sorted); place++) {
        Event event = stats->numbers[place];
        const EventTally *tally = &stats->tallies[event];
        table_add(table, "%s", alphabet_word(stats->sorted, (Event)place));
        table_add(table, "%" G_GUINT64_FORMAT, stats->occurrences[event]);
        table_add(table, "%" G_GUINT64_FORMAT, tally->tried);
        table_add(table, "%" G_GUINT64_FORMAT, tally->blocked);
        table_take(table, format_percent((double)tally->blocked / (double)tally->tried));
    }
    table_append(table, g_string_append_c(text, '\n'));
    fputs(text->str, stream);
}

static json_t *place_to_json(const Run *run)
{
    return json_pack("{ss? sI ss? ss so}", "file", run->file, "line", (json_int_t)run->line, "id",
                     run->id, "verdict", whyseq_verdict_name(run->verdict), "step",
                     run->mark ? json_integer(run->mark) : json_null());
}

static void write_as_json(const Stats *stats, FILE *stream)
{
    const Survey *survey = stats->survey;
    json_t *verdicts = json_from_verdict_counts(stats->verdicts);
    json_t *events = json_array(), *contradictions = json_array();
    for (size_t place = 0; place < alphabet_size(stats->sorted); place++) {
        Event event = stats->numbers[place];
        json_array_append_new(
            events, json_pack("{ss sI sI sI}", "event", alphabet_name(stats->sorted, (Event)place),
                              "planned", (json_int_t)stats->occurrences[event], "tried",
                              (json_int_t)stats->tallies[event].tried, "blocked",
                              (json_int_t)stats->tallies[event].blocked));
    }
    for (size_t index = 0; index < survey->contradictions->len; index++) {
        const Contradiction *pair = &g_array_index(survey->contradictions, Contradiction, index);
        json_array_append_new(contradictions, json_pack("[oo]", place_to_json(&pair->first),
                                                        place_to_json(&pair->second)));
    }
    g_autoptr(json_t) report = json_pack(
        "{sI so sI sI sI sI so so so so}", "runs", (json_int_t)stats->runs->count, "verdicts",
        verdicts, "steps", (json_int_t)stats->steps, "shortest", (json_int_t)stats->shortest,
        "longest", (json_int_t)stats->longest, "duplicates", (json_int_t)stats->duplicates,
        "best_accuracy", json_real_or_null(labelled_share(survey, survey->best_right)), "baseline",
        json_real_or_null(labelled_share(survey, survey->majority_right)), "contradictions",
        contradictions, "events", events);
    json_write_report(report, stream);
}

bool stats_write(const Dataset *runs, bool as_json, FILE *stream, whyseq_error **error)
{
    if (!dataset_check_not_empty(runs, error))
        return false;
    g_autoptr(Dataset) canonical = dataset_canonical(runs, error);
    if (!canonical)
        return false;
    g_auto(Survey) survey = survey_runs(canonical);
    Stats stats = gather(runs, &survey);
    (as_json ? write_as_json : write_as_text)(&stats, stream);
    alphabet_free(stats.sorted);
    g_free(stats.numbers);
    g_free(stats.occurrences);
    g_free(stats.tallies);
    return true;
}
