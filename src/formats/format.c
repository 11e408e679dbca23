#include "formats/csv_header.h"
#include "formats/given_verdicts.h"
#include "formats/lines.h"

enum {
    RUNS_IN_BATCH = 1 << 13,
    EVENTS_IN_BATCH = 1 << 20,
    SMALLEST_SAMPLE = 1 << 14,
    LARGEST_SAMPLE = 1 << 25,
    LARGEST_JSON_SAMPLE = 1 << 20, /* It is often all one line, and is told by its keys. */
    BYTES_IN_WRITE = 1 << 16,
};

bool sink_add(const Reading *reading, const Run *run, whyseq_error **error)
{
    RunSink *sink = reading->sink;
    Run named = *run;
    named.file = input_name(reading->input);
    bool labelled_elsewhere = reading->verdict != WHYSEQ_UNKNOWN || reading->verdicts;
    if ((labelled_elsewhere && !give_verdict(reading, &named, error)) ||
        !dataset_add(sink->runs, &named, error))
        return fail_within_line(error, reading->input, run->line);
    sink->pending_events += run->length;
    if (!sink->flush ||
        (sink->runs->count < RUNS_IN_BATCH && sink->pending_events < EVENTS_IN_BATCH))
        return true;
    sink->pending_events = 0;
    return sink->flush(sink, error);
}

const Format *format_named(Formats formats, const char *name, bool to_write, whyseq_error **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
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
    return NULL;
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
    const Format *by_extension = NULL;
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
        return NULL;
    /* Below a table's header, a row that looks like a line of plain text is still a row. */
    size_t header_end = claims ? 0 : sample_header_end(start, length);
    for (Formats format = formats; *format; format++)
        if ((claims == 0 || has_extension(*format, path)) && (*format)->recognise &&
            (*format)->recognise(start, (*format)->lines && header_end ? header_end : length))
            return *format;
    return claims ? by_extension : formats[0];
}

bool check_not_cancelled(const Reading *reading, whyseq_error **error)
{
    return !job_is_cancelled(reading->job) ||
           fail(error, WHYSEQ_ERROR_SYSTEM, "interrupted while reading %s",
                input_name(reading->input));
}

bool format_read(const Format *format, const Reading *reading, whyseq_error **error)
{
    if (format->read)
        return format->read(reading, error);
    g_autoptr(LineSource) source = line_source_new(reading->input, format->lines);
    g_autoptr(LineBlock) block = line_block_new(source);
    while (check_not_cancelled(reading, error) && line_block_fill(block, error)) {
        if (line_block_is_empty(block))
            return true;
        if (!line_block_parse(block, reading, error))
            return false;
    }
    return false;
}

bool format_append_run(const Format *format, const Run *run, const Alphabet *alphabet,
                       GString *text, whyseq_error **error)
{
    if (format->write_run(run, alphabet, text, error))
        return true;
    g_autoptr(GString) place = g_string_new(NULL);
    run_append_place(place, run);
    return fail_within(error, "%s: ", place->str);
}

bool write_text(GString *text, FILE *stream, whyseq_error **error)
{
    bool written = fwrite(text->str, 1, text->len, stream) == text->len && fflush(stream) == 0;
    g_string_truncate(text, 0);
    return written || fail_errno(error, "cannot write the output");
}

bool format_write(const Format *format, const Dataset *runs, FILE *stream, whyseq_error **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (format->write_header)
        format->write_header(runs, text);
    for (size_t index = 0; index < runs->count; index++)
        if (!format_append_run(format, &runs->runs[index], runs->alphabet, text, error) ||
            (text->len >= BYTES_IN_WRITE && !write_text(text, stream, error)))
            return false;
    return write_text(text, stream, error);
}
