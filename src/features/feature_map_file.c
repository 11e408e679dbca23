/* A feature map in a model file. A column is saved as one number: first * 65536 + second. */
#include "features/feature_map.h"

json_t *feature_map_save(const FeatureMap *map)
{
    g_autofree char *names = feature_set_names(&map->set);
    g_autofree uint32_t *codes = g_new(uint32_t, map->count);
    for (size_t index = 0; index < map->count; index++)
        codes[index] = (uint32_t)map->columns[index].first << 16 | map->columns[index].second;
    uint32_t ends[MOST_EXTRACTORS];
    for (size_t part = 0; part < map->set.count; part++)
        ends[part] = map->ends[part];
    g_auto(GStrv) scales = g_strsplit(SCALE_NAMES, "|", 0);
    return json_pack("{ss si ss si so so so so}", "names", names, "window", (int)map->set.window,
                     "scale", scales[map->scale], "count", (int)map->count, "ends",
                     json_from_indexes(ends, map->set.count), "columns",
                     json_from_indexes(codes, map->count), "centres",
                     json_from_floats(map->centres, map->count), "factors",
                     json_from_floats(map->factors, map->count));
}

static bool column_exists(const FeatureMap *map, Shape shape, Column column)
{
    if (shape == PER_POSITION)
        return column.first < map->set.window;
    return column.first < map->event_count && column.second < map->event_count;
}

static bool load_columns(const json_t *json, FeatureMap *map, whyseq_error **error)
{
    g_autofree uint32_t *ends = field_indexes(json, "ends", map->set.count, map->count + 1, error);
    g_autofree uint32_t *codes = field_indexes(json, "columns", map->count, UINT32_MAX, error);
    if (!ends || !codes)
        return false;
    size_t index = 0;
    for (size_t part = 0; part < map->set.count; part++) {
        for (; index < ends[part]; index++) {
            map->columns[index] = (Column){codes[index] >> 16, codes[index] & UINT16_MAX};
            if (!column_exists(map, map->set.extractors[part]->shape, map->columns[index]))
                return fail_field(error, "columns");
        }
        map->ends[part] = index;
    }
    return (index == map->count && feature_map_pair(map) <= MOST_PAIRED_EVENTS) ||
           fail_field(error, "columns");
}

static bool load_scale(const json_t *json, FeatureMap *map, whyseq_error **error)
{
    const char *name = json_string_value(json_object_get(json, "scale"));
    g_auto(GStrv) scales = g_strsplit(SCALE_NAMES, "|", 0);
    while (scales[map->scale] && g_strcmp0(scales[map->scale], name) != 0)
        map->scale++;
    if (!scales[map->scale])
        return fail_field(error, "scale");
    map->centres = field_floats(json, "centres", map->count, error);
    map->factors = field_floats(json, "factors", map->count, error);
    return map->centres && map->factors;
}

static bool load_set(const json_t *json, FeatureSet *set, whyseq_error **error)
{
    const char *names = json_string_value(json_object_get(json, "names"));
    int64_t window;
    return field_integer(json, "window", 1, MOST_WINDOW, &window, error) &&
           ((names && feature_set_parse(names, window, set, nullptr)) ||
            fail_field(error, "names"));
}

FeatureMap *feature_map_load(const json_t *json, size_t event_count, whyseq_error **error)
{
    FeatureSet set;
    int64_t count;
    if (!load_set(json, &set, error) ||
        !field_integer(json, "count", 0, MOST_COLUMNS, &count, error))
        return nullptr;
    g_autoptr(FeatureMap) map = feature_map_new(&set, event_count, count);
    if (!load_columns(json, map, error) || !load_scale(json, map, error))
        return nullptr;
    return g_steal_pointer(&map);
}
