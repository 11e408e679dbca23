#include "features/full_map.h"

#include <string.h>

#include "runs/spelling.h"

FullMap *full_map_new(const FeatureSet *set, const Alphabet *alphabet, whyseq_error **error)
{
    size_t event_count = alphabet_size(alphabet);
    bool has_pairs = feature_set_has_pairs(set);
    if (has_pairs && event_count > MOST_PAIRED_EVENTS) {
        fail(error, WHYSEQ_ERROR_LIMIT,
             "%zu distinct events are too many to list every pair (the limit is %d); take ids and "
             "timestamps out of the names, or use --features basic,repeats,x0",
             event_count, MOST_PAIRED_EVENTS);
        return nullptr;
    }
    FullMap *map = g_new(FullMap, 1);
    *map = (FullMap){*set, alphabet_sorted(alphabet), g_new(bool, event_count + 1)};
    memset(map->paired, has_pairs, event_count * sizeof *map->paired);
    return map;
}

void full_map_free(FullMap *map)
{
    if (!map)
        return;
    alphabet_free(map->alphabet);
    g_free(map->paired);
    g_free(map);
}

static size_t part_size(const FullMap *map, size_t part)
{
    size_t events = alphabet_size(map->alphabet);
    const size_t sizes[] = {[PER_EVENT] = events,
                            [PER_PAIR] = events * events - events,
                            [PER_POSITION] = map->set.window};
    return sizes[map->set.extractors[part]->shape];
}

size_t full_map_count(const FullMap *map)
{
    size_t count = 0;
    for (size_t part = 0; part < map->set.count; part++)
        count += part_size(map, part);
    return count;
}

static Column column_at(Shape shape, uint32_t event_count, uint32_t index)
{
    if (shape != PER_PAIR)
        return (Column){index};
    uint32_t first = index / (event_count - 1), second = index % (event_count - 1);
    return (Column){first, second + (second >= first)};
}

const Extractor *full_map_column(const FullMap *map, size_t index, Column *column)
{
    size_t part = 0;
    while (index >= part_size(map, part))
        index -= part_size(map, part++);
    *column = column_at(map->set.extractors[part]->shape, alphabet_size(map->alphabet), index);
    return map->set.extractors[part];
}

void full_map_append_name(const FullMap *map, size_t index, GString *text)
{
    Column column;
    const Extractor *extractor = full_map_column(map, index, &column);
    g_string_append_c(g_string_append(text, extractor->name), '(');
    if (extractor->shape == PER_POSITION)
        g_string_append_printf(text, "%d", column.first + 1);
    else
        g_string_append(text, alphabet_word(map->alphabet, column.first));
    if (extractor->shape == PER_PAIR)
        g_string_append(g_string_append_c(text, ' '), alphabet_word(map->alphabet, column.second));
    g_string_append_c(text, ')');
}

static bool renumber(const FullMap *map, const Run *run, const Alphabet *alphabet, Event *events,
                     whyseq_error **error)
{
    for (size_t index = 0; index < run->length; index++) {
        const char *name = alphabet_name(alphabet, run->events[index]);
        events[index] = alphabet_find(map->alphabet, name, strlen(name));
        if (events[index] != NO_EVENT)
            continue;
        g_autoptr(GString) place = g_string_new(nullptr);
        run_append_place(place, run);
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "%s: the event %s has no columns; take the columns from runs that hold it",
                    place->str, alphabet_word(alphabet, run->events[index]));
    }
    return true;
}

static void add_entry(GArray *entries, size_t column, int32_t value)
{
    if (value)
        g_array_append_vals(entries, &(FeatureEntry){column, value}, 1);
}

/* Events that the run lacks all have the same value, so where that is 0 they are passed over. */
static void list_pairs(const Profile *profile, size_t event_count, size_t offset, GArray *entries)
{
    g_autofree Event *present = g_new(Event, profile->slot_count);
    size_t present_count = 0;
    for (size_t event = 0; event < event_count; event++)
        if (profile->slots[event] != ABSENT)
            present[present_count++] = (Event)event;
    for (size_t first = 0; first < event_count; first++, offset += event_count - 1) {
        const int32_t *row = profile->table + profile->slots[first] * profile->stride;
        for (size_t place = 0; place < (row[ABSENT] ? event_count : present_count); place++) {
            size_t second = row[ABSENT] ? place : present[place];
            if (second != first)
                add_entry(entries, offset + second - (second > first), row[profile->slots[second]]);
        }
    }
}

bool full_map_list(const FullMap *map, const Run *run, const Alphabet *alphabet, GArray *entries,
                   whyseq_error **error)
{
    g_autofree Event *events = allocate_large(run->length, sizeof *events, "a run", error);
    if (!events || !renumber(map, run, alphabet, events, error))
        return false;
    size_t event_count = alphabet_size(map->alphabet);
    g_autoptr(Profile) profile = profile_new(event_count, map->paired, map->set.window);
    Run renumbered = {events, run->length};
    profile_read(profile, &renumbered);
    g_array_set_size(entries, 0);
    for (size_t part = 0, offset = 0; part < map->set.count; offset += part_size(map, part++)) {
        Shape shape = map->set.extractors[part]->shape;
        extractor_run(map->set.extractors[part], profile);
        if (shape == PER_PAIR)
            list_pairs(profile, event_count, offset, entries);
        else
            for (size_t index = 0; index < part_size(map, part); index++)
                add_entry(entries, offset + index, column_value(profile, shape, (Column){index}));
    }
    return true;
}

bool full_map_extract(const FullMap *map, const Run *run, const Alphabet *alphabet, int32_t *values,
                      whyseq_error **error)
{
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(FeatureEntry));
    if (!full_map_list(map, run, alphabet, entries, error))
        return false;
    for (size_t column = 0, count = full_map_count(map); column < count; column++)
        values[column] = 0;
    for (size_t index = 0; index < entries->len; index++) {
        FeatureEntry entry = g_array_index(entries, FeatureEntry, index);
        values[entry.column] = entry.value;
    }
    return true;
}
