#include "formats/usual_lines.h"

#include "formats/byte_masks.h"
#include "formats/word_table.h"

enum {
    SPARE = 64,
    MOST_WORDS = MOST_USUAL_BYTES + 1 + SPARE,
    WORDS_AT_ONCE = 56
};

typedef uint16_t Place; /* Of a byte or a word. */
typedef Place Places __attribute__((vector_size(8 * sizeof(Place)), aligned(sizeof(Place))));

/* Every gap ends a word, so two in a row make an empty one. */
struct UsualLines {
    Places places_of_bits[256];
    WordTable table;
    const char *text;
    size_t word_count, line_count;
    Meaning *meanings; /* Each word's. They are in the data set, so that runs can point at them. */
    /* A bit for each word, little-endian: whether it had a mark, and whether it is no plain event.
     */
    uint64_t marks[MOST_WORDS / 64], notables[MOST_WORDS / 64];
    Place starts[MOST_WORDS];    /* Of each word, and of the one after the last. */
    Place line_ends[MOST_WORDS]; /* 0, then for each line the word after its last. */
};

UsualLines *usual_lines_new(void)
{
    UsualLines *lines = g_new0(UsualLines, 1);
    for (unsigned byte = 0; byte < G_N_ELEMENTS(lines->places_of_bits); byte++)
        for (unsigned bits = byte, entry = 0; bits; bits &= bits - 1)
            lines->places_of_bits[byte][entry++] = (Place)__builtin_ctz(bits);
    return lines;
}

void usual_lines_free(UsualLines *lines)
{
    if (!lines)
        return;
    word_table_clear(&lines->table);
    g_free(lines);
}

/* Each of these two writes several entries whether or not there are that many, to save branches. */
ALWAYS_INLINE void note_bits(const UsualLines *lines, Place *places, uint64_t bits, Places *offsets)
{
#pragma GCC unroll 8
    for (unsigned done = 0; done < 64; done += 8, *offsets += 8) {
        uint8_t byte = (uint8_t)(bits >> done);
        *(Places *)places = lines->places_of_bits[byte] + *offsets;
        places += __builtin_popcount(byte);
    }
}

ALWAYS_INLINE void note_line_ends(Place *ends, uint64_t newlines, uint64_t gaps, size_t words)
{
    enum {
        AT_A_TIME = 2
    };
    do {
        for (int entry = 0; entry < AT_A_TIME; entry++, newlines &= newlines - 1)
            *ends++ = (Place)(words + __builtin_popcountll(gaps & (newlines ^ (newlines - 1))));
    } while (newlines);
}

/* Other than a tab or a line's end. */
VECTORISED static bool has_control_character(const char *text, size_t length)
{
    uint8_t found = 0;
    for (const uint8_t *at = (const uint8_t *)text; at < (const uint8_t *)text + length; at++)
        found |= (at[0] < ' ') & (at[0] != '\t') & (at[0] != '\n') &
                 !((at[0] == '\r') & (at[1] == '\n'));
    return found;
}

/* The bytes from each opening quote up to its closing one. `open` carries that on to the next call.
 * An escaped or stray quote misleads it, which only gives words that are not in the table. */
ALWAYS_INLINE uint64_t quoted_in_64(const char *text, uint64_t *open)
{
    uint64_t inside = matches_in_64(text, '"');
    for (unsigned distance = 1; distance < 64; distance *= 2)
        inside ^= inside << distance;
    inside ^= *open;
    *open = -(inside >> 63);
    return inside;
}

