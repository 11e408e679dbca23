/* Reading and writing runs in a format that has been chosen. */
#include "formats/given_verdicts.h"
#include "formats/lines.h"
#include "runs/spelling.h"

enum {
    RUNS_IN_BATCH = 1 << 13,
    EVENTS_IN_BATCH = 1 << 20,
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
    g_autoptr(GString) place = g_string_new(nullptr);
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
    g_autoptr(GString) text = g_string_new(nullptr);
    if (format->write_header)
        format->write_header(runs, text);
    for (size_t index = 0; index < runs->count; index++)
        if (!format_append_run(format, &runs->runs[index], runs->alphabet, text, error) ||
            (text->len >= BYTES_IN_WRITE && !write_text(text, stream, error)))
            return false;
    return write_text(text, stream, error);
}
