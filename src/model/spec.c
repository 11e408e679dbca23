#include "model/spec.h"

static const Learner *find_learner(Catalog catalog, const char *name, size_t length,
                                   whyseq_error **error)
{
    g_autoptr(GString) names = g_string_new(nullptr);
    for (; *catalog; catalog++) {
        if (strlen((*catalog)->name) == length && strncmp((*catalog)->name, name, length) == 0)
            return *catalog;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*catalog)->name);
    }
    fail(error, WHYSEQ_ERROR_USAGE, "there is no learner '%.*s'; there are: %s", (int)length, name,
         names->str);
    return nullptr;
}

const Learner *spec_learner(const char *spec, Catalog catalog, whyseq_error **error)
{
    return find_learner(catalog, spec, strcspn(spec, ":"), error);
}

/* The feature extractors check these when they are used. */
static bool is_shared_key(const char *key)
{
    return g_str_equal(key, "features") || g_str_equal(key, "window");
}

static bool fail_no_option(const Learner *learner, const char *name, whyseq_error **error)
{
    g_autofree char *names = option_names(learner->options);
    return fail(error, WHYSEQ_ERROR_USAGE, "the %s learner has no setting '%s'; it has %s",
                learner->name, name, *names ? names : "none");
}

static bool set_option(whyseq_settings *settings, const Learner *learner, const char *name,
                       const char *value, whyseq_error **error)
{
    const whyseq_option *option = option_find(learner->options, name);
    if (!option)
        return fail_no_option(learner, name, error);
    g_autofree char *key = g_strconcat(learner->name, ".", name, nullptr);
    whyseq_settings_set(settings, key, value);
    return option_check(option, value, error);
}

static bool set_for_specs(whyseq_settings *qualified, const char *const *specs, Catalog catalog,
                          const char *key, const char *value, whyseq_error **error)
{
    if (is_shared_key(key)) {
        whyseq_settings_set(qualified, key, value);
        return true;
    }
    const char *dot = strchr(key, '.');
    if (dot) {
        const Learner *learner = find_learner(catalog, key, (size_t)(dot - key), error);
        return learner && set_option(qualified, learner, dot + 1, value, error);
    }
    bool taken = false;
    for (const char *const *spec = specs; *spec; spec++) {
        const Learner *learner = spec_learner(*spec, catalog, error);
        if (!learner)
            return false;
        if (!option_find(learner->options, key))
            continue;
        if (!set_option(qualified, learner, key, value, error))
            return false;
        taken = true;
    }
    return taken || fail_no_option(spec_learner(specs[0], catalog, nullptr), key, error);
}

whyseq_settings *spec_qualify(const char *const *specs, const whyseq_settings *settings,
                              Catalog catalog, whyseq_error **error)
{
    g_autoptr(whyseq_settings) qualified = whyseq_settings_new();
    for (size_t index = 0; index < settings_count(settings); index++) {
        const char *key = settings_key(settings, index);
        if (!set_for_specs(qualified, specs, catalog, key, whyseq_settings_get(settings, key),
                           error))
            return nullptr;
    }
    return g_steal_pointer(&qualified);
}

whyseq_settings *spec_settings(const char *spec, const whyseq_settings *settings, Catalog catalog,
                               whyseq_error **error)
{
    g_autoptr(whyseq_settings) merged = settings_copy(settings);
    g_auto(GStrv) parts = g_strsplit(spec, ":", -1);
    for (size_t index = 1; parts[0] && parts[index]; index++) {
        char *value = strchr(parts[index], '=');
        if (!value) {
            fail(error, WHYSEQ_ERROR_USAGE, "'%s' in '%s' must be KEY=VALUE", parts[index], spec);
            return nullptr;
        }
        *value++ = '\0';
        /* The + of a number, as in 1e+3, is not a comma. */
        char *number_end = nullptr;
        g_ascii_strtod(value, &number_end);
        if (*number_end)
            g_strdelimit(value, "+", ',');
        if (!set_for_specs(merged, (const char *[]){spec, nullptr}, catalog, parts[index], value,
                           error))
            return nullptr;
    }
    return g_steal_pointer(&merged);
}

whyseq_settings *spec_short_settings(const char *spec, const whyseq_settings *settings,
                                     Catalog catalog, whyseq_error **error)
{
    const Learner *learner = spec_learner(spec, catalog, error);
    g_autoptr(whyseq_settings) qualified =
        learner ? spec_qualify((const char *[]){spec, nullptr}, settings, catalog, error) : nullptr;
    g_autoptr(whyseq_settings) merged =
        qualified ? spec_settings(spec, qualified, catalog, error) : nullptr;
    if (!merged)
        return nullptr;
    g_autofree char *prefix = g_strconcat(learner->name, ".", nullptr);
    whyseq_settings *shortened = whyseq_settings_new();
    for (size_t index = 0; index < settings_count(merged); index++) {
        const char *key = settings_key(merged, index);
        whyseq_settings_set(shortened, g_str_has_prefix(key, prefix) ? key + strlen(prefix) : key,
                            whyseq_settings_get(merged, key));
    }
    return shortened;
}
