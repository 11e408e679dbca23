#include "formats/event_log.h"

#include "formats/labels.h"
#include "formats/timestamp.h"

enum {
    DAY_FIRST,
    MONTH_FIRST
};

typedef struct {
    Timestamp time;
    Event event;
    uint8_t verdict;
} Step;

typedef struct {
    char *id;
    uint64_t line;
    GArray *steps;
} Case;

struct EventLog {
    const Reading *reading;
    GPtrArray *cases;
    GHashTable *cases_by_id;
    bool possible[2]; /* Which ways of reading dates fit every row. */
    bool has_numbers, has_dates;
};

static void free_case(void *data)
{
    Case *entry = data;
    g_free(entry->id);
    g_array_unref(entry->steps);
    g_free(entry);
}

EventLog *event_log_new(const Reading *reading)
{
    DateOrder order = reading->options->date_order;
    EventLog *log = g_new(EventLog, 1);
    *log = (EventLog){reading,
                      g_ptr_array_new_with_free_func(free_case),
                      g_hash_table_new(g_str_hash, g_str_equal),
                      {order != DATES_MONTH_FIRST, order != DATES_DAY_FIRST}};
    return log;
}

void event_log_free(EventLog *log)
{
    g_ptr_array_unref(log->cases);
    g_hash_table_unref(log->cases_by_id);
    g_free(log);
}

static Case *find_case(EventLog *log, const TableRow *row, whyseq_error **error)
{
    const char *id = row->cells[ROLE_ID];
    Case *entry = g_hash_table_lookup(log->cases_by_id, id);
    if (entry)
        return entry;
    if (!g_utf8_validate(id, -1, NULL)) {
        fail_not_text(id, strlen(id), error);
        return NULL;
    }
    g_autofree char *normal =
        g_str_is_ascii(id) ? g_strdup(id) : g_utf8_normalize(id, -1, G_NORMALIZE_NFC);
    if ((entry = g_hash_table_lookup(log->cases_by_id, normal)))
        return entry;
    entry = g_new(Case, 1);
    *entry = (Case){g_steal_pointer(&normal), row->line, g_array_new(false, false, sizeof(Step))};
    g_ptr_array_add(log->cases, entry);
    g_hash_table_insert(log->cases_by_id, entry->id, entry);
    return entry;
}

static bool read_time(EventLog *log, const char *text, Timestamp *time, whyseq_error **error)
{
    if (!timestamp_parse(text, time))
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "'%.60s' is not a time that whyseq reads; use a number or the form 2024-02-01 "
                    "14:30:00, or keep the file's order with --time-column none",
                    text);
    log->has_numbers |= time->is_number;
    log->has_dates |= !time->is_number;
    log->possible[DAY_FIRST] &= time->seconds[DAY_FIRST] != NO_SUCH_DATE;
    log->possible[MONTH_FIRST] &= time->seconds[MONTH_FIRST] != NO_SUCH_DATE;
    if ((log->has_numbers && log->has_dates) ||
        (!log->possible[DAY_FIRST] && !log->possible[MONTH_FIRST]))
        return fail(
            error, WHYSEQ_ERROR_INPUT,
            "the time '%.60s' is not spelled as the earlier ones are, or as --date-order says",
            text);
    return true;
}

bool event_log_add(EventLog *log, const TableRow *row, whyseq_error **error)
{
    const char *name = row->cells[ROLE_EVENT], *label = row->cells[ROLE_VERDICT];
    if (!row->cells[ROLE_ID])
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "with an event a row, a column must say which case it belongs to; name it with "
                    "--id-column");
    if (!*name || !*row->cells[ROLE_ID])
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "the row's %s is empty; fill it in or remove the row",
                    *name ? "case" : "event");
    whyseq_verdict verdict = WHYSEQ_UNKNOWN;
    Step step = {.event =
                     alphabet_add(log->reading->sink->runs->alphabet, name, strlen(name), error)};
    Case *entry = step.event == NO_EVENT ? NULL : find_case(log, row, error);
    if (!entry || !run_check_length(entry->steps->len + 1, error) ||
        (label && !label_parse(label, log->reading->options, &verdict, error)) ||
        (row->cells[ROLE_TIME] && !read_time(log, row->cells[ROLE_TIME], &step.time, error)))
        return false;
    step.verdict = (uint8_t)verdict;
    g_array_append_val(entry->steps, step);
    return true;
}

static int compare_times(const void *left_item, const void *right_item, void *reading_of_dates)
{
    const Timestamp *left = &((const Step *)left_item)->time;
    const Timestamp *right = &((const Step *)right_item)->time;
    int way = GPOINTER_TO_INT(reading_of_dates);
    if (left->seconds[way] != right->seconds[way])
        return left->seconds[way] < right->seconds[way] ? -1 : 1;
    return (left->fraction > right->fraction) - (left->fraction < right->fraction);
}

static bool is_in_order(const GArray *steps, int way)
{
    for (size_t index = 1; index < steps->len; index++)
        if (compare_times(&g_array_index(steps, Step, index - 1),
                          &g_array_index(steps, Step, index), GINT_TO_POINTER(way)) > 0)
            return false;
    return true;
}

static bool sort_case(const EventLog *log, Case *entry, whyseq_error **error)
{
    int way = log->possible[DAY_FIRST] ? DAY_FIRST : MONTH_FIRST;
    if (!is_in_order(entry->steps, way))
        g_array_sort_with_data(entry->steps, compare_times, GINT_TO_POINTER(way));
    return !log->possible[MONTH_FIRST] || is_in_order(entry->steps, MONTH_FIRST) ||
           fail_at(error, log->reading->input, entry->line,
                   "the order of case '%s' depends on whether dates give the day or the month "
                   "first; say which with --date-order dmy or mdy",
                   entry->id);
}

/* The first bad row gives the verdict. It is also the marked step, unless the verdict could be the
 * case's: when every row repeats it, or only the first or last row has one. */
static void judge_case(const GArray *steps, Run *run)
{
    size_t labelled = 0, alike = 0;
    for (uint32_t index = 0; index < steps->len; index++) {
        whyseq_verdict verdict = g_array_index(steps, Step, index).verdict;
        labelled += verdict != WHYSEQ_UNKNOWN;
        if (verdict != WHYSEQ_UNKNOWN && !run->mark) {
            run->verdict = verdict;
            run->mark = verdict_is_bad(verdict) ? index + 1 : 0;
        }
        alike += run->mark && verdict == run->verdict;
    }
    if (alike == steps->len || (labelled == 1 && (run->mark == 1 || run->mark == steps->len)))
        run->mark = 0;
}

bool event_log_finish(EventLog *log, whyseq_error **error)
{
    for (size_t index = 0; index < log->cases->len; index++) {
        Case *entry = log->cases->pdata[index];
        if (!sort_case(log, entry, error))
            return false;
        g_autofree Event *events = g_new(Event, entry->steps->len);
        for (size_t step = 0; step < entry->steps->len; step++)
            events[step] = g_array_index(entry->steps, Step, step).event;
        Run run = {events, entry->steps->len, .line = entry->line, .id = entry->id};
        judge_case(entry->steps, &run);
        if (!sink_add(log->reading, &run, error))
            return false;
    }
    return true;
}
