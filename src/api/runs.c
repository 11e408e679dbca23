#include "api/files.h"
#include "api/registry.h"
#include "eval/stats.h"

const char *whyseq_version(void)
{
    return WHYSEQ_VERSION;
}

bool whyseq_runs_add(whyseq_runs *runs, const char *id, whyseq_verdict verdict,
                     const char *const *events, size_t length, size_t mark, whyseq_error **error)
{
    if ((unsigned)verdict >= WHYSEQ_VERDICT_COUNT)
        return fail(error, WHYSEQ_ERROR_USAGE, "%d is not a verdict", (int)verdict);
    if (!run_check_length(length, error))
        return false;
    g_autofree Event *numbers = allocate_large(length, sizeof(Event), "a run", error);
    if (!numbers)
        return false;
    for (size_t step = 0; step < length; step++) {
        numbers[step] = alphabet_add(runs->alphabet, events[step], strlen(events[step]), error);
        if (numbers[step] == NO_EVENT)
            return false;
    }
    Run run = {numbers, (uint32_t)length, (uint32_t)MIN(mark, UINT32_MAX), verdict, .id = id};
    return dataset_add(runs, &run, error);
}

size_t whyseq_runs_count(const whyseq_runs *runs)
{
    return runs->count;
}

const char *whyseq_runs_id(const whyseq_runs *runs, size_t index)
{
    return runs->runs[index].id;
}

whyseq_verdict whyseq_runs_verdict(const whyseq_runs *runs, size_t index)
{
    return runs->runs[index].verdict;
}

size_t whyseq_runs_length(const whyseq_runs *runs, size_t index)
{
    return runs->runs[index].length;
}

size_t whyseq_runs_mark(const whyseq_runs *runs, size_t index)
{
    return runs->runs[index].mark;
}

const char *whyseq_runs_event(const whyseq_runs *runs, size_t index, size_t step)
{
    return alphabet_name(runs->alphabet, runs->runs[index].events[step - 1]);
}

const whyseq_option *whyseq_read_options(void)
{
    return read_options;
}

static bool read_into(void *runs, const Format *format, const Reading *reading,
                      whyseq_error **error)
{
    Reading own = *reading;
    own.sink = &(RunSink){runs};
    return format_read(format, &own, error);
}

whyseq_runs *whyseq_runs_read(const char *const *paths, size_t path_count,
                              const whyseq_settings *reading, const whyseq_control *control,
                              whyseq_error **error)
{
    g_auto(Job) job = job_begin(control);
    g_autoptr(Dataset) runs = whyseq_runs_new();
    Files files = {paths, path_count, reading, &job};
    return visit_files(&files, read_into, runs, error) ? g_steal_pointer(&runs) : nullptr;
}

bool whyseq_runs_write(const whyseq_runs *runs, const char *format, FILE *stream,
                       whyseq_error **error)
{
    const Format *chosen = format_named(format_catalog(), format, true, error);
    return chosen && format_write(chosen, runs, stream, error);
}

bool whyseq_runs_write_stats(const whyseq_runs *runs, bool as_json, FILE *stream,
                             whyseq_error **error)
{
    return stats_write(runs, as_json, stream, error);
}
