#include "formats/csv_rows.h"

#include <csv.h>

#include "formats/words.h"

enum {
    SAMPLE_BYTES = 1 << 15,
    ROWS_SEARCHED = 30,
    CHUNK_BYTES = 1 << 16,
    MOST_COLUMNS = 1 << 16
};

/* Gathers libcsv's cells into rows. */
typedef struct Splitter Splitter;
struct Splitter {
    struct csv_parser parser;
    GString *text;    /* The row's cells, each ended by a NUL. */
    GPtrArray *cells; /* Into `text`, once the row is whole. */
    size_t cell_count, row_bytes;
    uint64_t line, row_line;
    bool has_nul, stopped;
    bool (*take_row)(Splitter *splitter);
    void *context;
};

static void on_cell(void *bytes, size_t length, void *data)
{
    Splitter *splitter = data;
    const char *start = length ? bytes : "";
    while (length && g_ascii_isspace(start[length - 1]))
        length--;
    for (; length && g_ascii_isspace(*start); length--)
        start++;
    splitter->has_nul |= memchr(start, '\0', length) != NULL;
    if (splitter->cell_count == MOST_COLUMNS)
        return;
    g_string_append_c(g_string_append_len(splitter->text, start, (gssize)length), '\0');
    splitter->cell_count++;
}

static void on_row(G_GNUC_UNUSED int terminator, void *data)
{
    Splitter *splitter = data;
    g_ptr_array_set_size(splitter->cells, 0);
    for (char *cell = splitter->text->str; splitter->cells->len < splitter->cell_count;
         cell += strlen(cell) + 1)
        g_ptr_array_add(splitter->cells, cell);
    bool empty = splitter->text->len == splitter->cell_count;
    if (!empty && !splitter->stopped)
        splitter->stopped = !splitter->take_row(splitter);
    g_string_truncate(splitter->text, 0);
    splitter->cell_count = splitter->row_bytes = 0;
    splitter->row_line = splitter->line;
}

static int is_space(unsigned char character)
{
    return character == ' ';
}

static void splitter_begin(Splitter *splitter, char separator, bool (*take_row)(Splitter *),
                           void *context)
{
    *splitter = (Splitter){.text = g_string_new(NULL),
                           .cells = g_ptr_array_new(),
                           .line = 1,
                           .row_line = 1,
                           .take_row = take_row,
                           .context = context};
    csv_init(&splitter->parser, CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&splitter->parser, (unsigned char)separator);
    csv_set_blk_size(&splitter->parser, CHUNK_BYTES);
    if (separator == '\t')
        csv_set_space_func(&splitter->parser, is_space);
}

static void splitter_end(Splitter *splitter)
{
    csv_free(&splitter->parser);
    g_string_free(splitter->text, true);
    g_ptr_array_unref(splitter->cells);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Splitter, splitter_end)

