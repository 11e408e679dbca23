#include "formats/csv_header.h"

#include "formats/csv_splitter.h"

enum {
    ROWS_SEARCHED = 30,
    /* More counts for nothing, so that a row whose cells sound like names cannot outbid it. */
    CONVINCING_SCORE = 3,
};

static size_t score_row(const Row *row, const ReadOptions *options, TableNeeds needs)
{
    if (options->header) {
        g_auto(GStrv) names = g_strsplit(options->header, ",", -1);
        return row->filled <= g_strv_length(names) && g_strv_length(names) <= row->count;
    }
    Columns columns = columns_find(row->cells, row->count, options, needs);
    return columns_suffice(&columns) ? MIN(columns.found, CONVINCING_SCORE) : 0;
}

static void search(Word sample, char separator, const ReadOptions *options, TableNeeds needs,
                   Header *best)
{
    g_autoptr(Input) input = input_from_bytes("", sample.text, sample.length);
    g_autoptr(Splitter) splitter = splitter_new(input, separator);
    for (size_t seen = 0; seen < ROWS_SEARCHED; seen++) {
        Row row;
        if (!splitter_next(splitter, &row, nullptr))
            continue; /* A title may hold any quotes. */
        if (row.count == 0)
            return;
        size_t score = score_row(&row, options, needs);
        if (score > best->score || (score > 0 && score == best->score && row.start < best->start))
            *best = (Header){score, separator, row.start, row.end};
    }
}

Header header_find(const char *start, size_t length, const ReadOptions *options, TableNeeds needs)
{
    Word sample = {start, MIN(length, HEADER_SAMPLE_BYTES)};
    Header best = {.separator = ','};
    for (const char *separator = ",;\t|"; *separator; separator++)
        if (*separator == ',' || memchr(sample.text, *separator, sample.length))
            search(sample, *separator, options, needs, &best);
    return best;
}

size_t sample_header_end(const char *start, size_t length)
{
    Header header = header_find(start, length, &(ReadOptions){}, NEEDS_EVENTS);
    return header.score >= 2 ? header.end : 0;
}
