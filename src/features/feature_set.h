/* Which extractors to use, as the settings `features` and `window` say. */
#pragma once

#include "base/settings.h"
#include "features/extractor.h"

enum {
    MOST_EXTRACTORS = 9,
    MOST_WINDOW = 4096,
    MOST_PAIRED_EVENTS = 4096, /* A run's table of pairs then stays within 64 MiB. */
};

typedef struct {
    const Extractor *extractors[MOST_EXTRACTORS]; /* In the order given, each once. */
    size_t count;
    size_t window;
} FeatureSet;

typedef struct {
    const char *names;
    int64_t window;
} FeatureOptions;

extern const whyseq_option feature_options[];

/* From names with commas between them. */
bool feature_set_parse(const char *names, size_t window, FeatureSet *set, whyseq_error **error);
/* From the two settings. Other keys are ignored. */
bool feature_set_read(const whyseq_settings *settings, FeatureSet *set, whyseq_error **error);
/* What feature_set_parse reads back. */
char *feature_set_names(const FeatureSet *set);
bool feature_set_has_pairs(const FeatureSet *set);
