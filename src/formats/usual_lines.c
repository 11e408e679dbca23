#include "formats/usual_lines.h"

#include "formats/byte_masks.h"
#include "formats/word_table.h"

enum {
    SPARE = 64,
    LONGEST_ID = 256
};

/* Every gap ends a word, so two in a row make an empty one. */
struct UsualLines {
    WordTable table;
    const char *text;
    uint32_t *starts;    /* Of each word, and of the one after the last. */
    uint32_t *line_ends; /* 0, then for each line the word after its last. */
    size_t word_count, line_count;
    Event *values; /* Each word's. They are in the data set, so that runs can point at them. */
    uint8_t *kinds;
    uint32_t *notables; /* The words that are not plain events, then `word_count` twice. */
    const uint32_t *next_notable;
};

UsualLines *usual_lines_new(size_t block_bytes)
{
    UsualLines *lines = g_new0(UsualLines, 1);
    lines->starts = g_new(uint32_t, block_bytes + SPARE);
    lines->line_ends = g_new(uint32_t, block_bytes + SPARE);
    lines->kinds = g_new0(uint8_t, block_bytes + SPARE);
    lines->notables = g_new(uint32_t, block_bytes + SPARE);
    return lines;
}

void usual_lines_free(UsualLines *lines)
{
    if (!lines)
        return;
    word_table_clear(&lines->table);
    g_free(lines->starts);
    g_free(lines->line_ends);
    g_free(lines->kinds);
    g_free(lines->notables);
    g_free(lines);
}

