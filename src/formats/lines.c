#include "formats/lines.h"

#include "formats/usual_lines.h"
#include "runs/spelling.h"

enum {
    BLOCK_BYTES = 1 << 17,
    SAMPLED_LINES = 50,
};

struct LineSource {
    Input *input;
    const LineFormat *format;
    GString *carried; /* The start of a line that the last block could not hold. */
    uint64_t next_line;
    uint64_t header_line, runs_promised, runs_seen;
};

struct LineBlock {
    LineSource *source;
    uint64_t line;
    const char *next, *end;
    bool unfinished; /* The block holds only a part of one line. */
    Draft draft;
    WordScan *scan; /* Made for the first full block. */
    char text[BLOCK_BYTES + LINE_PADDING];
};

LineSource *line_source_new(Input *input, const LineFormat *format)
{
    LineSource *source = g_new(LineSource, 1);
    *source = (LineSource){input, format, g_string_new(nullptr), .next_line = 1};
    return source;
}

void line_source_free(LineSource *source)
{
    g_string_free(source->carried, true);
    g_free(source);
}

bool line_source_is_one_block(const LineSource *source)
{
    return input_ends_within(source->input, MOST_SCANNED_BYTES);
}

LineBlock *line_block_new(LineSource *source)
{
    LineBlock *block = g_new0(LineBlock, 1);
    block->source = source;
    block->draft.id = g_string_new(nullptr);
    block->draft.text = g_string_new(nullptr);
    return block;
}

void line_block_free(LineBlock *block)
{
    g_string_free(block->draft.id, true);
    g_string_free(block->draft.text, true);
    event_buffer_clear(&block->draft.buffer);
    word_scan_free(block->scan);
    g_free(block);
}

static bool check_promise(const LineSource *source, whyseq_error **error)
{
    return source->runs_seen == source->runs_promised ||
           fail_at(error, source->input, source->header_line,
                   "the header promises %" G_GUINT64_FORMAT " runs but %" G_GUINT64_FORMAT
                   " follow; is the file cut short, or the header out of date?",
                   source->runs_promised, source->runs_seen);
}

bool line_block_fill(LineBlock *block, whyseq_error **error)
{
    LineSource *source = block->source;
    size_t length = source->carried->len, count = 1;
    memcpy(block->text, source->carried->str, length);
    const char *newline = nullptr;
    while (!newline && count > 0 && length < BLOCK_BYTES) {
        /* Unless a line is longer, a block is small enough to scan and to stay in the cache. */
        size_t wanted = (length < MOST_SCANNED_BYTES ? MOST_SCANNED_BYTES : BLOCK_BYTES) - length;
        if (!input_read(source->input, block->text + length, wanted, &count, error))
            return false;
        newline = memrchr(block->text + length, '\n', count);
        length += count;
    }
    block->text[length] = '\n';
    block->unfinished = !newline && count > 0;
    block->next = block->text;
    block->end = newline ? newline + 1 : block->text + length;
    block->line = source->next_line;
    source->next_line += count_lines(block->text, (size_t)(block->end - block->text));
    g_string_append_len(g_string_truncate(source->carried, 0), block->end,
                        block->text + length - block->end);
    return length > 0 || check_promise(source, error);
}

bool line_block_is_empty(const LineBlock *block)
{
    return block->end == block->text;
}

bool line_block_needs_source(const LineBlock *block)
{
    return block->unfinished || block->source->format->take_header;
}

/* Cuts the next line from text that ends in a newline, without its trailing space. */
static Line cut_line(const char **next, bool trim)
{
    Line line = {*next, rawmemchr(*next, '\n')};
    *next = line.end + 1;
    while (trim && line.end > line.at && (is_blank(line.end[-1]) || line.end[-1] == '\r'))
        line.end--;
    return line;
}

