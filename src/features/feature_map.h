/* The chosen and scaled columns through which a model sees a run. */
#pragma once

#include "base/job.h"
#include "base/json.h"
#include "features/feature_set.h"

constexpr int MOST_COLUMNS = 65536;

typedef enum {
    SCALE_ROOT,     /* The signed square root, then as SCALE_RANGE. */
    SCALE_RANGE,    /* The training values span 1. */
    SCALE_STANDARD, /* Their standard deviation is 1. */
    SCALE_NONE,
} Scale;

#define SCALE_NAMES "root|range|standard|none"

typedef struct {
    FeatureSet set;
    size_t event_count;
    bool *paired; /* The events that the columns of pairs mention. */

    Column *columns;              /* Grouped by extractor. */
    size_t ends[MOST_EXTRACTORS]; /* Where each extractor's columns end. */
    size_t count;
    size_t width; /* Of a vector: `count`, and zeros up to a whole number of LANES. */

    Scale scale;
    float *centres, *factors; /* Null until the scale is fitted. */
} FeatureMap;

/* A map with room for `count` columns. Fill `columns` and `ends`, then call feature_map_pair. */
FeatureMap *feature_map_new(const FeatureSet *set, size_t event_count, size_t count);
/* Sets `paired`, and returns how many events are. */
size_t feature_map_pair(FeatureMap *map);
void feature_map_free(FeatureMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FeatureMap, feature_map_free)

/* The scratch memory of one thread. */
Profile *feature_map_profile(const FeatureMap *map);
/* Writes a vector of `width` for each run. */
void feature_map_apply(const FeatureMap *map, Profile *profile, const Run *runs, size_t count,
                       float *vectors);

/* Fits the scale to unscaled vectors, and scales them. A column that stands for several `copies`
 * counts in distances as all of them would; null is one each. */
void feature_map_fit_scale(FeatureMap *map, Scale scale, const float *copies, float *vectors,
                           const float *weights, size_t count);

json_t *feature_map_save(const FeatureMap *map);
FeatureMap *feature_map_load(const json_t *json, size_t event_count, whyseq_error **error);