VECTORISED static void split(UsualLines *lines, const char *text, size_t length)
{
    size_t words = 0;
    Place *starts = lines->starts, *ends = lines->line_ends;
    Places after_gaps = (Places){0} + 1;
    *starts++ = *ends++ = 0;
    bool has_quotes = memchr(text, '"', length);
    uint64_t open_quote = 0;
    for (size_t offset = 0; offset < length; offset += 64) {
        uint64_t gaps = gaps_in_64(text + offset) & first_bits(length - offset);
        uint64_t newlines = matches_in_64(text + offset, '\n') & gaps;
        if (has_quotes)
            gaps &= ~quoted_in_64(text + offset, &open_quote) | newlines;
        note_bits(lines, starts + words, gaps, &after_gaps);
        note_line_ends(ends, newlines, gaps, words);
        words += __builtin_popcountll(gaps);
        ends += __builtin_popcountll(newlines);
    }
    lines->word_count = words;
    lines->line_count = (size_t)(ends - lines->line_ends - 1);
}

ALWAYS_INLINE Meaning meaning_at(const WordTable *table, size_t width, const char *text,
                                 const Place *start)
{
    return word_meaning(table, width, text + start[0], (size_t)start[1] - start[0] - 1);
}

/* No store's address depends on a look-up, so the processor can overlap many of them. */
ALWAYS_INLINE void look_up_all(const UsualLines *lines, size_t width)
{
    for (size_t word = 0; word < lines->word_count; word++)
        lines->meanings[word] = meaning_at(&lines->table, width, lines->text, &lines->starts[word]);
}

/* With names this short there are too many words to hash, so only the others are. */
ALWAYS_INLINE void look_up_short_names(UsualLines *lines)
{
    const Place *starts = lines->starts;
    const char *text = lines->text;
    Meaning *restrict meanings = lines->meanings;
    size_t count = lines->word_count;
    const WordTable table = lines->table;
#pragma GCC unroll 8
    for (size_t word = 0; word < count; word++)
        meanings[word] = table.by_two_bytes[two_bytes_at(text + starts[word])];
    for (size_t word = 0; word < count; word++)
        if ((Place)(starts[word + 1] - starts[word]) > strlen("ab "))
            meanings[word] = OTHER_WORD;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t others = at_least_in_64(meanings + first, OTHER_WORD) & first_bits(count - first);
        for (; others; others &= others - 1) {
            size_t word = first + __builtin_ctzll(others);
            meanings[word] = meaning_at(&table, 1, text, &starts[word]);
        }
    }
}

/* Turns marked events into plain ones. */
ALWAYS_INLINE void find_marks_and_notables(UsualLines *lines)
{
    for (size_t word = 0; word < lines->word_count; word += 64) {
        Meaning *meanings = lines->meanings + word;
        uint64_t notables = at_least_in_64(meanings, MEANING(WORD_MARKED_EVENT + 1, 0));
        lines->notables[word / 64] = GUINT64_TO_LE(notables);
        lines->marks[word / 64] =
            GUINT64_TO_LE(at_least_in_64(meanings, MEANING(WORD_MARKED_EVENT, 0)) ^ notables);
        for (size_t index = 0; index < 64; index++)
            meanings[index] = meaning_kind(meanings[index]) == WORD_MARKED_EVENT
                                  ? meaning_value(meanings[index])
                                  : meanings[index];
    }
}

VECTORISED static void look_up(UsualLines *lines)
{
    if (lines->table.by_two_bytes)
        look_up_short_names(lines);
    else if (lines->table.width == 1)
        look_up_all(lines, 1);
    else if (lines->table.width == 2)
        look_up_all(lines, 2);
    else if (lines->table.width == 3)
        look_up_all(lines, 3);
    else
        look_up_all(lines, WIDEST_WORD_KEY);
    find_marks_and_notables(lines);
}

bool usual_lines_scan(UsualLines *lines, const char *text, size_t length, Dataset *runs)
{
    if (length > MOST_USUAL_BYTES || alphabet_size(runs->alphabet) == 0 ||
        has_control_character(text, length))
        return false;
    split(lines, text, length);
    lines->meanings = dataset_take_room(runs, lines->word_count + SPARE, NULL);
    if (!lines->meanings)
        return false;
    word_table_update(&lines->table, runs->alphabet);
    lines->text = text;
    look_up(lines);
    return true;
}