static void skip_lead_in(Line *line)
{
    /* Files that were joined have a byte order mark in the middle. */
    if (memcmp(line->at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line->at += strlen(BYTE_ORDER_MARK);
    line_skip_blanks(line);
}

static bool is_comment(Line line)
{
    return *line.at == '#' && (line.at + 1 == line.end || is_blank(line.at[1]));
}

/* Moves on to the next piece of a long line, keeping what was not read of this one. */
static bool continue_line(LineBlock *block, Line *line, whyseq_error **error)
{
    g_string_append_len(block->source->carried, line->at, line->end - line->at);
    if (!line_block_fill(block, error))
        return false;
    *line = cut_line(&block->next, !block->unfinished);
    return true;
}

static bool take_words(LineBlock *block, Line line, Alphabet *alphabet, whyseq_error **error)
{
    const LineFormat *format = block->source->format;
    Draft *draft = &block->draft;
    if (format->take_start && !format->take_start(&line, draft, error))
        return false;
    while (block->unfinished)
        if (!line_take_events(&line, line.end - LONGEST_WORD, alphabet, &draft->buffer, error) ||
            !continue_line(block, &line, error))
            return false;
    return (!format->take_end || format->take_end(&line, draft, error)) &&
           line_take_events(&line, line.end, alphabet, &draft->buffer, error);
}

static bool take_whole(LineBlock *block, Line line, const Reading *reading, whyseq_error **error)
{
    Draft *draft = &block->draft;
    if (block->unfinished) {
        GString *text = g_string_truncate(draft->text, 0);
        do {
            g_string_append_len(text, line.at, line.end - line.at);
            line.at = line.end;
            if (!check_record_size(text->len, error) || !continue_line(block, &line, error))
                return false;
        } while (block->unfinished);
        g_string_append_len(text, line.at, line.end - line.at);
        line = (Line){text->str, text->str + text->len};
    }
    return block->source->format->take_whole(line, draft, reading, error);
}

static bool take_run(LineBlock *block, Line line, const Reading *reading, whyseq_error **error)
{
    const LineFormat *format = block->source->format;
    Alphabet *alphabet = reading->sink->runs->alphabet;
    Draft *draft = &block->draft;
    draft->run = (Run){.line = block->line};
    draft->buffer.length = draft->buffer.mark = 0;
    if (format->take_whole ? !take_whole(block, line, reading, error)
                           : !take_words(block, line, alphabet, error))
        return false;
    event_buffer_lend(&draft->buffer, &draft->run);
    return !format->finish || format->finish(draft, alphabet, error);
}

static bool parse_line(LineBlock *block, const Reading *reading, whyseq_error **error)
{
    LineSource *source = block->source;
    Line line = cut_line(&block->next, !block->unfinished);
    skip_lead_in(&line);
    while (block->unfinished && line.at > block->text + LONGEST_WORD) {
        if (!continue_line(block, &line, error))
            return false;
        line_skip_blanks(&line);
    }
    if (line.at == line.end || is_comment(line)) {
        /* With such line ends the comment would swallow the file. */
        if (line.at < line.end && memchr(line.at, '\r', (size_t)(line.end - line.at) - 1)) {
            fail_lone_return(error);
            return fail_within_line(error, source->input, block->line);
        }
        while (block->unfinished)
            if (!continue_line(block, &(Line){line.end, line.end}, error))
                return false;
        return true;
    }
    if (source->format->take_header && !source->header_line) {
        source->header_line = block->line;
        return source->format->take_header(&line, &source->runs_promised, error) ||
               fail_within_line(error, source->input, block->line);
    }
    if (source->header_line)
        source->runs_seen++;
    if (!take_run(block, line, reading, error))
        return fail_within_line(error, source->input, block->line);
    return sink_add(reading, &block->draft.run, error);
}

/* Small blocks are not worth a table of words. */
static bool scan_usual_lines(LineBlock *block, const Reading *reading)
{
    size_t length = (size_t)(block->end - block->next);
    if (!block->source->format->is_run_file || length < BLOCK_BYTES / 16 || block->end[-1] != '\n')
        return false;
    if (!block->scan)
        block->scan = word_scan_new();
    return word_scan_fill(block->scan, block->next, length, reading->sink->runs);
}

bool line_block_parse(LineBlock *block, const Reading *reading, whyseq_error **error)
{
    bool scanned = scan_usual_lines(block, reading);
    uint64_t first_line = block->line;
    for (; block->next < block->end; block->line++) {
        if (scanned &&
            !usual_lines_take(block->scan, reading, first_line, &block->line, &block->next, error))
            return false;
        if (block->next < block->end && !parse_line(block, reading, error))
            return false;
    }
    return true;
}

LineSample sample_lines(const char *start, size_t length, bool (*fit)(Line line))
{
    g_autofree char *text = memcpy(g_malloc0(length + LINE_PADDING), start, length);
    text[length] = '\n';
    LineSample sample = {};
    for (const char *next = text; next < text + length && sample.lines < SAMPLED_LINES;) {
        Line line = cut_line(&next, true);
        skip_lead_in(&line);
        if (line.at == line.end || is_comment(line))
            continue;
        bool fits = fit(line);
        sample.first_fits |= fits && sample.lines == 0;
        sample.fitting += fits;
        sample.lines++;
    }
    return sample;
}

bool line_take_label(Line *line, Labels labels, whyseq_verdict *verdict)
{
    Word word = line_take_bare(line);
    for (*verdict = WHYSEQ_UNKNOWN; *verdict <= WHYSEQ_FAIL; ++*verdict)
        if (word.length == strlen(labels[*verdict]) &&
            memcmp(word.text, labels[*verdict], word.length) == 0)
            return true;
    return false;
}

void append_unmarked_events(GString *text, const Run *run, const Alphabet *alphabet)
{
    if (run->length)
        g_string_append_c(text, ' ');
    run_append_events(text, &(Run){run->events, run->length}, alphabet);
    g_string_append_c(text, '\n');
}
