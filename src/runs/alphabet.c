#include "runs/alphabet_table.h"

#include "runs/spelling.h"
#include "whyseq/runs.h"

enum {
    FIRST_SLOT_BITS = 11,
    SLOTS_PER_NAME = 16
};

static void place_entry(Alphabet *alphabet, Event event)
{
    const NameEntry *entry = &alphabet->entries[event];
    size_t slot = name_slot(alphabet, entry->key, entry->name, entry->length);
    while (alphabet->slots[slot] != NO_EVENT)
        slot = (slot + 1) & (((size_t)1 << alphabet->slot_bits) - 1);
    alphabet->slots[slot] = event;
}

static void resize(Alphabet *alphabet, unsigned slot_bits)
{
    size_t slot_count = (size_t)1 << slot_bits;
    alphabet->slot_bits = slot_bits;
    alphabet->entries = g_renew(NameEntry, alphabet->entries, slot_count / SLOTS_PER_NAME);
    alphabet->slots = g_renew(Event, alphabet->slots, slot_count);
    memset(alphabet->slots, 0xff, slot_count * sizeof(Event));
    for (size_t event = 0; event < alphabet->size; event++)
        place_entry(alphabet, (Event)event);
}

static NameKey unpadded_key(const char *name, size_t length)
{
    NameKey key = {};
    memcpy(&key, name, MIN(length, sizeof key));
    return key;
}

static Event append_name(Alphabet *alphabet, const char *name)
{
    if (alphabet->size * SLOTS_PER_NAME == (size_t)1 << alphabet->slot_bits)
        resize(alphabet, alphabet->slot_bits + 1);
    GString *word = g_string_new(nullptr);
    append_word(word, name);
    size_t length = strlen(name);
    uint32_t word_length = (uint32_t)word->len;
    alphabet->entries[alphabet->size] =
        (NameEntry){unpadded_key(name, length), (uint32_t)length, word_length, g_strdup(name),
                    text_to_padded(word)};
    place_entry(alphabet, (Event)alphabet->size);
    return (Event)alphabet->size++;
}

Alphabet *alphabet_new(void)
{
    Alphabet *alphabet = g_new0(Alphabet, 1);
    resize(alphabet, FIRST_SLOT_BITS);
    return alphabet;
}

Alphabet *alphabet_copy(const Alphabet *alphabet)
{
    Alphabet *copy = alphabet_new();
    for (size_t event = 0; event < alphabet->size; event++)
        append_name(copy, alphabet->entries[event].name);
    return copy;
}

void alphabet_free(Alphabet *alphabet)
{
    if (!alphabet)
        return;
    for (size_t event = 0; event < alphabet->size; event++) {
        g_free(alphabet->entries[event].name);
        g_free(alphabet->entries[event].word);
    }
    g_free(alphabet->entries);
    g_free(alphabet->slots);
    g_free(alphabet);
}

size_t alphabet_size(const Alphabet *alphabet)
{
    return alphabet->size;
}

const char *alphabet_name(const Alphabet *alphabet, Event event)
{
    return alphabet->entries[event].name;
}

const char *alphabet_word(const Alphabet *alphabet, Event event)
{
    return alphabet->entries[event].word;
}

static Event find_exactly(const Alphabet *alphabet, const char *name, size_t length)
{
    return alphabet_probe(alphabet, unpadded_key(name, length), name, length);
}

/* Null if it is not UTF-8 or holds a NUL. */
static char *normalised(const char *name, size_t length)
{
    if (!g_utf8_validate_len(name, length, nullptr))
        return nullptr;
    return g_utf8_normalize(name, (gssize)length, G_NORMALIZE_NFC);
}

Event alphabet_find(const Alphabet *alphabet, const char *name, size_t length)
{
    Event event = find_exactly(alphabet, name, length);
    if (event != NO_EVENT || length > WHYSEQ_MAX_NAME_BYTES)
        return event;
    g_autofree char *normal = normalised(name, length);
    return normal ? find_exactly(alphabet, normal, strlen(normal)) : NO_EVENT;
}

static bool check_name_length(const char *name, size_t length, whyseq_error **error)
{
    return length <= WHYSEQ_MAX_NAME_BYTES ||
           fail(error, WHYSEQ_ERROR_LIMIT,
                "the name that starts '%.40s' is over the limit of 4 KiB (4,096 bytes); shorten it",
                name);
}

Event alphabet_add(Alphabet *alphabet, const char *name, size_t length, whyseq_error **error)
{
    Event event = find_exactly(alphabet, name, length);
    if (event != NO_EVENT || !check_name_length(name, length, error))
        return event;
    g_autofree char *normal = normalised(name, length);
    if (!normal) {
        fail_not_text(name, length, error);
        return NO_EVENT;
    }
    event = find_exactly(alphabet, normal, strlen(normal));
    if (event != NO_EVENT || !check_name_length(normal, strlen(normal), error))
        return event;
    if (alphabet->size == WHYSEQ_MAX_EVENTS) {
        fail(error, WHYSEQ_ERROR_LIMIT,
             "'%s' is past the limit of 65,535 distinct events; so many usually means ids or "
             "timestamps in the names, so take those out",
             normal);
        return NO_EVENT;
    }
    return append_name(alphabet, normal);
}

static bool is_number(const char *name)
{
    return *name && !name[strspn(name, "0123456789")];
}

static int compare_names(const void *left_item, const void *right_item)
{
    const char *left = *(const char *const *)left_item, *right = *(const char *const *)right_item;
    if (is_number(left) != is_number(right))
        return is_number(left) ? -1 : 1;
    if (is_number(left)) {
        const char *left_digits = left + strspn(left, "0");
        const char *right_digits = right + strspn(right, "0");
        int order = (int)strlen(left_digits) - (int)strlen(right_digits);
        if (order == 0)
            order = strcmp(left_digits, right_digits);
        if (order != 0)
            return order;
    }
    return strcmp(left, right);
}

Alphabet *alphabet_sorted(const Alphabet *alphabet)
{
    g_autofree const char **names = g_new(const char *, alphabet->size + 1);
    for (size_t event = 0; event < alphabet->size; event++)
        names[event] = alphabet->entries[event].name;
    qsort(names, alphabet->size, sizeof *names, compare_names);
    Alphabet *sorted = alphabet_new();
    for (size_t event = 0; event < alphabet->size; event++)
        append_name(sorted, names[event]);
    return sorted;
}

Event *alphabet_map(const Alphabet *from, const Alphabet *to)
{
    Event *map = g_new(Event, from->size + 1);
    for (size_t event = 0; event < from->size; event++) {
        const NameEntry *entry = &from->entries[event];
        map[event] = alphabet_probe(to, entry->key, entry->name, entry->length);
    }
    return map;
}
