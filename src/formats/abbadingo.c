/* Abbadingo: a header `runs symbols`, then `label length symbol...` a line. */
#include "formats/lines.h"

static Labels labels = {
    [WHYSEQ_UNKNOWN] = "-1", [WHYSEQ_PASS] = "1", [WHYSEQ_FAIL] = "0", [WHYSEQ_BLOCKED] = "0"};

static bool take_header(Line *line, uint64_t *run_count, whyseq_error **error)
{
    uint64_t symbol_count;
    return (word_is_count(line_take_bare(line), run_count) &&
            word_is_count(line_take_bare(line), &symbol_count) && line->at == line->end) ||
           fail(
               error, WHYSEQ_ERROR_INPUT,
               "an Abbadingo file starts with two numbers: how many runs and how many symbols; put "
               "'# ' before a title, or name another format with --from");
}

static bool take_start(Line *line, Draft *draft, whyseq_error **error)
{
    return (line_take_label(line, labels, &draft->run.verdict) &&
            word_is_count(line_take_bare(line), &draft->stated_number)) ||
           fail(error, WHYSEQ_ERROR_INPUT,
                "an Abbadingo line starts with a label (1, 0 or -1) and a length; mend it, or name "
                "another format with --from");
}

static bool finish(Draft *draft, [[maybe_unused]] const Alphabet *alphabet, whyseq_error **error)
{
    return draft->stated_number == draft->run.length ||
           fail(error, WHYSEQ_ERROR_INPUT,
                "the line gives its length as %" G_GUINT64_FORMAT " but has %u symbols",
                draft->stated_number, draft->run.length);
}

static bool is_header(Line line)
{
    uint64_t run_count;
    return take_header(&line, &run_count, nullptr);
}

static bool is_run(Line line)
{
    Draft draft;
    if (!take_start(&line, &draft, nullptr))
        return false;
    uint64_t length = 0;
    g_auto(EventBuffer) buffer = {};
    for (Word word; line.at < line.end && line_take_word(&line, &buffer, &word, nullptr);)
        length++;
    return length == draft.stated_number;
}

/* A file with a title above its header is claimed too, so that it is refused, not misread. */
static bool recognise(const char *start, size_t length)
{
    enum {
        MOST_TITLE_LINES = 3
    };
    LineSample headers = sample_lines(start, length, is_header);
    if (headers.fitting == 0)
        return false;
    LineSample runs = sample_lines(start, length, is_run);
    if (!headers.first_fits)
        return runs.fitting >= MOST_TITLE_LINES &&
               runs.lines - runs.fitting <= MOST_TITLE_LINES + 1;
    return sample_mostly_fits((LineSample){runs.lines - 1, runs.fitting - runs.first_fits});
}

static void write_header(const Dataset *runs, GString *text)
{
    g_string_append_printf(text, "%zu %zu\n", runs->count, alphabet_size(runs->alphabet));
}

static bool write_run(const Run *run, const Alphabet *alphabet, GString *text,
                      [[maybe_unused]] whyseq_error **error)
{
    g_string_append_printf(text, "%s %u", labels[run->verdict], run->length);
    append_unmarked_events(text, run, alphabet);
    return true;
}

static const LineFormat lines = {take_header, take_start, .finish = finish};

const Format abbadingo_format = {
    .name = "abbadingo",
    .recognise = recognise,
    .lines = &lines,
    .write_header = write_header,
    .write_run = write_run,
};
