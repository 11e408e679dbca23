#include "formats/usual_lines.h"

enum {
    WORDS_AT_ONCE = 56
};

/* A lasting copy of the word, or null unless it is plainly an id. */
static const char *keep_usual_id(const WordScan *scan, size_t word, Dataset *runs)
{
    const char *text = scan->text + scan->starts[word];
    size_t length = scan->starts[word + 1] - scan->starts[word] - 1;
    if (length == 0 || length > WHYSEQ_MAX_NAME_BYTES || !g_ascii_isalnum(text[0]) ||
        text[length - 1] == ':')
        return nullptr;
    char *id = (char *)dataset_take_room(runs, length / sizeof(Event) + 1, nullptr);
    for (size_t index = 0; id && index < length; index++)
        if (!g_ascii_isgraph(id[index] = text[index]))
            return nullptr;
    if (id)
        id[length] = '\0';
    return id;
}

/* The bits of the `count` words from `first` on, or of WORDS_AT_ONCE of them. */
ALWAYS_INLINE uint64_t bits_from(const uint64_t *all, size_t first, size_t count)
{
    uint64_t bits;
    memcpy(&bits, (const char *)all + first / 8, sizeof bits);
    return GUINT64_FROM_LE(bits) >> first % 8 & (((uint64_t)1 << MIN(count, WORDS_AT_ONCE)) - 1);
}

/* Finds any run's mark and turns its notable words into events, unless one has no place there. */
static bool settle_words(const WordScan *scan, size_t first, bool has_verdict, Run *run)
{
    Meaning *events = scan->meanings + first;
    run->mark = 0;
    for (size_t done = 0; done < run->length; done += WORDS_AT_ONCE) {
        uint64_t bits = bits_from(scan->marks, first + done, run->length - done);
        for (; bits; bits &= bits - 1) {
            if (run->mark || run->verdict == WHYSEQ_PASS)
                return false;
            run->mark = (uint32_t)done + __builtin_ctzll(bits) + 1;
        }
        bits = bits_from(scan->notables, first + done, run->length - done);
        for (; bits; bits &= bits - 1) {
            Meaning *word = &events[done + __builtin_ctzll(bits)];
            if (meaning_kind(*word) != WORD_DOUBTFUL_EVENT || !has_verdict)
                return false;
            *word = meaning_value(*word);
        }
    }
    return true;
}

/* Fills the run's events, verdict, mark and id from the words `first` up to `end`. */
ALWAYS_INLINE bool read_line(const WordScan *scan, size_t first, size_t end, Dataset *runs,
                             Run *run)
{
    Meaning *meanings = scan->meanings;
    end -= meanings[end - 1] == MEANING(WORD_EMPTY, 0);
    bool has_verdict = meaning_kind(meanings[first]) == WORD_VERDICT;
    if (!has_verdict && meaning_kind(meanings[first + 1]) == WORD_VERDICT && first + 1 < end) {
        run->id = keep_usual_id(scan, first++, runs);
        if (!run->id)
            return false;
        has_verdict = true;
    }
    if (has_verdict)
        run->verdict = meaning_value(meanings[first++]);
    else if (first == end)
        return false;
    run->events = meanings + first;
    run->length = (uint32_t)(end - first);
    /* A short run takes no branch on its mark, because which runs have one is as good as random. */
    uint64_t marks = bits_from(scan->marks, first, end - first);
    run->mark = 63 - __builtin_clzll(marks << 1 | 1);
    uint64_t misplaced = marks & (marks - (run->verdict != WHYSEQ_PASS));
    return G_LIKELY(!(misplaced | bits_from(scan->notables, first, end - first)) &&
                    end - first <= WORDS_AT_ONCE) ||
           settle_words(scan, first, has_verdict, run);
}

VECTORISED static bool take_lines(const WordScan *scan, const Reading *reading, Run blank,
                                  size_t *taken, whyseq_error **error)
{
    Dataset *runs = reading->sink->runs;
    bool labelled_elsewhere = reading->verdict != WHYSEQ_UNKNOWN || reading->verdicts;
    const Place *ends = scan->line_ends + *taken, *last = scan->line_ends + scan->line_count;
    for (; ends < last; ends++, blank.line++) {
        Run *run = &runs->runs[runs->count];
        *run = (Run){.line = blank.line, .file = blank.file};
        if (!read_line(scan, ends[0], ends[1], runs, run))
            break;
        if (G_LIKELY(!labelled_elsewhere))
            runs->count++;
        else if (!sink_add(reading, run, error))
            return false;
    }
    *taken = (size_t)(ends - scan->line_ends);
    return true;
}

bool usual_lines_take(const WordScan *scan, const Reading *reading, uint64_t first_line,
                      uint64_t *line, const char **next, whyseq_error **error)
{
    Dataset *runs = reading->sink->runs;
    size_t taken = *line - first_line;
    Run blank = {.line = *line, .file = input_name(reading->input)};
    if (!dataset_reserve_runs(runs, scan->line_count - taken, error) ||
        !dataset_keep_file_name(runs, &blank.file, error) ||
        !take_lines(scan, reading, blank, &taken, error))
        return false;
    *line = first_line + taken;
    *next = scan->text + scan->starts[scan->line_ends[taken]];
    return true;
}
