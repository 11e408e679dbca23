/* CSV and TSV, with a run a row or an event a row. */
#include "formats/csv_header.h"
#include "formats/event_log.h"
#include "formats/labels.h"
#include "formats/lines.h"
#include "runs/spelling.h"

typedef struct {
    const Reading *reading;
    EventBuffer buffer;
    GString *id;
    EventLog *log;
    bool has_runs;
} CsvReader;

/* `open,save` and `[open, save]` are lawful names, but more likely a list. `click(3,4)` is not. */
static void note_other_separators(const Reading *reading, const TableRow *row)
{
    Word cell = row->cells[ROLE_EVENTS];
    g_autofree char *start = g_utf8_make_valid(cell.text, (gssize)MIN(cell.length, 60));
    const char *sign = strpbrk(start, ",;|(\"");
    if (*start == '[' || (sign && *sign != '(' && *sign != '"') || strstr(start, " > ") ||
        strstr(start, " -> "))
        job_note(reading->job,
                 "%s:%" G_GUINT64_FORMAT ": only spaces separate events, so the punctuation in "
                 "'%s' is read as names",
                 input_name(reading->input), row->line, start);
}

static RowOutcome take_run_row(CsvReader *reader, const TableRow *row, whyseq_error **error)
{
    const Reading *reading = reader->reading;
    Word events = row->cells[ROLE_EVENTS], label = row->cells[ROLE_VERDICT],
         id = row->cells[ROLE_ID];
    if (!events.length && label.text && !label.length) {
        fail(error, WHYSEQ_ERROR_INPUT,
             "the row has neither events nor a verdict; remove it if it is a total or a remark");
        return ROW_REFUSED;
    }
    if (!reader->has_runs)
        note_other_separators(reading, row);
    reader->has_runs = true;
    Run run = {.line = row->line};
    if ((id.length && !(run.id = id_from_cell(id, reader->id, error))) ||
        (label.text && !label_parse(label, reading->options, &run.verdict, error)) ||
        !events_from_text(events.text, events.length, reading->sink->runs->alphabet,
                          &reader->buffer, error))
        return ROW_REFUSED;
    event_buffer_lend(&reader->buffer, &run);
    return sink_add(reading, &run, error) ? ROW_TAKEN : ROW_FAILED;
}

static RowOutcome take_row(void *context, const TableRow *row, whyseq_error **error)
{
    CsvReader *reader = context;
    if (row->cells[ROLE_EVENTS].text)
        return take_run_row(reader, row, error);
    return event_log_add(reader->log, row, error) ? ROW_TAKEN : ROW_REFUSED;
}

static bool read_table(const Reading *reading, whyseq_error **error)
{
    g_autoptr(EventLog) log = event_log_new(reading);
    g_autoptr(GString) id = g_string_new(nullptr);
    CsvReader reader = {reading, .id = id, .log = log};
    bool read = csv_visit_rows(reading, NEEDS_EVENTS, take_row, &reader, error);
    event_buffer_clear(&reader.buffer);
    return read && event_log_finish(log, error);
}

static bool starts_with_id(Line line)
{
    Word first = line_take_bare(&line);
    /* `click(3,4)` and `"a,b"` are events. */
    size_t length = strcspn(first.text, ",;\"([{< \t\n");
    return length > 0 && (first.text[length] == ',' || first.text[length] == ';');
}

/* A table with no header is claimed too, so that it is asked for one rather than misread. */
static bool recognise(const char *start, size_t length)
{
    enum {
        FEWEST_TELLING_LINES = 3
    };
    LineSample sample = sample_lines(start, length, starts_with_id);
    return (sample.fitting == sample.lines && sample.lines >= FEWEST_TELLING_LINES) ||
           sample_header_end(start, length) > 0;
}

static void append_row(const Run *run, const Alphabet *alphabet, char separator, GString *text)
{
    /* The reader drops a byte order mark that starts a line. */
    if (run->id && g_str_has_prefix(run->id, BYTE_ORDER_MARK))
        g_string_append_c(text, ' ');
    if (run->id)
        append_csv_text(text, run->id);
    g_string_append(g_string_append_c(text, separator), whyseq_verdict_name(run->verdict));
    g_string_append_c(text, separator);
    g_autoptr(GString) events = g_string_sized_new(8 * (size_t)run->length);
    run_append_events(events, run, alphabet);
    if (starts_formula(events->str)) {
        const char *name = alphabet_name(alphabet, run->events[0]);
        g_autoptr(GString) quoted = g_string_new(nullptr);
        append_quoted(quoted, name);
        g_string_prepend(g_string_erase(events, 0, (gssize)strlen(name)), quoted->str);
    }
    append_csv_cell(text, events->str);
    g_string_append_c(text, '\n');
}

static void write_csv_header([[maybe_unused]] const Dataset *runs, GString *text)
{
    g_string_append(text, "id,verdict,events\n");
}

static void write_tsv_header([[maybe_unused]] const Dataset *runs, GString *text)
{
    g_string_append(text, "id\tverdict\tevents\n");
}

static bool write_csv_run(const Run *run, const Alphabet *alphabet, GString *text,
                          [[maybe_unused]] whyseq_error **error)
{
    append_row(run, alphabet, ',', text);
    return true;
}

static bool write_tsv_run(const Run *run, const Alphabet *alphabet, GString *text,
                          [[maybe_unused]] whyseq_error **error)
{
    append_row(run, alphabet, '\t', text);
    return true;
}

const Format csv_format = {
    .name = "csv",
    .extensions = ".csv",
    .recognise = recognise,
    .read = read_table,
    .write_header = write_csv_header,
    .write_run = write_csv_run,
};

const Format tsv_format = {
    .name = "tsv",
    .extensions = ".tsv .tab",
    .read = read_table,
    .write_header = write_tsv_header,
    .write_run = write_tsv_run,
};
