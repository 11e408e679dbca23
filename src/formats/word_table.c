#include "formats/word_table.h"

#include "base/random.h"

/* Later events, and longer words, are left to the general parser. */
enum {
    MOST_EVENTS = 1 << VALUE_BITS,
    SLOTS_PER_WORD = 16,
    FEWEST_SLOT_BITS = 12,
    FEW_EVENTS = 64,
    ATTEMPTS = 8
};

size_t word_table_probe(const WordTable *table, const char *word, size_t length)
{
    WordKey key = word_key(table, table->width, word, length);
    while (table->meanings[key.slot] != OTHER_WORD &&
           memcmp(&table->keys[key.slot * table->width], key.parts, 8 * table->width) != 0)
        key.slot++;
    return key.slot;
}

static void add_word(WordTable *table, const char *before, const char *name, const char *after,
                     Meaning meaning)
{
    char key[8 * WIDEST_WORD_KEY + 1] = {};
    size_t length = strlen(before) + strlen(name) + strlen(after);
    if (length > 8 * table->width)
        return;
    stpcpy(stpcpy(stpcpy(key, before), name), after);
    size_t slot = word_table_probe(table, key, length);
    memcpy(&table->keys[slot * table->width], key, 8 * table->width);
    table->meanings[slot] = meaning;
    table->has_collisions |= slot != word_key(table, table->width, key, length).slot;
}

/* Whether the run file's checks on a line with no verdict could object to this name. */
static bool is_doubtful(const char *name)
{
    return (!name[1] && strchr("#TF", name[0])) || verdict_is_mistyped(name, strlen(name));
}

static void add_event(WordTable *table, const char *word, Event event)
{
    if (is_doubtful(word)) {
        add_word(table, "", word, "", MEANING(WORD_DOUBTFUL_EVENT, event));
        return;
    }
    add_word(table, "", word, "", event);
    add_word(table, "!", word, "", MEANING(WORD_MARKED_EVENT, event));
    if (!table->by_two_bytes)
        return;
    for (const char *gap = " \t\r\n"; *gap; gap++)
        table->by_two_bytes[two_bytes_at((char[]){word[0], word[1] ? word[1] : *gap})] = event;
    if (!word[1])
        table->by_two_bytes[two_bytes_at((char[]){'!', word[0]})] =
            MEANING(WORD_MARKED_EVENT, event);
}

static size_t longest_word(const Alphabet *alphabet, size_t event_count)
{
    size_t longest = 0;
    for (size_t event = 0; event < event_count; event++)
        longest = MAX(longest, strlen(alphabet_word(alphabet, (Event)event)));
    return longest;
}

static Meaning *no_meanings(size_t count)
{
    Meaning *meanings = g_new(Meaning, count);
    for (size_t index = 0; index < count; index++)
        meanings[index] = OTHER_WORD;
    return meanings;
}

static void fill(WordTable *table, const Alphabet *alphabet, size_t event_count,
                 uint64_t multiplier)
{
    size_t word_count = 2 * event_count + WHYSEQ_VERDICT_COUNT + 1;
    unsigned slot_bits = MAX(FEWEST_SLOT_BITS, g_bit_storage(word_count * SLOTS_PER_WORD));
    /* Probing never wraps around: it runs on into these extra slots. */
    size_t slot_count = ((size_t)1 << slot_bits) + word_count + 1;
    size_t longest = longest_word(alphabet, event_count);
    size_t width = (strlen("!") + longest + 7) / 8;
    width = width <= 3 ? width : WIDEST_WORD_KEY;
    *table = (WordTable){
        .event_count = event_count,
        .width = width,
        .multiplier = multiplier,
        .shift = 64 - slot_bits,
        .keys = g_new0(uint64_t, slot_count *width),
        .meanings = no_meanings(slot_count),
        .by_two_bytes = longest <= 2 ? no_meanings(UINT16_MAX + 1) : nullptr,
    };
    add_word(table, "", "", "", MEANING(WORD_EMPTY, 0));
    for (whyseq_verdict verdict = 0; verdict < WHYSEQ_VERDICT_COUNT; verdict++)
        add_word(table, "", whyseq_verdict_name(verdict), ":", MEANING(WORD_VERDICT, verdict));
    for (size_t event = 0; event < event_count; event++)
        add_event(table, alphabet_word(alphabet, (Event)event), (Event)event);
}

void word_table_update(WordTable *table, const Alphabet *alphabet)
{
    size_t event_count = MIN(alphabet_size(alphabet), MOST_EVENTS);
    if (table->keys && table->event_count == event_count)
        return;
    /* With few words, one that is not in its first slot is a large share of a file. */
    int attempts = event_count < FEW_EVENTS ? ATTEMPTS : 1;
    Random random = random_new(0, 0);
    do {
        word_table_clear(table);
        fill(table, alphabet, event_count, random_next(&random) | 1);
    } while (table->has_collisions && --attempts > 0);
}

void word_table_clear(WordTable *table)
{
    g_free(table->keys);
    g_free(table->meanings);
    g_free(table->by_two_bytes);
    *table = (WordTable){};
}
