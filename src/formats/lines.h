/* Formats with one run a line: some words, the events, and some more words. They are read a block
 * at a time, so that threads can share a file and a line may be longer than memory allows. */
#pragma once

#include "formats/format.h"
#include "formats/words.h"

/* The run on the line being read. */
typedef struct {
    Run run;
    bool has_verdict;
    uint64_t stated_number; /* A length or step that the line states, for `finish` to check. */
    GString *id;
    GString *text; /* The whole of a long line, for `take_whole`. */
    EventBuffer buffer;
} Draft;

/* Each function is optional. Errors get their file and line later. */
struct LineFormat {
    /* Reads the first data line, which says how many runs follow. */
    bool (*take_header)(Line *line, uint64_t *run_count, whyseq_error **error);
    bool (*take_start)(Line *line, Draft *draft, whyseq_error **error);
    bool (*take_end)(Line *line, Draft *draft, whyseq_error **error);
    /* Instead of those two, for a line that is not made of words: fills the draft's buffer. */
    bool (*take_whole)(Line line, Draft *draft, const Reading *reading, whyseq_error **error);
    /* Sees the run with its events. */
    bool (*finish)(Draft *draft, const Alphabet *alphabet, whyseq_error **error);
    bool is_run_file; /* Its usual lines can then be read by formats/usual_lines.h. */
};

/* The place reached in a file. */
typedef struct LineSource LineSource;
LineSource *line_source_new(Input *input, const LineFormat *format);
void line_source_free(LineSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineSource, line_source_free)
/* Whether a new source is already known to need only one block. */
bool line_source_is_one_block(const LineSource *source);

/* One thread's block of lines. */
typedef struct LineBlock LineBlock;
LineBlock *line_block_new(LineSource *source);
void line_block_free(LineBlock *block);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineBlock, line_block_free)

/* Takes the next lines from the source, which one thread at a time may do. */
bool line_block_fill(LineBlock *block, whyseq_error **error);
/* Whether the source had nothing left. */
bool line_block_is_empty(const LineBlock *block);
/* Whether parsing this block uses the source, and so must happen before another is filled. */
bool line_block_needs_source(const LineBlock *block);
bool line_block_parse(LineBlock *block, const Reading *reading, whyseq_error **error);

/* For recognising a format: how many of the first data lines there are, and how many `fit`. */
typedef struct {
    size_t lines, fitting;
    bool first_fits;
} LineSample;
LineSample sample_lines(const char *start, size_t length, bool (*fit)(Line line));

/* Half is enough, so that a bad line is reported rather than taken for another format. */
static inline bool sample_mostly_fits(LineSample sample)
{
    return sample.fitting > 0 && 2 * sample.fitting >= sample.lines;
}

/* For formats that put a label before the events. `labels` is indexed by verdict; blocked and fail
 * share one, which reads as fail. */
typedef const char *const Labels[WHYSEQ_VERDICT_COUNT];
bool line_take_label(Line *line, Labels labels, whyseq_verdict *verdict);
/* Appends a space and the events, with no mark, and ends the line. */
void append_unmarked_events(GString *text, const Run *run, const Alphabet *alphabet);