/* A lasting copy of the word, or NULL unless it is plainly an id. */
static const char *keep_usual_id(const UsualLines *lines, size_t word, Dataset *runs)
{
    const char *text = lines->text + lines->starts[word];
    size_t length = lines->starts[word + 1] - lines->starts[word] - 1;
    if (length == 0 || length > WHYSEQ_MAX_NAME_BYTES || !g_ascii_isalnum(text[0]) ||
        text[length - 1] == ':')
        return NULL;
    char *id = (char *)dataset_take_room(runs, length / sizeof(Event) + 1, NULL);
    for (size_t index = 0; id && index < length; index++)
        if (!g_ascii_isgraph(id[index] = text[index]))
            return NULL;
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

/* Finds the mark of any run and turns its notable words into events, unless one has no place there.
 */
static bool settle_words(const UsualLines *lines, size_t first, bool has_verdict, Run *run)
{
    Meaning *events = lines->meanings + first;
    run->mark = 0;
    for (size_t done = 0; done < run->length; done += WORDS_AT_ONCE) {
        uint64_t bits = bits_from(lines->marks, first + done, run->length - done);
        for (; bits; bits &= bits - 1) {
            if (run->mark || run->verdict == WHYSEQ_PASS)
                return false;
            run->mark = (uint32_t)done + __builtin_ctzll(bits) + 1;
        }
        bits = bits_from(lines->notables, first + done, run->length - done);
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
ALWAYS_INLINE bool read_line(const UsualLines *lines, size_t first, size_t end, Dataset *runs,
                             Run *run)
{
    Meaning *meanings = lines->meanings;
    end -= meanings[end - 1] == MEANING(WORD_EMPTY, 0);
    bool has_verdict = meaning_kind(meanings[first]) == WORD_VERDICT;
    if (!has_verdict && meaning_kind(meanings[first + 1]) == WORD_VERDICT && first + 1 < end) {
        run->id = keep_usual_id(lines, first++, runs);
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
    uint64_t marks = bits_from(lines->marks, first, end - first);
    run->mark = 63 - __builtin_clzll(marks << 1 | 1);
    uint64_t misplaced = marks & (marks - (run->verdict != WHYSEQ_PASS));
    return G_LIKELY(!(misplaced | bits_from(lines->notables, first, end - first)) &&
                    end - first <= WORDS_AT_ONCE) ||
           settle_words(lines, first, has_verdict, run);
}

VECTORISED static bool take_lines(const UsualLines *lines, const Reading *reading, Run blank,
                                  size_t *taken, whyseq_error **error)
{
    Dataset *runs = reading->sink->runs;
    bool labelled_elsewhere = reading->verdict != WHYSEQ_UNKNOWN || reading->verdicts;
    const Place *ends = lines->line_ends + *taken, *last = lines->line_ends + lines->line_count;
    for (; ends < last; ends++, blank.line++) {
        Run *run = &runs->runs[runs->count];
        *run = (Run){.line = blank.line, .file = blank.file};
        if (!read_line(lines, ends[0], ends[1], runs, run))
            break;
        if (G_LIKELY(!labelled_elsewhere))
            runs->count++;
        else if (!sink_add(reading, run, error))
            return false;
    }
    *taken = (size_t)(ends - lines->line_ends);
    return true;
}

bool usual_lines_take(UsualLines *lines, const Reading *reading, uint64_t first_line,
                      uint64_t *line, const char **next, whyseq_error **error)
{
    Dataset *runs = reading->sink->runs;
    size_t taken = *line - first_line;
    Run blank = {.line = *line, .file = input_name(reading->input)};
    if (!dataset_reserve_runs(runs, lines->line_count - taken, error) ||
        !dataset_keep_file_name(runs, &blank.file, error) ||
        !take_lines(lines, reading, blank, &taken, error))
        return false;
    *line = first_line + taken;
    *next = lines->text + lines->starts[lines->line_ends[taken]];
    return true;
}
