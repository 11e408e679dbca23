#include "features/feature_set.h"

#include <string.h>

static const Extractor *const registry[MOST_EXTRACTORS] = {
    &basic_extractor,   &pairwise_extractor, &full_pairwise_extractor,
    &repeats_extractor, &x0_extractor,       &x1_extractor,
    &x2_extractor,      &x3_extractor,       &x4_extractor,
};

const whyseq_option feature_options[] = {
    {"features", WHYSEQ_OPTION_TEXT, "F,...", "basic,pairwise,repeats,x0,x1,x2,x3,x4",
     "Any of basic, pairwise, full-pairwise, repeats and x0 to x4",
     offsetof(FeatureOptions, names)},
    {"window", WHYSEQ_OPTION_INTEGER, "W", "8", "How many of a run's last events x0 holds",
     offsetof(FeatureOptions, window), 1, MOST_WINDOW},
    {},
};

static const Extractor *find_extractor(const char *name, whyseq_error **error)
{
    for (size_t index = 0; index < MOST_EXTRACTORS; index++)
        if (g_ascii_strcasecmp(name, registry[index]->name) == 0)
            return registry[index];
    FeatureSet all = {.count = MOST_EXTRACTORS};
    memcpy(all.extractors, registry, sizeof registry);
    g_autofree char *known = feature_set_names(&all);
    fail(error, WHYSEQ_ERROR_USAGE, "there are no features called \"%s\"; choose among %s", name,
         known);
    return nullptr;
}

static void add_once(FeatureSet *set, const Extractor *extractor)
{
    for (size_t index = 0; index < set->count; index++)
        if (set->extractors[index] == extractor)
            return;
    set->extractors[set->count++] = extractor;
}

bool feature_set_parse(const char *names, size_t window, FeatureSet *set, whyseq_error **error)
{
    *set = (FeatureSet){.window = window};
    if (!*names) /* Splitting gives no part at all, so the empty name is refused here. */
        return find_extractor(names, error);
    g_auto(GStrv) parts = g_strsplit(names, ",", 0);
    for (char **name = parts; *name; name++) {
        const Extractor *extractor = find_extractor(g_strstrip(*name), error);
        if (!extractor)
            return false;
        if (extractor->prefix)
            add_once(set, extractor->prefix);
        add_once(set, extractor);
    }
    return true;
}

bool feature_set_read(const whyseq_settings *settings, FeatureSet *set, whyseq_error **error)
{
    FeatureOptions options;
    return settings_read_prefixed(settings, "", feature_options, &options, error) &&
           feature_set_parse(options.names, options.window, set, error);
}

char *feature_set_names(const FeatureSet *set)
{
    const char *names[MOST_EXTRACTORS + 1] = {};
    for (size_t index = 0; index < set->count; index++)
        names[index] = set->extractors[index]->name;
    return g_strjoinv(",", (char **)names);
}

bool feature_set_has_pairs(const FeatureSet *set)
{
    for (size_t index = 0; index < set->count; index++)
        if (set->extractors[index]->shape == PER_PAIR)
            return true;
    return false;
}
