#include "learn/rules/patterns/index.h"

#include <stdckdint.h>

#include "automata/state_set.h"

static void number_columns(PhraseIndex *index, const Phrase *phrases, size_t count)
{
    index->columns = g_new0(uint32_t, index->event_count + 1);
    index->column_count = 1;
    for (const Phrase *phrase = phrases; phrase < phrases + count; phrase++)
        for (unsigned position = 0; position < phrase->length; position++) {
            uint32_t *column = &index->columns[MIN(phrase->events[position], index->event_count)];
            if (!*column)
                *column = index->column_count++;
        }
}

/* An edge of the tree of phrases. Edge n leads to node n + 1. */
typedef struct {
    uint32_t node, column;
} Edge;

/* Grows the tree a level at a time, so that shorter nodes have lower numbers. */
static bool grow_tree(PhraseIndex *index, const Phrase *phrases, size_t count, uint32_t *ends,
                      whyseq_error **error)
{
    g_auto(StateSet) edges = {.state_size = sizeof(Edge)};
    for (unsigned depth = 0; depth < MAX_PHRASE; depth++)
        for (size_t item = 0; item < count; item++) {
            if (depth >= phrases[item].length)
                continue;
            Edge edge = {ends[item], phrase_index_column(index, phrases[item].events[depth])};
            uint32_t number = state_set_add(&edges, &edge, error);
            if (number == NO_STATE)
                return false;
            ends[item] = number + 1;
        }
    index->node_count = edges.count + 1;
    index->next = allocate_large((size_t)index->node_count * index->column_count, sizeof(uint32_t),
                                 "the patterns' phrases", error);
    for (uint32_t number = 0; index->next && number < edges.count; number++) {
        const Edge *edge = state_set_at(&edges, number);
        index->next[(size_t)edge->node * index->column_count + edge->column] = number + 1;
    }
    return index->next != nullptr;
}

/* Gives each node the missing edges of its longest proper suffix, and returns those suffixes. */
static uint32_t *complete_edges(PhraseIndex *index)
{
    uint32_t *suffixes = g_new0(uint32_t, index->node_count);
    for (size_t node = 1; node < index->node_count; node++) {
        uint32_t *row = index->next + node * index->column_count;
        const uint32_t *suffix_row = index->next + (size_t)suffixes[node] * index->column_count;
        for (size_t column = 0; column < index->column_count; column++) {
            if (row[column])
                suffixes[row[column]] = suffix_row[column];
            else
                row[column] = suffix_row[column];
        }
    }
    return suffixes;
}

/* A node's items are its own merged with those of its suffix. */
static bool list_items(PhraseIndex *index, const uint32_t *ends, size_t count,
                       const uint32_t *suffixes, whyseq_error **error)
{
    g_autofree uint32_t *first = g_new(uint32_t, index->node_count);
    g_autofree uint32_t *following = g_new(uint32_t, count);
    g_autofree size_t *sizes = g_new0(size_t, index->node_count);
    memset(first, 0xff, index->node_count * sizeof *first);
    for (size_t item = count; item-- > 0;) {
        following[item] = first[ends[item]];
        first[ends[item]] = item;
        sizes[ends[item]]++;
    }
    uint32_t *starts = index->starts = g_new0(uint32_t, index->node_count + 1);
    for (uint32_t node = 0; node < index->node_count; node++) {
        sizes[node] += node ? sizes[suffixes[node]] : 0;
        if (ckd_add(&starts[node + 1], starts[node], sizes[node]))
            return fail(error, WHYSEQ_ERROR_LIMIT, "too many patterns share their phrases");
    }
    uint32_t *items = index->items = allocate_large((size_t)starts[index->node_count] + 1,
                                                    sizeof *items, "the patterns' phrases", error);
    for (uint32_t node = 0; items && node < index->node_count; node++) {
        uint32_t own = first[node];
        uint32_t from = starts[suffixes[node]], stop = node ? starts[suffixes[node] + 1] : 0;
        for (uint32_t place = starts[node]; place < starts[node + 1]; place++) {
            bool inherit = from < stop && items[from] < own;
            items[place] = inherit ? items[from++] : own;
            own = inherit ? own : following[own];
        }
    }
    return items != nullptr;
}

PhraseIndex *phrase_index_new(const Phrase *phrases, size_t count, size_t event_count,
                              whyseq_error **error)
{
    g_autoptr(PhraseIndex) index = g_new0(PhraseIndex, 1);
    g_autofree uint32_t *ends = g_new0(uint32_t, count);
    index->event_count = event_count;
    number_columns(index, phrases, count);
    if (!grow_tree(index, phrases, count, ends, error))
        return nullptr;
    g_autofree uint32_t *suffixes = complete_edges(index);
    index->start = phrase_index_step(index, 0, BOUNDARY);
    return list_items(index, ends, count, suffixes, error) ? g_steal_pointer(&index) : nullptr;
}

void phrase_index_free(PhraseIndex *index)
{
    if (!index)
        return;
    g_free(index->columns);
    g_free(index->next);
    g_free(index->starts);
    g_free(index->items);
    g_free(index);
}