/* Each of these two writes several entries whether or not there are that many, to save branches. */
ALWAYS_INLINE void note_bits(uint32_t *places, uint64_t bits, uint32_t offset)
{
    enum {
        AT_A_TIME = 12
    };
    do {
        for (int entry = 0; entry < AT_A_TIME; entry++, bits &= bits - 1)
            *places++ = offset + (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
    } while (bits);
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

/* False if there is a control character other than a tab or a line's end. */
VECTORISED static bool split(UsualLines *lines, const char *text, size_t length)
{
    uint32_t words = 0, line_count = 0, *starts = lines->starts, *ends = lines->line_ends;
    starts[0] = ends[0] = 0;
    for (uint32_t offset = 0; offset < length; offset += 64) {
        const char *window = text + offset;
        uint64_t gaps = gaps_in_64(window) & first_bits(length - offset);
        uint64_t newlines = matches_in_64(window, '\n') & gaps;
        uint64_t others = gaps & ~newlines & ~matches_in_64(window, ' ');
        if (others && (others & ~matches_in_64(window, '\t') &
                       ~(matches_in_64(window, '\r') & matches_in_64(window + 1, '\n'))))
            return false;
        note_bits(starts + words + 1, gaps, offset + 1);
        note_line_ends(ends + line_count + 1, newlines, gaps, words);
        words += (uint32_t)__builtin_popcountll(gaps);
        line_count += (uint32_t)__builtin_popcountll(newlines);
    }
    lines->word_count = words;
    lines->line_count = line_count;
    return true;
}

/* No store's address depends on a look-up, so the processor can overlap many of them. */
ALWAYS_INLINE void look_up_at_width(UsualLines *lines, size_t width)
{
    const UsualLines own = *lines; /* A copy that the stores below cannot change. */
    for (size_t word = 0, start = 0; word < own.word_count; word++) {
        size_t next = own.starts[word + 1];
        size_t slot = word_table_slot(&own.table, width, own.text + start, next - start - 1);
        own.values[word] = own.table.meanings[slot].value;
        own.kinds[word] = (uint8_t)own.table.meanings[slot].kind;
        start = next;
    }
}

VECTORISED static void find_notables(UsualLines *lines)
{
    uint32_t *notable = lines->notables, count = (uint32_t)lines->word_count;
    for (uint32_t word = 0; word < count; word += 64) {
        uint64_t found =
            ~matches_in_64((char *)lines->kinds + word, WORD_EVENT) & first_bits(count - word);
        note_bits(notable, found, word);
        notable += __builtin_popcountll(found);
    }
    notable[0] = notable[1] = count;
    lines->next_notable = lines->notables;
}

VECTORISED static void look_up(UsualLines *lines)
{
    if (lines->table.width == 2)
        look_up_at_width(lines, 2);
    else if (lines->table.width == 3)
        look_up_at_width(lines, 3);
    else
        look_up_at_width(lines, WIDEST_WORD_KEY);
}

bool usual_lines_scan(UsualLines *lines, const char *text, size_t length, Dataset *runs)
{
    if (alphabet_size(runs->alphabet) == 0 || !split(lines, text, length) ||
        !(lines->values = dataset_take_room(runs, lines->word_count, NULL)))
        return false;
    word_table_update(&lines->table, runs->alphabet);
    lines->text = text;
    look_up(lines);
    find_notables(lines);
    return true;
}

static bool copy_usual_id(const UsualLines *lines, uint32_t word, char id[LONGEST_ID])
{
    const char *text = lines->text + lines->starts[word];
    size_t length = lines->starts[word + 1] - lines->starts[word] - 1;
    if (length == 0 || length >= LONGEST_ID || !g_ascii_isalnum(text[0]) || text[length - 1] == ':')
        return false;
    for (size_t index = 0; index < length; index++)
        if (!g_ascii_isgraph(text[index]))
            return false;
    memcpy(id, text, length);
    id[length] = '\0';
    return true;
}

/* Fills the run's events, verdict, mark and id from the words `first` up to `end`. */
ALWAYS_INLINE bool read_line(UsualLines *lines, uint32_t first, uint32_t end, Run *run, char *id)
{
    const uint8_t *kinds = lines->kinds;
    const uint32_t *notable = lines->next_notable;
    const uint32_t *second = notable + (*notable == first);
    if (*second == first + 1 && *second < end && kinds[*second] == WORD_VERDICT) {
        if (!copy_usual_id(lines, first++, id))
            return false;
        run->id = id;
        notable = second;
    }
    bool has_verdict = (*notable == first) & (kinds[*notable] == WORD_VERDICT);
    run->verdict = has_verdict ? lines->values[first] : WHYSEQ_UNKNOWN;
    notable += has_verdict;
    first += has_verdict;
    bool has_mark =
        (*notable < end) & (kinds[*notable] == WORD_MARKED_EVENT) & (run->verdict != WHYSEQ_PASS);
    run->mark = (*notable - first + 1) & -(uint32_t)has_mark;
    notable += has_mark;
    run->events = lines->values + first;
    run->length = end - first;
    for (; *notable < end; notable++) {
        if (kinds[*notable] == WORD_EMPTY && *notable + 1 == end)
            run->length--;
        else if (kinds[*notable] != WORD_DOUBTFUL_EVENT || !has_verdict)
            return false;
    }
    lines->next_notable = notable;
    return has_verdict || run->length > 0;
}

bool usual_lines_take(UsualLines *lines, const Reading *reading, uint64_t first_line,
                      uint64_t *line, const char **next, whyseq_error **error)
{
    Dataset *runs = reading->sink->runs;
    size_t index = *line - first_line;
    const char *file = input_name(reading->input);
    if (!dataset_reserve_runs(runs, lines->line_count - index, error) ||
        !dataset_keep_file_name(runs, &file, error))
        return false;
    while (*lines->next_notable < lines->line_ends[index])
        lines->next_notable++;
    bool labelled_elsewhere = reading->verdict != WHYSEQ_UNKNOWN || reading->verdicts;
    for (char id[LONGEST_ID]; index < lines->line_count; index++) {
        Run *run = &runs->runs[runs->count];
        *run = (Run){.line = first_line + index, .file = file};
        if (!read_line(lines, lines->line_ends[index], lines->line_ends[index + 1], run, id))
            break;
        if (!run->id && !labelled_elsewhere)
            runs->count++;
        else if (!sink_add(reading, run, error))
            return false;
    }
    *line = first_line + index;
    *next = lines->text + lines->starts[lines->line_ends[index]];
    return true;
}
