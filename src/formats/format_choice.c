/* Choosing a format: by its name, or by a file's extension and first lines. */
#include "formats/csv_header.h"
#include "formats/format.h"

enum {
    SMALLEST_SAMPLE = 1 << 14,
    LARGEST_SAMPLE = 1 << 25,
    LARGEST_JSON_SAMPLE = 1 << 20, /* It is often all one line, and is told by its keys. */
};

const Format *format_named(Formats formats, const char *name, bool to_write, whyseq_error **error)
{
    g_autoptr(GString) names = g_string_new(nullptr);
    for (; *formats; formats++) {
        const Format *format = *formats;
        if (to_write ? !format->write_run : !format->read && !format->lines)
            continue;
        if (!name || g_ascii_strcasecmp(name, format->name) == 0)
            return format;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", format->name);
    }
    fail(error, WHYSEQ_ERROR_USAGE, "there is no format '%s' to %s; there are: %s", name,
         to_write ? "write" : "read", names->str);
    return nullptr;
}

static bool has_extension(const Format *format, const char *path)
{
    const char *extension = strrchr(path, '.');
    if (!extension || !format->extensions)
        return false;
    g_auto(GStrv) extensions = g_strsplit(format->extensions, " ", -1);
    g_autofree char *lower = g_ascii_strdown(extension, -1);
    return g_strv_contains((const char *const *)extensions, lower);
}

/* The start of the input: whole lines, and at least two unless they are very long. */
static const char *peek_sample(Input *input, size_t *length, whyseq_error **error)
{
    for (size_t wanted = SMALLEST_SAMPLE;; wanted *= 4) {
        const char *start = input_peek(input, wanted, length, error);
        if (!start || *length < wanted ||
            wanted >= (*start == '{' || *start == '[' ? LARGEST_JSON_SAMPLE : LARGEST_SAMPLE))
            return start;
        const char *last = memrchr(start, '\n', *length);
        if (last && memchr(start, '\n', (size_t)(last - start))) {
            *length = (size_t)(last + 1 - start);
            return start;
        }
    }
}

static bool describes_table(const ReadOptions *options)
{
    return options->header || options->columns[ROLE_EVENTS] || options->columns[ROLE_EVENT];
}

const Format *format_of(Formats formats, const Reading *reading, whyseq_error **error)
{
    if (reading->options->from)
        return format_named(formats, reading->options->from, false, error);
    const char *path = input_name(reading->input);
    const Format *by_extension = nullptr;
    size_t claims = 0, length = 0;
    for (Formats format = formats; *format; format++)
        if (has_extension(*format, path)) {
            by_extension = *format; /* The last is the most general. */
            claims++;
        }
    if (claims == 1)
        return by_extension;
    if (claims == 0 && describes_table(reading->options))
        return format_named(formats, "csv", false, error);
    const char *start = peek_sample(reading->input, &length, error);
    if (!start)
        return nullptr;
    /* Below a table's header, a row that looks like a line of plain text is still a row. */
    size_t header_end = claims ? 0 : sample_header_end(start, length);
    for (Formats format = formats; *format; format++)
        if ((claims == 0 || has_extension(*format, path)) && (*format)->recognise &&
            (*format)->recognise(start, (*format)->lines && header_end ? header_end : length))
            return *format;
    return claims ? by_extension : formats[0];
}
