/* Finds many phrases in one pass over a run (Aho and Corasick). */
#pragma once

#include "learn/rules/patterns/pattern.h"

/* A node stands for the longest beginning of a phrase with which the run so far ends. */
typedef struct {
    size_t event_count;
    uint32_t *columns; /* Of `next`, for each event and then for BOUNDARY. 0 if no phrase has it. */
    uint32_t column_count;
    uint32_t node_count;
    uint32_t start;
    uint32_t *next; /* next[node * column_count + column] */
    /* The phrases that occur on reaching a node are items[starts[node]] up to
     * items[starts[node + 1]]: their positions as given, in ascending order. */
    uint32_t *starts;
    uint32_t *items;
} PhraseIndex;

PhraseIndex *phrase_index_new(const Phrase *phrases, size_t count, size_t event_count,
                              whyseq_error **error);
void phrase_index_free(PhraseIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PhraseIndex, phrase_index_free)

/* `event` may be BOUNDARY. */
static inline uint32_t phrase_index_column(const PhraseIndex *index, Event event)
{
    return index->columns[MIN(event, index->event_count)];
}

static inline uint32_t phrase_index_step(const PhraseIndex *index, uint32_t node, Event event)
{
    return index->next[(size_t)node * index->column_count + phrase_index_column(index, event)];
}
