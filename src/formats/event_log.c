#include "formats/event_log.h"

#include "formats/growth.h"
#include "formats/labels.h"
#include "formats/timeline.h"

typedef struct {
    uint32_t case_number;
    Event event;
    uint8_t verdict;
} Step;

typedef struct {
    const char *id;
    uint64_t line;
    uint32_t length;
    uint32_t next_place; /* In the list of rows by case, while that is being made. */
} Case;

struct EventLog {
    const Reading *reading;
    Growth steps, times; /* One a row; no times if the table has none. */
    Growth cases;
    GHashTable *case_numbers; /* By id, from 1. */
    GStringChunk *ids;
    GString *id;
    Timeline timeline;
};

EventLog *event_log_new(const Reading *reading)
{
    EventLog *log = g_new(EventLog, 1);
    *log = (EventLog){reading, .case_numbers = g_hash_table_new(g_str_hash, g_str_equal),
                      .ids = g_string_chunk_new(1 << 12), .id = g_string_new(nullptr),
                      .timeline = timeline_new(reading->options)};
    return log;
}

void event_log_free(EventLog *log)
{
    growth_clear(&log->steps);
    growth_clear(&log->times);
    growth_clear(&log->cases);
    g_hash_table_unref(log->case_numbers);
    g_string_chunk_free(log->ids);
    g_string_free(log->id, true);
    g_free(log);
}

static bool join_case(EventLog *log, const TableRow *row, Step *step, whyseq_error **error)
{
    const char *id = id_from_cell(row->cells[ROLE_ID], log->id, error);
    if (!id)
        return false;
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(log->case_numbers, id));
    if (number == 0) {
        Case *entry = growth_add(&log->cases, 1, sizeof(Case), error);
        if (!entry || !check_room_for_id(log->case_numbers, error))
            return false;
        char *kept = g_string_chunk_insert(log->ids, id);
        *entry = (Case){kept, row->line};
        number = log->cases.count;
        g_hash_table_insert(log->case_numbers, kept, GSIZE_TO_POINTER(number));
    }
    step->case_number = (uint32_t)number - 1;
    return run_check_length(++((Case *)log->cases.items)[number - 1].length, error);
}

static bool check_row(const EventLog *log, const TableRow *row, whyseq_error **error)
{
    if (!row->cells[ROLE_ID].text)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "with an event a row, a column must say which case it belongs to; name it with "
                    "--id-column");
    if (!row->cells[ROLE_EVENT].length || !row->cells[ROLE_ID].length)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "the row's %s is empty; fill it in or remove the row",
                    row->cells[ROLE_EVENT].length ? "case" : "event");
    return log->steps.count < UINT32_MAX ||
           fail(error, WHYSEQ_ERROR_LIMIT, "the log is past the limit of 4 billion rows; split it");
}

bool event_log_add(EventLog *log, const TableRow *row, whyseq_error **error)
{
    Word name = row->cells[ROLE_EVENT], label = row->cells[ROLE_VERDICT];
    whyseq_verdict verdict = WHYSEQ_UNKNOWN;
    Step *step =
        check_row(log, row, error) ? growth_add(&log->steps, 1, sizeof(Step), error) : nullptr;
    if (!step || !join_case(log, row, step, error) ||
        (label.text && !label_parse(label, log->reading->options, &verdict, error)))
        return false;
    step->verdict = (uint8_t)verdict;
    step->event = alphabet_add(log->reading->sink->runs->alphabet, name.text, name.length, error);
    if (step->event == NO_EVENT || !row->cells[ROLE_TIME].text)
        return step->event != NO_EVENT;
    Timestamp *time = growth_add(&log->times, 1, sizeof(Timestamp), error);
    return time &&
           timeline_read(&log->timeline, row->cells[ROLE_TIME], row->cells[ROLE_DATE], time, error);
}

/* The first bad row gives the verdict. It is also the marked step, unless the verdict could be the
 * case's: when every row repeats it, or only the first or last row has one. */
static void judge_case(const Step *steps, const uint32_t *rows, Run *run)
{
    size_t labelled = 0, alike = 0;
    for (uint32_t index = 0; index < run->length; index++) {
        whyseq_verdict verdict = steps[rows[index]].verdict;
        labelled += verdict != WHYSEQ_UNKNOWN;
        if (verdict != WHYSEQ_UNKNOWN && !run->mark) {
            run->verdict = verdict;
            run->mark = verdict_is_bad(verdict) ? index + 1 : 0;
        }
        alike += run->mark && verdict == run->verdict;
    }
    if (alike == run->length || (labelled == 1 && (run->mark == 1 || run->mark == run->length)))
        run->mark = 0;
}

/* The numbers of all rows: those of the first case, then those of the second, and so on. */
static uint32_t *list_rows_by_case(EventLog *log, whyseq_error **error)
{
    Case *cases = log->cases.items;
    const Step *steps = log->steps.items;
    uint32_t *rows = allocate_large(log->steps.count, sizeof *rows, "the event log", error);
    for (size_t index = 1; index < log->cases.count; index++)
        cases[index].next_place = cases[index - 1].next_place + cases[index - 1].length;
    for (uint32_t row = 0; rows && row < log->steps.count; row++)
        rows[cases[steps[row].case_number].next_place++] = row;
    return rows;
}

static bool add_case(const EventLog *log, const Case *entry, uint32_t *rows, bool *moved,
                     whyseq_error **error)
{
    const Step *steps = log->steps.items;
    if (log->times.count &&
        !timeline_sort(&log->timeline, log->times.items, rows, entry->length, moved, error)) {
        fail_within(error, "case '%s': ", entry->id);
        return fail_within_line(error, log->reading->input, entry->line);
    }
    g_autofree Event *events = allocate_large(entry->length, sizeof(Event), "a run", error);
    if (!events)
        return false;
    for (size_t step = 0; step < entry->length; step++)
        events[step] = steps[rows[step]].event;
    Run run = {events, entry->length, .line = entry->line, .id = entry->id};
    judge_case(steps, rows, &run);
    return sink_add(log->reading, &run, error);
}

bool event_log_finish(EventLog *log, whyseq_error **error)
{
    g_autofree uint32_t *rows = list_rows_by_case(log, error);
    size_t moved_count = 0;
    for (size_t index = 0; rows && index < log->cases.count; index++) {
        const Case *entry = (const Case *)log->cases.items + index;
        bool moved = false;
        if (!add_case(log, entry, rows + entry->next_place - entry->length, &moved, error))
            return false;
        moved_count += moved;
    }
    /* A column called "time" may hold durations. */
    if (moved_count)
        job_note(log->reading->job,
                 "%s: the rows of %zu of %zu cases were put in order of time; --time-column none "
                 "keeps the file's order",
                 input_name(log->reading->input), moved_count, log->cases.count);
    return rows;
}
