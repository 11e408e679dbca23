#include "api/files.h"

#include "api/registry.h"
#include "formats/given_verdicts.h"

bool visit_files(const Files *files, FileVisitor visit, void *context, whyseq_error **error)
{
    const char *const *paths = files->count ? files->paths : (const char *[]){"-"};
    size_t count = MAX(files->count, 1);
    ReadOptions options = {};
    if (!whyseq_settings_read(files->settings, read_options, &options, error) ||
        !check_file_verdicts(&options, paths, count, files->job, error))
        return false;
    g_autoptr(VerdictTable) table = nullptr;
    if (options.verdicts_path && !(table = verdict_table_read(&options, files->job, error)))
        return false;
    for (size_t index = 0; index < count; index++) {
        g_autoptr(Input) input = input_open(paths[index], options.encoding, error);
        Reading reading = {input, &options, files->job,
                           .verdict = verdict_of_file(&options, paths[index]), .verdicts = table};
        const Format *format = input ? format_of(format_catalog(), &reading, error) : nullptr;
        if (!format || !visit(context, format, &reading, error))
            return false;
    }
    return !table || verdict_table_check_use(table, files->job, error);
}
