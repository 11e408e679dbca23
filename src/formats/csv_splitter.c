/* libcsv reads the rows in which a cell is quoted. The others, which are nearly all, need only be
 * cut at their separators, and their cells stay where they are. */
#include "formats/csv_splitter.h"

#include <csv.h>

#include "formats/growth.h"
#include "runs/spelling.h"

enum {
    MOST_COLUMNS = 1 << 16,
    PARSER_BLOCK = 1 << 16,
};

struct Splitter {
    Input *input;
    Window window;
    char separator;
    uint64_t line;
    size_t offset; /* Of `window.at` in the input. */
    GArray *cells;

    struct csv_parser parser;
    Growth text; /* The cells that the parser gave, end to end. */
    bool row_ended;
    whyseq_error *error;
};

static int is_space(unsigned char character)
{
    return character == ' ';
}

/* Strict, because otherwise a stray quote swallows the rows below it. */
static void start_parser(Splitter *splitter)
{
    csv_init(&splitter->parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&splitter->parser, (unsigned char)splitter->separator);
    csv_set_blk_size(&splitter->parser, PARSER_BLOCK);
    if (splitter->separator == '\t')
        csv_set_space_func(&splitter->parser, is_space);
}

Splitter *splitter_new(Input *input, char separator)
{
    Splitter *splitter = g_new(Splitter, 1);
    *splitter = (Splitter){input, .separator = separator, .line = 1,
                           .cells = g_array_new(false, false, sizeof(Word))};
    start_parser(splitter);
    return splitter;
}

void splitter_free(Splitter *splitter)
{
    csv_free(&splitter->parser);
    g_array_unref(splitter->cells);
    growth_clear(&splitter->text);
    g_free(splitter);
}

/* Takes the next line with its ending, which is LF, CRLF or CR. */
static bool take_line(Splitter *splitter, Word *line, whyseq_error **error)
{
    Window *window = &splitter->window;
    size_t length = 0;
    for (;;) {
        if (window->at) {
            length += strcspn(window->at + length, "\r\n");
            if (window->is_last || window->at + length + 1 < window->end)
                break;
        }
        if (!check_record_size(length, error) || !input_slide(splitter->input, window, error))
            return false;
    }
    const char *stop = window->at + length;
    bool has_nul = !*stop && stop < window->end;
    *line =
        (Word){window->at, length + (stop < window->end) + (stop[0] == '\r' && stop[1] == '\n')};
    window->at += line->length;
    splitter->offset += line->length;
    splitter->line++;
    return has_nul ? fail_not_text(line->text, line->length, error)
                   : check_record_size(length, error);
}

/* False if a cell starts with a quote. Elsewhere in a cell a quote is only a character. */
static bool cut_plain_line(Splitter *splitter, Word line)
{
    for (const char *at = line.text, *end = at + line.length;
         splitter->cells->len < MOST_COLUMNS;) {
        const char *separator = memchr(at, splitter->separator, (size_t)(end - at));
        Word cell = word_trimmed((Word){at, (size_t)((separator ? separator : end) - at)});
        if (cell.length > 0 && *cell.text == '"')
            return false;
        g_array_append_val(splitter->cells, cell);
        if (!separator)
            break;
        at = separator + 1;
    }
    return true;
}

static void on_cell(void *bytes, size_t length, void *data)
{
    Splitter *splitter = data;
    Word cell = word_trimmed((Word){length ? bytes : "", length});
    if (splitter->cells->len == MOST_COLUMNS)
        return;
    char *copy = growth_add(&splitter->text, cell.length, 1, &splitter->error);
    if (copy) {
        memcpy(copy, cell.text, cell.length);
        g_array_append_val(splitter->cells, cell);
    }
}

static void on_row([[maybe_unused]] int terminator, void *data)
{
    ((Splitter *)data)->row_ended = true;
}

static bool fail_parser(Splitter *splitter, whyseq_error **error)
{
    if (csv_error(&splitter->parser) != CSV_EPARSE)
        return fail(error, WHYSEQ_ERROR_LIMIT, "not enough memory to hold the row");
    return fail(error, WHYSEQ_ERROR_INPUT,
                "a quote is misplaced or not closed; put a cell that holds quotes in double "
                "quotes, and double the quotes inside it");
}

static bool parse_quoted_row(Splitter *splitter, Word line, whyseq_error **error)
{
    struct csv_parser *parser = &splitter->parser;
    g_array_set_size(splitter->cells, 0);
    splitter->text.count = 0;
    splitter->row_ended = false;
    for (size_t size = line.length; line.length > 0; size += line.length) {
        if (csv_parse(parser, line.text, line.length, on_cell, on_row, splitter) != line.length)
            return fail_parser(splitter, error);
        if (splitter->row_ended)
            break;
        if (!check_record_size(size, error) || !take_line(splitter, &line, error))
            return false;
    }
    if (!splitter->row_ended && csv_fini(parser, on_cell, on_row, splitter) != 0)
        return fail_parser(splitter, error);
    const char *text = splitter->text.items;
    for (size_t index = 0; index < splitter->cells->len; index++) {
        g_array_index(splitter->cells, Word, index).text = text;
        text += g_array_index(splitter->cells, Word, index).length;
    }
    return !splitter->error;
}

static bool take_row(Splitter *splitter, whyseq_error **error)
{
    Word line;
    splitter->cells->len = 0;
    if (!take_line(splitter, &line, error))
        return false;
    /* Files that were joined have a byte order mark in the middle. */
    if (strncmp(line.text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line = (Word){line.text + strlen(BYTE_ORDER_MARK), line.length - strlen(BYTE_ORDER_MARK)};
    if (line.length == 0 || cut_plain_line(splitter, line) ||
        parse_quoted_row(splitter, line, error))
        return true;
    if (splitter->error)
        fail_with(error, g_steal_pointer(&splitter->error));
    csv_free(&splitter->parser);
    start_parser(splitter);
    return false;
}

bool splitter_next(Splitter *splitter, Row *row, whyseq_error **error)
{
    do {
        *row = (Row){.line = splitter->line, .start = splitter->offset};
        bool taken = take_row(splitter, error);
        row->end = splitter->offset;
        if (!taken)
            return false;
        row->cells = (const Word *)splitter->cells->data;
        row->count = row->filled = splitter->cells->len;
        while (row->filled > 0 && row->cells[row->filled - 1].length == 0)
            row->filled--;
    } while (row->filled == 0 && row->end > row->start);
    return true;
}
