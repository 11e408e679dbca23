#include "base/settings.h"

#include <math.h>

#include "base/error.h"

typedef struct {
    char *key;
    GPtrArray *values; /* Ended by null. */
} Setting;

struct whyseq_settings {
    GArray *entries;
};

static void clear_setting(void *data)
{
    Setting *setting = data;
    g_free(setting->key);
    g_ptr_array_unref(setting->values);
}

whyseq_settings *whyseq_settings_new(void)
{
    whyseq_settings *settings = g_new(whyseq_settings, 1);
    settings->entries = g_array_new(false, false, sizeof(Setting));
    g_array_set_clear_func(settings->entries, clear_setting);
    return settings;
}

void whyseq_settings_free(whyseq_settings *settings)
{
    if (settings)
        g_array_unref(settings->entries);
    g_free(settings);
}

size_t settings_count(const whyseq_settings *settings)
{
    return settings ? settings->entries->len : 0;
}

const char *settings_key(const whyseq_settings *settings, size_t index)
{
    return g_array_index(settings->entries, Setting, index).key;
}

static GPtrArray *find_values(const whyseq_settings *settings, const char *key)
{
    for (size_t index = 0; index < settings_count(settings); index++)
        if (g_str_equal(settings_key(settings, index), key))
            return g_array_index(settings->entries, Setting, index).values;
    return nullptr;
}

void whyseq_settings_set(whyseq_settings *settings, const char *key, const char *value)
{
    GPtrArray *values = find_values(settings, key);
    if (!values) {
        values = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(values, nullptr);
        Setting setting = {g_strdup(key), values};
        g_array_append_val(settings->entries, setting);
    }
    g_ptr_array_insert(values, (int)values->len - 1, g_strdup(value));
}

const char *whyseq_settings_get(const whyseq_settings *settings, const char *key)
{
    GPtrArray *values = find_values(settings, key);
    return values ? values->pdata[values->len - 2] : nullptr;
}

static const char *const *list_values(const whyseq_settings *settings, const char *key)
{
    static const char *const empty[] = {nullptr};
    GPtrArray *values = find_values(settings, key);
    return values ? (const char *const *)values->pdata : empty;
}

whyseq_settings *settings_copy(const whyseq_settings *settings)
{
    whyseq_settings *copy = whyseq_settings_new();
    for (size_t index = 0; index < settings_count(settings); index++) {
        const char *key = settings_key(settings, index);
        for (const char *const *value = list_values(settings, key); *value; value++)
            whyseq_settings_set(copy, key, *value);
    }
    return copy;
}

const whyseq_option *option_find(const whyseq_option *table, const char *name)
{
    for (; table && table->name; table++)
        if (g_str_equal(table->name, name))
            return table;
    return nullptr;
}

char *option_names(const whyseq_option *table)
{
    GString *names = g_string_new(nullptr);
    for (; table && table->name; table++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", table->name);
    return g_string_free(names, false);
}

static bool parse_choice(const whyseq_option *option, const char *choices, const char *value,
                         int *position, whyseq_error **error)
{
    g_auto(GStrv) words = g_strsplit(choices, "|", -1);
    for (*position = 0; words[*position]; ++*position)
        if (g_ascii_strcasecmp(words[*position], value) == 0)
            return true;
    return fail(error, WHYSEQ_ERROR_USAGE, "%s must be one of %s, not '%s'", option->name, choices,
                value);
}

static bool fail_range(const whyseq_option *option, const char *kind, const char *value,
                       whyseq_error **error)
{
    char minimum[G_ASCII_DTOSTR_BUF_SIZE], maximum[G_ASCII_DTOSTR_BUF_SIZE];
    return fail(error, WHYSEQ_ERROR_USAGE, "%s must be a %s from %s to %s, not '%s'", option->name,
                kind, g_ascii_formatd(minimum, sizeof minimum, "%.12g", option->minimum),
                g_ascii_formatd(maximum, sizeof maximum, "%.12g", option->maximum), value);
}

static bool in_range(const whyseq_option *option, double number)
{
    return isfinite(number) && number >= option->minimum && number <= option->maximum;
}

static bool parse_value(const whyseq_option *option, const char *value, void *field,
                        whyseq_error **error)
{
    int position = 0;
    char *end = nullptr;
    switch (option->type) {
    case WHYSEQ_OPTION_FLAG:
        if (!parse_choice(option, "false|true", value, &position, error))
            return false;
        *(bool *)field = position;
        return true;
    case WHYSEQ_OPTION_INTEGER:
        return (g_ascii_string_to_signed(value, 10, INT64_MIN, INT64_MAX, field, nullptr) &&
                in_range(option, (double)*(int64_t *)field)) ||
               fail_range(option, "whole number", value, error);
    case WHYSEQ_OPTION_REAL:
        *(double *)field = g_ascii_strtod(value, &end);
        return (end != value && !*end && in_range(option, *(double *)field)) ||
               fail_range(option, "number", value, error);
    case WHYSEQ_OPTION_CHOICE:
        return parse_choice(option, option->values, value, field, error);
    default:
        *(const char **)field = value;
        return true;
    }
}

bool option_check(const whyseq_option *option, const char *value, whyseq_error **error)
{
    union {
        bool flag;
        int choice;
        int64_t integer;
        double real;
        const char *text;
    } field;
    return parse_value(option, value, &field, error);
}

bool settings_read_prefixed(const whyseq_settings *settings, const char *prefix,
                            const whyseq_option *table, void *fields, whyseq_error **error)
{
    for (const whyseq_option *option = table; option && option->name; option++) {
        g_autofree char *key = g_strconcat(prefix, option->name, nullptr);
        void *field = (char *)fields + option->offset;
        const char *value = whyseq_settings_get(settings, key);
        if (!value)
            value = option->fallback;
        if (option->type == WHYSEQ_OPTION_LIST)
            *(const char *const **)field = list_values(settings, key);
        else if (value && !parse_value(option, value, field, error))
            return false;
    }
    return true;
}

bool whyseq_settings_read(const whyseq_settings *settings, const whyseq_option *table, void *fields,
                          whyseq_error **error)
{
    for (size_t index = 0; index < settings_count(settings); index++) {
        const char *key = settings_key(settings, index);
        if (!option_find(table, key)) {
            g_autofree char *names = option_names(table);
            return fail(error, WHYSEQ_ERROR_USAGE, "there is no setting '%s'; there are: %s", key,
                        names);
        }
    }
    return settings_read_prefixed(settings, "", table, fields, error);
}
