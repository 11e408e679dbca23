/* The line can be far larger than the trace, so it is spelled a cache-sized piece at a time. */
#include "capture/line.h"

#include <string.h>

#include "runs/spelling.h"
#include "whyseq/runs.h"

enum {
    PIECE_BYTES = 256 << 10,
    /* Words are copied in blocks of one size, which need no call and hardly a branch. */
    BLOCK_BYTES = 32,
};

/* A word with its leading space, within Speller.text. The length is 0 for a dropped event. */
typedef struct {
    uint32_t start, length;
} Spelling;

typedef struct {
    const Trace *trace;
    GString *head; /* The id and verdict. */
    GString *text;
    Spelling *spellings; /* By site. */
    char *piece;
    uint64_t next, marked; /* Indexes of events; `marked` is past the end if there is no mark. */
    bool has_begun, has_ended;
} Speller;

static Spelling spelling_at(const Speller *speller, uint64_t index)
{
    return speller->spellings[trace_event(speller->trace, index)];
}

/* Spells events until the piece is full or event `stop` is next. */
static char *spell_until(Speller *speller, char *out, uint64_t stop)
{
    /* Local copies, which the compiler knows that writing through `out` does not change. */
    Trace trace = *speller->trace;
    const Spelling *spellings = speller->spellings;
    const char *text = speller->text->str, *full = speller->piece + PIECE_BYTES;
    uint64_t index = speller->next;
    for (; index < stop && out < full; index++) {
        Spelling word = spellings[trace_event(&trace, index)];
        memcpy(out, text + word.start, BLOCK_BYTES);
        if (G_UNLIKELY(word.length > BLOCK_BYTES))
            memcpy(out, text + word.start, word.length);
        out += word.length;
    }
    speller->next = index;
    return out;
}

static char *spell_marked(Speller *speller, char *out)
{
    Spelling word = spelling_at(speller, speller->next++);
    memcpy(out + 1, speller->text->str + word.start, word.length);
    out[0] = ' ';
    out[1] = '!';
    return out + 1 + word.length;
}

static size_t next_piece(void *context, const char **piece)
{
    Speller *speller = context;
    if (!speller->has_begun) {
        speller->has_begun = true;
        *piece = speller->head->str;
        return speller->head->len;
    }
    uint64_t count = speller->trace->event_count;
    char *out = speller->piece;
    if (speller->next <= speller->marked && speller->marked < count) {
        out = spell_until(speller, out, speller->marked);
        if (out < speller->piece + PIECE_BYTES)
            out = spell_marked(speller, out);
    }
    out = spell_until(speller, out, count);
    if (speller->next == count && !speller->has_ended) {
        speller->has_ended = true;
        *out++ = '\n';
    }
    *piece = speller->piece;
    return out - speller->piece;
}

static GString *spell_head(const char *id, whyseq_verdict verdict)
{
    GString *head = g_string_new("");
    if (id) {
        append_word(head, id);
        g_string_append_c(head, ' ');
    }
    g_string_append_printf(head, "%s:", whyseq_verdict_name(verdict));
    return head;
}

/* Returns the length of the longest. */
static size_t spell_words(Speller *speller, const char *const *words)
{
    size_t longest = 0;
    for (size_t site = 0; site <= speller->trace->site_count; site++) {
        if (!words[site])
            continue;
        speller->spellings[site] = (Spelling){speller->text->len, 1 + strlen(words[site])};
        g_string_append(g_string_append_c(speller->text, ' '), words[site]);
        longest = MAX(longest, speller->spellings[site].length);
    }
    g_string_append_printf(speller->text, "%*s", BLOCK_BYTES, "");
    return longest;
}

/* The index of the last kept event before `end`, or the number of events. */
static uint64_t last_kept(const Speller *speller, uint64_t end)
{
    for (end = MIN(end, speller->trace->event_count); end > 0; end--)
        if (spelling_at(speller, end - 1).length)
            return end - 1;
    return speller->trace->event_count;
}

static bool check_length(const Speller *speller, whyseq_error **error)
{
    uint64_t count = speller->trace->event_count, kept = 0;
    for (uint64_t i = 0; count > WHYSEQ_MAX_RUN_LENGTH && i < count; i++)
        kept += spelling_at(speller, i).length > 0;
    return kept <= WHYSEQ_MAX_RUN_LENGTH ||
           fail(error, WHYSEQ_ERROR_LIMIT,
                "a run holds at most %d events; drop the commonest with --exclude",
                WHYSEQ_MAX_RUN_LENGTH);
}

bool append_trace(Appender *appender, const char *id, whyseq_verdict verdict, const Trace *trace,
                  const char *const *words, bool *is_empty, whyseq_error **error)
{
    g_autoptr(GString) head = spell_head(id, verdict);
    g_autoptr(GString) text = g_string_new("");
    g_autofree Spelling *spellings = g_new0(Spelling, trace->site_count + 1);
    Speller speller = {trace, head, text, spellings};
    g_autofree char *piece = g_malloc(PIECE_BYTES + spell_words(&speller, words) + BLOCK_BYTES);
    speller.piece = piece;
    speller.marked = last_kept(&speller, trace->events_before_assertion);
    *is_empty = last_kept(&speller, trace->event_count) == trace->event_count;
    return check_length(&speller, error) &&
           appender_add_pieces(appender, next_piece, &speller, error);
}