/* Titles may hold any quotes, but a stray quote below them could swallow rows. */
static void splitter_be_strict(Splitter *splitter)
{
    csv_set_opts(&splitter->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
}

/* A line at a time, to know each row's line. False on a misplaced quote. */
static bool splitter_feed(Splitter *splitter, const char *bytes, size_t length)
{
    while (length > 0 && !splitter->stopped) {
        const char *newline = memchr(bytes, '\n', length);
        size_t part = newline ? (size_t)(newline + 1 - bytes) : length;
        splitter->line += newline != NULL;
        splitter->row_bytes += part;
        if (csv_parse(&splitter->parser, bytes, part, on_cell, on_row, splitter) != part)
            return splitter->stopped;
        bytes += part;
        length -= part;
    }
    return true;
}

static bool splitter_finish(Splitter *splitter)
{
    return splitter->stopped || csv_fini(&splitter->parser, on_cell, on_row, splitter) == 0;
}

typedef struct {
    const ReadOptions *options;
    TableNeeds needs;
    size_t rows_seen;
    /* The best so far. */
    size_t score;
    size_t row; /* Among those that are not empty, from 1; 0 if --header stands in for it. */
    char separator;
} HeaderSearch;

static Columns columns_of_row(const GPtrArray *cells, const ReadOptions *options)
{
    return columns_find((const char *const *)cells->pdata, cells->len, options);
}

static bool has_needed(const Columns *columns, TableNeeds needs)
{
    if (needs == NEEDS_EVENTS)
        return columns->of[ROLE_EVENTS] != NO_COLUMN || columns->of[ROLE_EVENT] != NO_COLUMN;
    return columns->of[ROLE_ID] != NO_COLUMN && columns->of[ROLE_VERDICT] != NO_COLUMN;
}

/* The header has the most usual names. With --header, the separator gives as many cells. */
static bool consider_row(Splitter *splitter)
{
    HeaderSearch *search = splitter->context;
    const char *header = search->options->header;
    Columns columns = columns_of_row(splitter->cells, search->options);
    size_t score = has_needed(&columns, search->needs) ? columns.found : 0;
    if (header) {
        g_auto(GStrv) names = g_strsplit(header, ",", -1);
        score = g_strv_length(names) == splitter->cells->len;
    }
    search->rows_seen++;
    if (score > search->score) {
        search->score = score;
        search->row = header ? 0 : search->rows_seen;
        search->separator = (char)csv_get_delim(&splitter->parser);
    }
    return search->rows_seen < (header ? 1 : ROWS_SEARCHED);
}

static HeaderSearch find_header(const char *start, size_t length, const ReadOptions *options,
                                TableNeeds needs)
{
    HeaderSearch search = {options, needs, .separator = ','};
    for (const char *separator = ",;\t|"; *separator; separator++) {
        g_auto(Splitter) splitter;
        splitter_begin(&splitter, *separator, consider_row, &search);
        search.rows_seen = 0;
        splitter_feed(&splitter, start, MIN(length, SAMPLE_BYTES));
        splitter_finish(&splitter);
    }
    return search;
}

bool csv_has_header(const char *start, size_t length)
{
    return find_header(start, length, &(ReadOptions){0}, NEEDS_EVENTS).score >= 2;
}

typedef struct {
    const Reading *reading;
    size_t rows_to_header;
    GStrv header;
    size_t named_count; /* Up to the last column that has a name. */
    Columns columns;
    RowVisitor visit;
    void *context;
    whyseq_error **error;
} TableReader;

static bool take_header(TableReader *reader, Splitter *splitter, GStrv names)
{
    const char *const *header = (const char *const *)(reader->header = names);
    const ReadOptions *options = reader->reading->options;
    reader->named_count = g_strv_length(names);
    while (reader->named_count > 0 && !*names[reader->named_count - 1])
        reader->named_count--;
    reader->columns = columns_find(header, reader->named_count, options);
    splitter_be_strict(splitter);
    return columns_check(&reader->columns, header, reader->named_count, options, reader->error);
}

static bool repeats_header(const TableReader *reader, char **cells, size_t count)
{
    for (size_t column = 0; column < reader->named_count; column++)
        if (column == count || !g_str_equal(cells[column], reader->header[column]))
            return false;
    return true;
}

static RowOutcome take_data_row(TableReader *reader, const Splitter *splitter)
{
    char **cells = (char **)splitter->cells->pdata;
    size_t count = splitter->cells->len, filled = count;
    while (!*cells[filled - 1])
        filled--;
    bool is_comment = filled == 1 && g_str_has_prefix(cells[0], "# ");
    if (is_comment || repeats_header(reader, cells, count))
        return ROW_TAKEN;
    if (count < reader->named_count || filled > g_strv_length(reader->header)) {
        fail(reader->error, WHYSEQ_ERROR_INPUT,
             "the row has %zu cells but the header has %zu; put a cell that holds the separator "
             "in double quotes",
             count, reader->named_count);
        return ROW_REFUSED;
    }
    TableRow row = {.line = splitter->row_line};
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (reader->columns.of[role] != NO_COLUMN)
            row.cells[role] = cells[reader->columns.of[role]];
    return reader->visit(reader->context, &row, reader->error);
}

static bool take_row(Splitter *splitter)
{
    TableReader *reader = splitter->context;
    RowOutcome outcome = ROW_TAKEN;
    if (splitter->has_nul) {
        fail_not_text("", 1, reader->error);
        outcome = ROW_REFUSED;
    } else if (reader->rows_to_header == 0) {
        outcome = take_data_row(reader, splitter);
    } else if (--reader->rows_to_header == 0) {
        g_ptr_array_add(splitter->cells, NULL);
        if (!take_header(reader, splitter, g_strdupv((char **)splitter->cells->pdata)))
            outcome = ROW_REFUSED;
    }
    if (outcome == ROW_REFUSED)
        fail_within_line(reader->error, reader->reading->input, splitter->row_line);
    return outcome == ROW_TAKEN;
}

static bool feed_all(Splitter *splitter, const Reading *reading, whyseq_error **error)
{
    g_autofree char *chunk = g_malloc(CHUNK_BYTES);
    for (size_t length = 1; length > 0 && !splitter->stopped;) {
        if (!check_not_cancelled(reading, error) ||
            !input_read(reading->input, chunk, CHUNK_BYTES, &length, error))
            return false;
        if (!check_record_size(splitter->row_bytes, error))
            return fail_within_line(error, reading->input, splitter->row_line);
        if (length ? !splitter_feed(splitter, chunk, length) : !splitter_finish(splitter))
            return fail_at(error, reading->input, splitter->row_line,
                           "a quote is misplaced or not closed; put a cell that holds quotes in "
                           "double quotes, and double the quotes inside it");
    }
    return !splitter->stopped;
}

static bool fail_no_header(const Reading *reading, TableNeeds needs, const char *start,
                           size_t length, whyseq_error **error)
{
    if (memchr(start, '\0', length)) {
        fail_not_text(start, length, error);
        return fail_within_line(error, reading->input, 1);
    }
    if (needs == NEEDS_ID_AND_VERDICT)
        return fail_at(error, reading->input, 1,
                       "no header names a column of ids and one of verdicts; add one, as in "
                       "id,verdict, or name them with --id-column and --verdict-column");
    return fail_at(error, reading->input, 1,
                   "no header names a column of events; name it with --events-column (a run a row) "
                   "or --event-column (an event a row), or for a table with no header give one, as "
                   "in --header id,events");
}

bool csv_visit_rows(const Reading *reading, TableNeeds needs, RowVisitor visit, void *context,
                    whyseq_error **error)
{
    size_t length = 0;
    const char *start = input_peek(reading->input, SAMPLE_BYTES, &length, error);
    if (!start || length == 0)
        return start;
    const char *header = reading->options->header;
    HeaderSearch search = find_header(start, length, reading->options, needs);
    if (!header && search.score == 0)
        return fail_no_header(reading, needs, start, length, error);
    TableReader reader = {reading, search.row, .visit = visit, .context = context, .error = error};
    g_auto(Splitter) splitter;
    splitter_begin(&splitter, search.separator, take_row, &reader);
    bool read = !header || take_header(&reader, &splitter, g_strsplit(header, ",", -1));
    if (read && header && !has_needed(&reader.columns, needs))
        read = fail_no_header(reading, needs, start, length, error);
    read = read && feed_all(&splitter, reading, error);
    g_strfreev(reader.header);
    return read;
}
