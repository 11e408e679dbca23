#include "formats/csv.h"

#include "base/json.h"
#include "formats/event_log.h"
#include "formats/labels.h"
#include "formats/lines.h"

/* An id is plain text, or quoted as in a run file where our writer had to. */
static char *id_from_cell(const char *cell)
{
    if (!cell || !*cell)
        return NULL;
    g_autoptr(json_t) quoted = *cell == '"' ? json_loads(cell, JSON_DECODE_ANY, NULL) : NULL;
    return g_strdup(quoted ? json_string_value(quoted) : cell);
}

typedef struct {
    const Reading *reading;
    EventBuffer buffer;
    EventLog *log;
} CsvReader;

static RowOutcome take_run_row(CsvReader *reader, const TableRow *row, whyseq_error **error)
{
    const char *events = row->cells[ROLE_EVENTS], *label = row->cells[ROLE_VERDICT];
    if (!*events && label && !*label) {
        fail(error, WHYSEQ_ERROR_INPUT,
             "the row has neither events nor a verdict; remove it if it is a total or a remark");
        return ROW_REFUSED;
    }
    g_autofree char *id = id_from_cell(row->cells[ROLE_ID]);
    Run run = {.line = row->line, .id = id};
    if ((label && !label_parse(label, reader->reading->options, &run.verdict, error)) ||
        !events_from_text(events, strlen(events), reader->reading->sink->runs->alphabet,
                          &reader->buffer, error))
        return ROW_REFUSED;
    event_buffer_lend(&reader->buffer, &run);
    return sink_add(reader->reading, &run, error) ? ROW_TAKEN : ROW_FAILED;
}

static RowOutcome take_row(void *context, const TableRow *row, whyseq_error **error)
{
    CsvReader *reader = context;
    if (row->cells[ROLE_EVENTS])
        return take_run_row(reader, row, error);
    return event_log_add(reader->log, row, error) ? ROW_TAKEN : ROW_REFUSED;
}

static bool read_table(const Reading *reading, whyseq_error **error)
{
    g_autoptr(EventLog) log = event_log_new(reading);
    CsvReader reader = {reading, .log = log};
    bool read = csv_visit_rows(reading, NEEDS_EVENTS, take_row, &reader, error);
    event_buffer_clear(&reader.buffer);
    return read && event_log_finish(log, error);
}

typedef struct {
    const ReadOptions *options;
    GHashTable *verdicts;
} VerdictReader;

static RowOutcome take_verdict_row(void *context, const TableRow *row, whyseq_error **error)
{
    VerdictReader *reader = context;
    whyseq_verdict verdict;
    if (!label_parse(row->cells[ROLE_VERDICT], reader->options, &verdict, error))
        return ROW_REFUSED;
    g_autofree char *id = id_from_cell(row->cells[ROLE_ID]);
    if (!id || !g_utf8_validate(id, -1, NULL)) {
        id ? fail_not_text(id, strlen(id), error)
           : fail(error, WHYSEQ_ERROR_INPUT, "the id is empty");
        return ROW_REFUSED;
    }
    char *key = g_utf8_normalize(id, -1, G_NORMALIZE_NFC);
    whyseq_verdict earlier = GPOINTER_TO_UINT(g_hash_table_lookup(reader->verdicts, key));
    g_hash_table_insert(reader->verdicts, key, GUINT_TO_POINTER(verdict));
    if (earlier == WHYSEQ_UNKNOWN || earlier == verdict)
        return ROW_TAKEN;
    fail(error, WHYSEQ_ERROR_INPUT, "'%s' has two verdicts, %s and %s; keep one", id,
         whyseq_verdict_name(earlier), whyseq_verdict_name(verdict));
    return ROW_REFUSED;
}

GHashTable *csv_read_verdicts(const ReadOptions *options, const Job *job, whyseq_error **error)
{
    g_autoptr(Input) input = input_open(options->verdicts_path, options->encoding, error);
    g_autoptr(GHashTable) verdicts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ReadOptions own = {.columns = {[ROLE_ID] = options->columns[ROLE_ID],
                                   [ROLE_VERDICT] = options->columns[ROLE_VERDICT]}};
    bool read =
        input && csv_visit_rows(&(Reading){input, &own, job}, NEEDS_ID_AND_VERDICT,
                                take_verdict_row, &(VerdictReader){options, verdicts}, error);
    return read ? g_steal_pointer(&verdicts) : NULL;
}

static bool starts_with_id(Line line)
{
    Word first = line_take_bare(&line);
    const char *comma = memchr(first.text, ',', first.length);
    if (!comma || comma == first.text)
        return false;
    /* `click(3,4)` and `"a,b"` are events. */
    for (const char *at = first.text; at < comma; at++)
        if (strchr("\"([{<", *at))
            return false;
    return true;
}

/* A table with no header is claimed too, so that it is asked for one rather than misread. */
static bool recognise(const char *start, size_t length)
{
    enum {
        FEWEST_TELLING_LINES = 3
    };
    LineSample sample = sample_lines(start, length, starts_with_id);
    return (sample.fitting == sample.lines && sample.lines >= FEWEST_TELLING_LINES) ||
           csv_has_header(start, length);
}

static void append_row(const Run *run, const Alphabet *alphabet, char separator, GString *text)
{
    if (run->id)
        append_csv_text(text, run->id);
    g_string_append(g_string_append_c(text, separator), whyseq_verdict_name(run->verdict));
    g_string_append_c(text, separator);
    g_autoptr(GString) events = g_string_sized_new(8 * (size_t)run->length);
    run_append_events(events, run, alphabet);
    if (starts_formula(events->str)) {
        const char *name = alphabet_name(alphabet, run->events[0]);
        g_autoptr(GString) quoted = g_string_new(NULL);
        append_quoted(quoted, name);
        g_string_prepend(g_string_erase(events, 0, (gssize)strlen(name)), quoted->str);
    }
    append_csv_cell(text, events->str);
    g_string_append_c(text, '\n');
}

static void write_csv_header(G_GNUC_UNUSED const Dataset *runs, GString *text)
{
    g_string_append(text, "id,verdict,events\n");
}

static void write_tsv_header(G_GNUC_UNUSED const Dataset *runs, GString *text)
{
    g_string_append(text, "id\tverdict\tevents\n");
}

static bool write_csv_run(const Run *run, const Alphabet *alphabet, GString *text,
                          G_GNUC_UNUSED whyseq_error **error)
{
    append_row(run, alphabet, ',', text);
    return true;
}

static bool write_tsv_run(const Run *run, const Alphabet *alphabet, GString *text,
                          G_GNUC_UNUSED whyseq_error **error)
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
