#include "formats/csv_rows.h"

#include "formats/csv_header.h"
#include "formats/csv_splitter.h"
#include "formats/json_tokens.h"

enum {
    ROWS_BETWEEN_POLLS = 1024
};

typedef struct {
    const Reading *reading;
    Splitter *splitter;
    GStringChunk *name_text;
    GArray *names;      /* Of Word. */
    size_t named_count; /* Up to the last column that has a name. */
    Columns columns;
} Table;

static void table_clear(Table *table)
{
    splitter_free(table->splitter);
    g_string_chunk_free(table->name_text);
    g_array_unref(table->names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_clear)

const char *id_from_cell(Word cell, GString *id, whyseq_error **error)
{
    g_auto(Growth) tokens = {};
    const char *at = cell.text, *end = at + cell.length;
    const Token *quoted =
        at < end && *at == '"' ? json_tokenise(&at, end, &tokens, nullptr) : nullptr;
    return word_to_id(quoted && at == end ? token_text(quoted, id) : cell, id, error);
}

static void add_name(Table *table, Word name)
{
    name.text = g_string_chunk_insert_len(table->name_text, name.text, (gssize)name.length);
    g_array_append_val(table->names, name);
    if (name.length > 0)
        table->named_count = table->names->len;
}

/* Passes over the titles, and says so if one of them is as wide as a row of data. */
static void take_header_row(Table *table, const Header *header)
{
    Row row;
    size_t widest = 0;
    do {
        bool taken = splitter_next(table->splitter, &row, nullptr);
        if (taken && row.start < header->start)
            widest = MAX(widest, row.filled);
    } while (row.end <= header->start && row.end > row.start);
    for (size_t column = 0; column < row.count; column++)
        add_name(table, row.cells[column]);
    if (widest >= row.filled)
        job_note(table->reading->job,
                 "%s: line %" G_GUINT64_FORMAT " is taken as the header, and the lines above it as "
                 "titles; if they are data, name the columns with --header",
                 input_name(table->reading->input), row.line);
}

static void take_header_option(Table *table)
{
    g_auto(GStrv) names = g_strsplit(table->reading->options->header, ",", -1);
    for (char **name = names; *name; name++)
        add_name(table, word_trimmed(WORD_OF(*name)));
}

/* A comment, or the header again where files were joined. */
static bool is_not_data(const Table *table, const Row *row)
{
    Word first = row->cells[0];
    if (row->filled == 1 && first.length > 1 && first.text[0] == '#' && first.text[1] == ' ')
        return true;
    for (size_t column = 0; column < table->named_count; column++)
        if (column == row->count ||
            !word_is(row->cells[column], g_array_index(table->names, Word, column).text))
            return false;
    return true;
}

static bool sort_cells(const Table *table, const Row *row, TableRow *sorted, whyseq_error **error)
{
    if (row->count < table->named_count || row->filled > table->names->len)
        return fail(error, WHYSEQ_ERROR_INPUT, "the header has %zu cells but this row has %zu; %s",
                    table->named_count, row->count,
                    row->count < table->named_count
                        ? "add what is missing, or remove the row if it is a remark"
                        : "put a cell that holds the separator in double quotes");
    sorted->line = row->line;
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (table->columns.of[role] != NO_COLUMN)
            sorted->cells[role] = row->cells[table->columns.of[role]];
    return true;
}

static bool visit_data(const Table *table, RowVisitor visit, void *context, whyseq_error **error)
{
    TableRow sorted = {};
    for (size_t seen = 0;; seen++) {
        if (seen % ROWS_BETWEEN_POLLS == 0 && !check_not_cancelled(table->reading, error))
            return false;
        Row row;
        RowOutcome outcome = ROW_REFUSED;
        if (splitter_next(table->splitter, &row, error)) {
            if (row.count == 0)
                return true;
            if (is_not_data(table, &row))
                continue;
            if (sort_cells(table, &row, &sorted, error))
                outcome = visit(context, &sorted, error);
        }
        if (outcome != ROW_TAKEN)
            return outcome == ROW_REFUSED &&
                   fail_within_line(error, table->reading->input, row.line);
    }
}

static bool fail_no_header(TableNeeds needs, Word sample, whyseq_error **error)
{
    const char *last_line = memrchr(sample.text, '\n', sample.length);
    size_t whole = last_line ? (size_t)(last_line - sample.text) : 0;
    if (memchr(sample.text, '\0', sample.length) ||
        !g_utf8_validate_len(sample.text, whole, nullptr))
        return fail_not_text(sample.text, sample.length, error);
    if (needs == NEEDS_ID_AND_VERDICT)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "no header names a column of ids and one of verdicts; add one, as in "
                    "id,verdict, or name them with --id-column and --verdict-column");
    return fail(error, WHYSEQ_ERROR_INPUT,
                "no header names a column of events; name it with --events-column (a run a row) "
                "or --event-column (an event a row), or for a table with no header give one, as "
                "in --header id,events");
}

bool csv_visit_rows(const Reading *reading, TableNeeds needs, RowVisitor visit, void *context,
                    whyseq_error **error)
{
    Word sample = {};
    sample.text = input_peek(reading->input, HEADER_SAMPLE_BYTES, &sample.length, error);
    if (!sample.text || word_trimmed(sample).length == 0)
        return sample.text;
    const ReadOptions *options = reading->options;
    Header header = header_find(sample.text, sample.length, options, needs);
    uint64_t line = options->header ? 1 : 1 + count_lines(sample.text, header.start);
    g_auto(Table) table = {reading, splitter_new(reading->input, header.separator),
                           g_string_chunk_new(256), g_array_new(false, false, sizeof(Word))};
    if (options->header)
        take_header_option(&table);
    else if (header.score > 0)
        take_header_row(&table, &header);
    table.columns =
        columns_find((const Word *)table.names->data, table.named_count, options, needs);
    if (!columns_suffice(&table.columns))
        fail_no_header(needs, options->header || !header.score ? sample : WORD_OF(""), error);
    else if (columns_check(&table.columns, error))
        return visit_data(&table, visit, context, error);
    return fail_within_line(error, reading->input, line);
}
