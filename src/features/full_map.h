/* Every column of a feature set, in the papers' order, with exact values. */
#pragma once

#include "features/feature_set.h"
#include "runs/dataset.h"
#include "whyseq/features.h"

struct whyseq_features {
    FeatureSet set;
    Alphabet *alphabet; /* Sorted. */
    bool *paired;       /* All alike. */
};

typedef struct whyseq_features FullMap;

FullMap *full_map_new(const FeatureSet *set, const Alphabet *alphabet, whyseq_error **error);
void full_map_free(FullMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FullMap, full_map_free)

size_t full_map_count(const FullMap *map);
/* Stores the column at `index`, and returns its extractor. */
const Extractor *full_map_column(const FullMap *map, size_t index, Column *column);
/* Appends a name such as "x1(open save)" or "x0(3)". */
void full_map_append_name(const FullMap *map, size_t index, GString *text);

typedef struct {
    size_t column;
    int32_t value;
} FeatureEntry;

/* Replaces `entries` with the columns that are not 0, in order, for a run over any alphabet. Fails
 * on an event that the map lacks. */
bool full_map_list(const FullMap *map, const Run *run, const Alphabet *alphabet, GArray *entries,
                   whyseq_error **error);
/* The same as one value for every column. */
bool full_map_extract(const FullMap *map, const Run *run, const Alphabet *alphabet, int32_t *values,
                      whyseq_error **error);
