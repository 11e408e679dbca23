#include "formats/word_table.h"

/* Later events, and longer words, are left to the general parser. */
enum {
    MOST_EVENTS = 4096,
    SLOTS_PER_WORD = 16,
    FEWEST_SLOT_BITS = 12
};

static void add_word(WordTable *table, const char *before, const char *name, const char *after,
                     Meaning meaning)
{
    char key[8 * WIDEST_WORD_KEY] = {0};
    size_t length = strlen(before) + strlen(name) + strlen(after);
    if (length >= 8 * table->width)
        return;
    stpcpy(stpcpy(stpcpy(key, before), name), after);
    size_t slot = word_table_slot(table, table->width, key, length);
    memcpy(&table->keys[slot * table->width], key, 8 * table->width);
    table->meanings[slot] = meaning;
}

/* Whether the run file's checks on a line with no verdict could object to this name. */
static bool is_doubtful(const char *name)
{
    return (!name[1] && strchr("#TF", name[0])) || verdict_is_mistyped(name, strlen(name));
}

static size_t width_for(const Alphabet *alphabet, size_t event_count)
{
    size_t longest = 0;
    for (size_t event = 0; event < event_count; event++)
        longest = MAX(longest, strlen(alphabet_name(alphabet, (Event)event)));
    size_t width = (longest + strlen("!")) / 8 + 1;
    return width <= 3 ? MAX(width, 2) : WIDEST_WORD_KEY;
}

void word_table_update(WordTable *table, const Alphabet *alphabet)
{
    size_t event_count = MIN(alphabet_size(alphabet), MOST_EVENTS);
    if (table->keys && table->event_count == event_count)
        return;
    word_table_clear(table);
    size_t word_count = 2 * event_count + WHYSEQ_VERDICT_COUNT + 1;
    unsigned slot_bits = MAX(FEWEST_SLOT_BITS, g_bit_storage(word_count * SLOTS_PER_WORD));
    /* Probing never wraps around: it runs on into these extra slots. */
    size_t slot_count = ((size_t)1 << slot_bits) + word_count + 1;
    size_t width = width_for(alphabet, event_count);
    *table = (WordTable){event_count, width, 64 - slot_bits, g_new0(uint64_t, slot_count * width),
                         g_new(Meaning, slot_count)};
    for (size_t slot = 0; slot < slot_count; slot++)
        table->meanings[slot] = (Meaning){NO_EVENT, WORD_OTHER};

    add_word(table, "", "", "", (Meaning){NO_EVENT, WORD_EMPTY});
    for (whyseq_verdict verdict = 0; verdict < WHYSEQ_VERDICT_COUNT; verdict++)
        add_word(table, "", whyseq_verdict_name(verdict), ":", (Meaning){verdict, WORD_VERDICT});
    for (size_t event = 0; event < event_count; event++) {
        const char *word = alphabet_word(alphabet, (Event)event);
        if (*word == '"')
            continue;
        bool doubtful = is_doubtful(word);
        add_word(table, "", word, "",
                 (Meaning){event, doubtful ? WORD_DOUBTFUL_EVENT : WORD_EVENT});
        if (!doubtful)
            add_word(table, "!", word, "", (Meaning){event, WORD_MARKED_EVENT});
    }
}

void word_table_clear(WordTable *table)
{
    g_free(table->keys);
    g_free(table->meanings);
    *table = (WordTable){0};
}
