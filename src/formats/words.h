/* The words of one line of plain text, bare or quoted as in a run file. */
#pragma once

#include "runs/run.h"
#include "whyseq/runs.h"

/* Scanning reads whole vectors: this many bytes past a line's end must be readable. */
constexpr int LINE_PADDING = 128;
/* Kept back from each piece of a long line: more than any word, however it is escaped. */
enum {
    LONGEST_WORD = 8 * WHYSEQ_MAX_NAME_BYTES
};

/* What is left of a line. The byte at `end` is a space or a control character. */
typedef struct {
    const char *at, *end;
} Line;

typedef struct {
    const char *text; /* Without its quotes. Not ended by a NUL. */
    size_t length;
    bool quoted;
} Word;

/* The events of a run as they are read. Start it as zeros. */
typedef struct {
    Event *events;
    size_t length, capacity;
    uint32_t mark;
    char *unescaped; /* Holds the last quoted word that had escapes. */
} EventBuffer;

void event_buffer_clear(EventBuffer *buffer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EventBuffer, event_buffer_clear)
/* Appends the event with this name, which is taken as it stands. */
bool event_buffer_add(EventBuffer *buffer, Alphabet *alphabet, const char *name, size_t length,
                      whyseq_error **error);
/* Points the run at the events, and gives it their mark. */
static inline void event_buffer_lend(const EventBuffer *buffer, Run *run)
{
    run->events = buffer->events;
    run->length = (uint32_t)buffer->length;
    run->mark = buffer->mark;
}
/* Fails on a CSV row or JSON line of over 256 MB, which its parser would have to hold whole. */
bool check_record_size(size_t bytes, whyseq_error **error);

static inline bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

static inline void line_skip_blanks(Line *line)
{
    while (line->at < line->end && is_blank(*line->at))
        line->at++;
}

/* For quoting a word in a message with "%.*s". */
#define WORD_SHOWN(word) (int)MIN((word).length, 60), (word).text

/* Takes the next word as it stands, quotes and all. Its length is 0 at the end of the line. */
Word line_take_bare(Line *line);
/* Likewise from the end. */
Word line_take_last(Line *line);
/* Takes the next word, bare or quoted. It lasts until the next one is taken with `buffer`. */
bool line_take_word(Line *line, EventBuffer *buffer, Word *word, whyseq_error **error);
bool fail_lone_return(whyseq_error **error);
bool word_is_count(Word word, uint64_t *count);

/* Appends the events that start before `stop` to `buffer`, and notes a mark. */
bool line_take_events(Line *line, const char *stop, Alphabet *alphabet, EventBuffer *buffer,
                      whyseq_error **error);
/* Replaces what `buffer` holds with the events in `text`, which needs no padding: a CSV cell, say.
 * Line breaks separate words too. */
bool events_from_text(const char *text, size_t length, Alphabet *alphabet, EventBuffer *buffer,
                      whyseq_error **error);
