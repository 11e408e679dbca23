#include "formats/word_scan.h"

#include "formats/byte_masks.h"

WordScan *word_scan_new(void)
{
    WordScan *scan = g_new0(WordScan, 1);
    for (unsigned byte = 0; byte < G_N_ELEMENTS(scan->places_of_bits); byte++)
        for (unsigned bits = byte, entry = 0; bits; bits &= bits - 1)
            scan->places_of_bits[byte][entry++] = (Place)__builtin_ctz(bits);
    return scan;
}

void word_scan_free(WordScan *scan)
{
    if (!scan)
        return;
    word_table_clear(&scan->table);
    g_free(scan);
}

/* Each of these two writes several entries whether or not there are that many, to save branches. */
ALWAYS_INLINE void note_bits(const WordScan *scan, Place *places, uint64_t bits, Places *offsets)
{
#pragma GCC unroll 8
    for (unsigned done = 0; done < 64; done += 8, *offsets += 8) {
        uint8_t byte = (uint8_t)(bits >> done);
        *(Places *)places = scan->places_of_bits[byte] + *offsets;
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

VECTORISED static void split(WordScan *scan, const char *text, size_t length)
{
    size_t words = 0;
    Place *starts = scan->starts, *ends = scan->line_ends;
    Places after_gaps = (Places){} + 1;
    *starts++ = *ends++ = 0;
    bool has_quotes = memchr(text, '"', length);
    uint64_t open_quote = 0;
    for (size_t offset = 0; offset < length; offset += 64) {
        uint64_t gaps = gaps_in_64(text + offset) & first_bits(length - offset);
        uint64_t newlines = matches_in_64(text + offset, '\n') & gaps;
        if (has_quotes)
            gaps &= ~quoted_in_64(text + offset, &open_quote) | newlines;
        note_bits(scan, starts + words, gaps, &after_gaps);
        note_line_ends(ends, newlines, gaps, words);
        words += __builtin_popcountll(gaps);
        ends += __builtin_popcountll(newlines);
    }
    scan->word_count = words;
    scan->line_count = (size_t)(ends - scan->line_ends - 1);
}

ALWAYS_INLINE Meaning meaning_at(const WordTable *table, size_t width, const char *text,
                                 const Place *start)
{
    return word_meaning(table, width, text + start[0], (size_t)start[1] - start[0] - 1);
}

/* No store's address depends on a look-up, so the processor can overlap many of them. */
ALWAYS_INLINE void look_up_all(const WordScan *scan, size_t width)
{
    for (size_t word = 0; word < scan->word_count; word++)
        scan->meanings[word] = meaning_at(&scan->table, width, scan->text, &scan->starts[word]);
}

/* With names this short there are too many words to hash, so only the others are. */
ALWAYS_INLINE void look_up_short_names(WordScan *scan)
{
    const Place *starts = scan->starts;
    const char *text = scan->text;
    Meaning *restrict meanings = scan->meanings;
    size_t count = scan->word_count;
    const WordTable table = scan->table;
#pragma GCC unroll 8
    for (size_t word = 0; word < count; word++)
        meanings[word] = table.by_two_bytes[two_bytes_at(text + starts[word])];
    for (size_t word = 0; word < count; word++)
        meanings[word] |= (Place)(starts[word + 1] - starts[word]) > strlen("ab ") ? OTHER_WORD : 0;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t others = at_least_in_64(meanings + first, OTHER_WORD) & first_bits(count - first);
        for (; others; others &= others - 1) {
            size_t word = first + __builtin_ctzll(others);
            meanings[word] = meaning_at(&table, 1, text, &starts[word]);
        }
    }
}

/* Turns marked events into plain ones. */
ALWAYS_INLINE void find_marks_and_notables(WordScan *scan)
{
    for (size_t word = 0; word < scan->word_count; word += 64) {
        Meaning *meanings = scan->meanings + word;
        uint64_t notables = at_least_in_64(meanings, MEANING(WORD_MARKED_EVENT + 1, 0));
        scan->notables[word / 64] = GUINT64_TO_LE(notables);
        scan->marks[word / 64] =
            GUINT64_TO_LE(at_least_in_64(meanings, MEANING(WORD_MARKED_EVENT, 0)) ^ notables);
        for (Meaning *each = meanings; each < meanings + 64; each++)
            *each = meaning_kind(*each) == WORD_MARKED_EVENT ? meaning_value(*each) : *each;
    }
}

VECTORISED static void look_up(WordScan *scan)
{
    if (scan->table.by_two_bytes)
        look_up_short_names(scan);
    else if (scan->table.width == 1)
        look_up_all(scan, 1);
    else if (scan->table.width == 2)
        look_up_all(scan, 2);
    else if (scan->table.width == 3)
        look_up_all(scan, 3);
    else
        look_up_all(scan, WIDEST_WORD_KEY);
    find_marks_and_notables(scan);
}

bool word_scan_fill(WordScan *scan, const char *text, size_t length, Dataset *runs)
{
    if (length > MOST_SCANNED_BYTES || alphabet_size(runs->alphabet) == 0 ||
        has_control_character(text, length))
        return false;
    split(scan, text, length);
    scan->meanings = dataset_take_room(runs, scan->word_count + SPARE_WORDS, nullptr);
    if (!scan->meanings)
        return false;
    word_table_update(&scan->table, runs->alphabet);
    scan->text = text;
    look_up(scan);
    return true;
}
