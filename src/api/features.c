#include "formats/feature_table.h"

const whyseq_option *whyseq_feature_options(void)
{
    return feature_options;
}

whyseq_features *whyseq_features_new(const whyseq_runs *runs, const whyseq_settings *settings,
                                     whyseq_error **error)
{
    FeatureOptions options;
    FeatureSet set;
    if (!whyseq_settings_read(settings, feature_options, &options, error) ||
        !feature_set_parse(options.names, options.window, &set, error) ||
        !dataset_check_not_empty(runs, error))
        return nullptr;
    return full_map_new(&set, runs->alphabet, error);
}

void whyseq_features_free(whyseq_features *features)
{
    full_map_free(features);
}

size_t whyseq_features_count(const whyseq_features *features)
{
    return full_map_count(features);
}

whyseq_column whyseq_features_column(const whyseq_features *features, size_t index)
{
    Column column;
    const Extractor *extractor = full_map_column(features, index, &column);
    if (extractor->shape == PER_POSITION)
        return (whyseq_column){extractor->name, .position = column.first + 1U};
    return (whyseq_column){
        extractor->name, alphabet_name(features->alphabet, column.first),
        extractor->shape == PER_PAIR ? alphabet_name(features->alphabet, column.second) : nullptr};
}

bool whyseq_features_extract(const whyseq_features *features, const whyseq_runs *runs, size_t index,
                             int32_t *values, whyseq_error **error)
{
    return full_map_extract(features, &runs->runs[index], runs->alphabet, values, error);
}

bool whyseq_features_write(const whyseq_features *features, const whyseq_runs *runs,
                           const char *format, FILE *stream, whyseq_error **error)
{
    return feature_table_write(features, runs, format, stream, error);
}
