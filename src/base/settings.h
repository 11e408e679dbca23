/* Settings as the library sees them. */
#pragma once

#include <glib.h>

#include "whyseq/settings.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(whyseq_settings, whyseq_settings_free)

/* Keys in the order in which they were first set. Null settings are empty. */
size_t settings_count(const whyseq_settings *settings);
const char *settings_key(const whyseq_settings *settings, size_t index);
whyseq_settings *settings_copy(const whyseq_settings *settings);

/* As whyseq_settings_read, for the keys `prefix` + name. Other keys are ignored. */
bool settings_read_prefixed(const whyseq_settings *settings, const char *prefix,
                            const whyseq_option *table, void *fields, whyseq_error **error);

const whyseq_option *option_find(const whyseq_option *table, const char *name);
/* Whether `value` has the option's type and range. */
bool option_check(const whyseq_option *option, const char *value, whyseq_error **error);
/* The table's names, separated by commas, for messages. */
char *option_names(const whyseq_option *table);
