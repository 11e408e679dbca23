#include "support/round_trip.h"

#include "api/registry.h"
#include "support/fixtures.h"

Dataset *try_runs_from_input(Input *input, const whyseq_settings *settings, whyseq_error **error)
{
    ReadOptions options = {};
    if (!whyseq_settings_read(settings, read_options, &options, error))
        return nullptr;
    g_autoptr(Dataset) runs = whyseq_runs_new();
    g_auto(Job) job = job_begin(&(whyseq_control){.threads = 1});
    Reading reading = {input, &options, &job, &(RunSink){runs}};
    const Format *format = format_of(format_catalog(), &reading, error);
    return format && format_read(format, &reading, error) ? g_steal_pointer(&runs) : nullptr;
}

static void assert_same_runs(const Dataset *runs, const Dataset *others)
{
    g_assert_cmpuint(runs->count, ==, others->count);
    for (size_t index = 0; index < runs->count; index++) {
        const Run *run = &runs->runs[index], *other = &others->runs[index];
        g_assert_cmpstr(run->id, ==, other->id);
        g_assert_cmpint(run->verdict, ==, other->verdict);
        g_assert_cmpuint(run->mark, ==, other->mark);
        g_assert_cmpuint(run->length, ==, other->length);
        for (size_t step = 1; step <= run->length; step++)
            g_assert_cmpstr(whyseq_runs_event(runs, index, step), ==,
                            whyseq_runs_event(others, index, step));
    }
}

void assert_round_trips(const Dataset *runs)
{
    static const char *const formats[] = {"runs", "csv", "tsv", "jsonl"};
    for (size_t format = 0; format < G_N_ELEMENTS(formats); format++) {
        g_autofree char *text = nullptr;
        size_t length = 0;
        FILE *stream = open_memstream(&text, &length);
        g_assert_true(whyseq_runs_write(runs, formats[format], stream, nullptr));
        fclose(stream);
        g_autoptr(Input) input = input_from_bytes("written", text, length);
        whyseq_error *error = nullptr;
        g_autoptr(Dataset) read = try_runs_from_input(input, nullptr, &error);
        if (!read)
            g_error("%s\nin:\n%s", whyseq_error_message(error), text);
        assert_same_runs(runs, read);
    }
}
