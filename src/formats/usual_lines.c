#include "formats/usual_lines.h"

#include "formats/byte_masks.h"
#include "formats/word_table.h"

enum {
    SPARE = 64,
    WORDS_AT_ONCE = 56
};

typedef uint32_t Places __attribute__((vector_size(32), aligned(4)));

/* Every gap ends a word, so two in a row make an empty one. */
struct UsualLines {
    WordTable table;
    const char *text;
    uint32_t *starts;    /* Of each word, and of the one after the last. */
    uint32_t *line_ends; /* 0, then for each line the word after its last. */
    size_t word_count, line_count;
    bool has_marks;
    Meaning *meanings;  /* Each word's. They are in the data set, so that runs can point at them. */
    uint64_t *notables; /* A bit for each word: whether it is not a plain event. Little-endian. */
    Places places_of_bits[256];
};

UsualLines *usual_lines_new(size_t block_bytes)
{
    UsualLines *lines = g_new0(UsualLines, 1);
    lines->starts = g_new(uint32_t, block_bytes + SPARE);
    lines->line_ends = g_new(uint32_t, block_bytes + SPARE);
    lines->notables = g_new0(uint64_t, (block_bytes + SPARE) / 64 + 1);
    for (unsigned byte = 0; byte < G_N_ELEMENTS(lines->places_of_bits); byte++)
        for (unsigned bits = byte, entry = 0; bits; bits &= bits - 1)
            lines->places_of_bits[byte][entry++] = (uint32_t)__builtin_ctz(bits);
    return lines;
}

void usual_lines_free(UsualLines *lines)
{
    if (!lines)
        return;
    word_table_clear(&lines->table);
    g_free(lines->starts);
    g_free(lines->line_ends);
    g_free(lines->notables);
    g_free(lines);
}

/* Each of these two writes several entries whether or not there are that many, to save branches. */
ALWAYS_INLINE void note_bits(const UsualLines *lines, uint32_t *places, uint64_t bits,
                             uint32_t offset)
{
    Places offsets = (Places){0} + offset;
#pragma GCC unroll 8
    for (unsigned done = 0; done < 64; done += 8, offsets += 8) {
        uint8_t byte = (uint8_t)(bits >> done);
        *(Places *)places = lines->places_of_bits[byte] + offsets;
        places += __builtin_popcount(byte);
    }
}

ALWAYS_INLINE void note_line_ends(uint32_t *ends, uint64_t newlines, uint64_t gaps, uint32_t words)
{
    enum {
        AT_A_TIME = 2
    };
    do {
        for (int entry = 0; entry < AT_A_TIME; entry++, newlines &= newlines - 1)
            *ends++ = words + (uint32_t)__builtin_popcountll(gaps & (newlines ^ (newlines - 1)));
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
    uint32_t words = 0, *starts = lines->starts, *ends = lines->line_ends;
    *starts++ = *ends++ = 0;
    bool has_quotes = memchr(text, '"', length);
    uint64_t open_quote = 0;
    for (uint32_t offset = 0; offset < length; offset += 64) {
        uint64_t gaps = gaps_in_64(text + offset) & first_bits(length - offset);
        uint64_t newlines = matches_in_64(text + offset, '\n') & gaps;
        if (has_quotes)
            gaps &= ~quoted_in_64(text + offset, &open_quote) | newlines;
        note_bits(lines, starts + words, gaps, offset + 1);
        note_line_ends(ends, newlines, gaps, words);
        words += (uint32_t)__builtin_popcountll(gaps);
        ends += __builtin_popcountll(newlines);
    }
    lines->word_count = words;
    lines->line_count = (size_t)(ends - lines->line_ends - 1);
}

ALWAYS_INLINE void look_up_word(const UsualLines *lines, size_t width, size_t word)
{
    size_t start = lines->starts[word], length = lines->starts[word + 1] - start - 1;
    lines->meanings[word] = word_meaning(&lines->table, width, lines->text + start, length);
}

ALWAYS_INLINE void find_notables(const UsualLines *lines)
{
    for (size_t word = 0; word < lines->word_count; word += 64)
        lines->notables[word / 64] =
            GUINT64_TO_LE(at_least_in_64(lines->meanings + word, MEANING(WORD_EVENT + 1, 0)) &
                          first_bits(lines->word_count - word));
}

/* No store's address depends on a look-up, so the processor can overlap many of them. */
ALWAYS_INLINE void look_up_all(const UsualLines *lines, size_t width)
{
    for (size_t word = 0; word < lines->word_count; word++)
        look_up_word(lines, width, word);
    find_notables(lines);
}

/* With names this short there are too many words to hash, so only the notable ones are. */
ALWAYS_INLINE void look_up_short_names(const UsualLines *lines)
{
    const uint32_t *starts = lines->starts;
#pragma GCC unroll 8
    for (size_t word = 0; word < lines->word_count; word++)
        lines->meanings[word] = lines->table.by_two_bytes[two_bytes_at(lines->text + starts[word])];
    for (size_t word = 0; word < lines->word_count; word++)
        lines->meanings[word] |= starts[word + 1] - starts[word] > strlen("ab ") ? OTHER_WORD : 0;
    find_notables(lines);
    for (size_t word = 0; word < lines->word_count; word += 64)
        for (uint64_t bits = GUINT64_FROM_LE(lines->notables[word / 64]); bits; bits &= bits - 1)
            look_up_word(lines, 1, word + (size_t)__builtin_ctzll(bits));
}

VECTORISED static void look_up(const UsualLines *lines)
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
}

