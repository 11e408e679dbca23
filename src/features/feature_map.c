#include "features/feature_map.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"

FeatureMap *feature_map_new(const FeatureSet *set, size_t event_count, size_t count)
{
    FeatureMap *map = g_new(FeatureMap, 1);
    *map = (FeatureMap){.set = *set,
                        .event_count = event_count,
                        .paired = g_new0(bool, event_count),
                        .columns = g_new0(Column, count),
                        .count = count,
                        .width = whole_vectors(MAX(count, 1))};
    return map;
}

size_t feature_map_pair(FeatureMap *map)
{
    for (size_t part = 0, index = 0; part < map->set.count; part++)
        for (; index < map->ends[part]; index++)
            if (map->set.extractors[part]->shape == PER_PAIR)
                map->paired[map->columns[index].first] = map->paired[map->columns[index].second] =
                    true;
    size_t count = 0;
    for (size_t event = 0; event < map->event_count; event++)
        count += map->paired[event];
    return count;
}

void feature_map_free(FeatureMap *map)
{
    if (!map)
        return;
    g_free(map->paired);
    g_free(map->columns);
    g_free(map->centres);
    g_free(map->factors);
    g_free(map);
}

Profile *feature_map_profile(const FeatureMap *map)
{
    return profile_new(map->event_count, map->paired, map->set.window);
}

VECTORISED static void take_roots(float *values, size_t count)
{
    for (size_t index = 0; index < count; index++)
        values[index] = copysignf(sqrtf(fabsf(values[index])), values[index]);
}

VECTORISED static void shift_and_stretch(const FeatureMap *map, float *restrict vector)
{
    for (size_t index = 0; index < map->count; index++)
        vector[index] = (vector[index] - map->centres[index]) * map->factors[index];
}

static void extract(const FeatureMap *map, Profile *profile, float *restrict vector)
{
    for (size_t part = 0, index = 0; part < map->set.count; part++) {
        if (index == map->ends[part])
            continue;
        extractor_run(map->set.extractors[part], profile);
        Shape shape = map->set.extractors[part]->shape;
        for (; index < map->ends[part]; index++)
            vector[index] = (float)column_value(profile, shape, map->columns[index]);
    }
    memset(vector + map->count, 0, (map->width - map->count) * sizeof *vector);
}

void feature_map_apply(const FeatureMap *map, Profile *profile, const Run *runs, size_t count,
                       float *vectors)
{
    for (size_t index = 0; index < count; index++) {
        float *vector = vectors + index * map->width;
        profile_read(profile, &runs[index]);
        extract(map, profile, vector);
        if (!map->factors)
            continue;
        if (map->scale == SCALE_ROOT)
            take_roots(vector, map->width);
        shift_and_stretch(map, vector);
    }
}

/* Of each column. The sums are of differences from the first vector, which keeps them precise. */
typedef struct {
    float *least, *most;
    double *sums, *squares;
} Spread;

VECTORISED static void widen(Spread spread, const float *first, const float *vector, double weight,
                             size_t width)
{
#pragma omp simd
    for (size_t index = 0; index < width; index++) {
        float difference = vector[index] - first[index];
        spread.least[index] = MIN(spread.least[index], difference);
        spread.most[index] = MAX(spread.most[index], difference);
        spread.sums[index] += weight * difference;
        spread.squares[index] += weight * difference * difference;
    }
}

static double unit_of(Scale scale, const Spread *spread, size_t index, double weight)
{
    if (scale == SCALE_NONE)
        return 1;
    if (scale != SCALE_STANDARD)
        return spread->most[index] - spread->least[index];
    double sum = spread->sums[index];
    return sqrt((spread->squares[index] - sum * sum / weight) / (weight - 1));
}

void feature_map_fit_scale(FeatureMap *map, Scale scale, const float *copies, float *vectors,
                           const float *weights, size_t count)
{
    size_t width = map->width;
    g_autofree float *extremes = g_new0(float, 2 * width);
    g_autofree double *moments = g_new0(double, 2 * width);
    Spread spread = {extremes, extremes + width, moments, moments + width};
    double weight = 0;
    if (scale == SCALE_ROOT)
        take_roots(vectors, count * width);
    for (size_t row = 0; row < count; row++) {
        widen(spread, vectors, vectors + row * width, weights[row], width);
        weight += weights[row];
    }
    map->scale = scale;
    map->centres = g_new0(float, width);
    map->factors = g_new0(float, width);
    for (size_t index = 0; index < map->count; index++) {
        /* Centring changes no distance, and makes those from dot products precise. */
        map->centres[index] = (float)(vectors[index] + spread.sums[index] / weight);
        double unit = unit_of(scale, &spread, index, weight);
        map->factors[index] = unit > 0 ? (float)(sqrtf(copies ? copies[index] : 1) / unit) : 0;
    }
    for (size_t row = 0; row < count; row++)
        shift_and_stretch(map, vectors + row * width);
}
