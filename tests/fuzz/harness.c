#include "fuzz/harness.h"

whyseq_settings *settings_from_words(const char *words)
{
    whyseq_settings *settings = whyseq_settings_new();
    g_auto(GStrv) assignments = g_strsplit(words, " ", -1);
    for (char **key = assignments; *key; key++) {
        char *equals = strchr(*key, '=');
        if (!equals)
            continue;
        *equals = '\0';
        whyseq_settings_set(settings, *key, equals + 1);
    }
    return settings;
}

FuzzedFile fuzzed_file_new(const uint8_t *data, size_t size)
{
    const uint8_t *newline = size > 0 && *data == '@' ? memchr(data, '\n', size) : nullptr;
    size_t start = newline ? (size_t)(newline + 1 - data) : 0;
    g_autofree char *words = newline ? g_strndup((const char *)data + 1, start - 2) : g_strdup("");
    return (FuzzedFile){settings_from_words(words),
                        input_from_bytes("fuzzed", data + start, size - start)};
}

void fuzzed_file_clear(FuzzedFile *file)
{
    whyseq_settings_free(file->settings);
    input_free(file->input);
}

bool check_outcome(bool succeeded, whyseq_error **error)
{
    if (succeeded)
        assert_no_error(*error);
    else
        g_assert_nonnull(*error);
    g_clear_pointer(error, whyseq_error_free);
    return succeeded;
}