bool usual_lines_scan(UsualLines *lines, const char *text, size_t length, Dataset *runs)
{
    if (alphabet_size(runs->alphabet) == 0 || has_control_character(text, length))
        return false;
    split(lines, text, length);
    lines->meanings = dataset_take_room(runs, lines->word_count + SPARE, NULL);
    if (!lines->meanings)
        return false;
    word_table_update(&lines->table, runs->alphabet);
    lines->text = text;
    lines->has_marks = memchr(text, '!', length);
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

/* A bit for each of the `count` words from `first` on, or for WORDS_AT_ONCE of them. */
ALWAYS_INLINE uint64_t notables_from(const UsualLines *lines, size_t first, size_t count)
{
    uint64_t bits;
    memcpy(&bits, (const char *)lines->notables + first / 8, sizeof bits);
    return GUINT64_FROM_LE(bits) >> first % 8 & (((uint64_t)1 << MIN(count, WORDS_AT_ONCE)) - 1);
}

/* Takes the run's word at `index` as its marked step, if it is one and `wanted`. It has no branch,
 * because which runs have marks is as good as random. */
ALWAYS_INLINE bool take_mark(Meaning *events, size_t index, bool wanted, Run *run)
{
    bool taken =
        wanted & (meaning_kind(events[index]) == WORD_MARKED_EVENT) & (run->verdict != WHYSEQ_PASS);
    events[index] -= MEANING(WORD_MARKED_EVENT, 0) & -taken;
    run->mark |= (uint32_t)(index + 1) & -(uint32_t)taken;
    return taken;
}

/* Turns the notable words of a run into events, unless one has no place there. */
static bool settle_notables(const UsualLines *lines, size_t first, bool has_verdict, Run *run)
{
    Meaning *events = lines->meanings + first;
    for (size_t done = 0; done < run->length; done += WORDS_AT_ONCE)
        for (uint64_t bits = notables_from(lines, first + done, run->length - done); bits;
             bits &= bits - 1) {
            size_t index = done + (size_t)__builtin_ctzll(bits);
            take_mark(events, index, !run->mark, run);
            if (meaning_kind(events[index]) == WORD_DOUBTFUL_EVENT && has_verdict)
                events[index] = meaning_value(events[index]);
            if (meaning_kind(events[index]) != WORD_EVENT)
                return false;
        }
    return true;
}

/* Fills the run's events, verdict, mark and id from the words `first` up to `end`. */
ALWAYS_INLINE bool read_line(const UsualLines *lines, size_t first, size_t end, Dataset *runs,
                             Run *run)
{
    Meaning *meanings = lines->meanings;
    end -= meanings[end - 1] == MEANING(WORD_EMPTY, 0);
    if (G_UNLIKELY(meaning_kind(meanings[first + 1]) == WORD_VERDICT) && first + 1 < end) {
        run->id = keep_usual_id(lines, first++, runs);
        if (!run->id)
            return false;
    }
    bool has_verdict = meaning_kind(meanings[first]) == WORD_VERDICT;
    if (has_verdict)
        run->verdict = meaning_value(meanings[first++]);
    else if (first == end)
        return false;
    run->events = meanings + first;
    run->length = (uint32_t)(end - first);
    uint64_t bits = notables_from(lines, first, end - first);
    if (lines->has_marks)
        bits &=
            bits - take_mark(meanings + first, (size_t)__builtin_ctzll(bits | !bits), bits, run);
    return (!bits && end - first <= WORDS_AT_ONCE) ||
           settle_notables(lines, first, has_verdict, run);
}

VECTORISED static bool take_lines(const UsualLines *lines, const Reading *reading, Run blank,
                                  size_t *taken, whyseq_error **error)
{
    Dataset *runs = reading->sink->runs;
    bool labelled_elsewhere = reading->verdict != WHYSEQ_UNKNOWN || reading->verdicts;
    const uint32_t *ends = lines->line_ends + *taken, *last = lines->line_ends + lines->line_count;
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
