#include "api/files.h"

#include "api/registry.h"
#include "formats/csv.h"
#include "formats/labels.h"

bool visit_files(const Files *files, FileVisitor visit, void *context, whyseq_error **error)
{
    ReadOptions options = {0};
    if (!whyseq_settings_read(files->settings, read_options, &options, error))
        return false;
    g_autoptr(GHashTable) verdicts = NULL;
    if (options.verdicts_path && !(verdicts = csv_read_verdicts(&options, files->job, error)))
        return false;
    for (size_t index = 0; index < MAX(files->count, 1); index++) {
        const char *path = files->count ? files->paths[index] : "-";
        g_autoptr(Input) input = input_open(path, options.encoding, error);
        Reading reading = {input, &options, files->job, .verdicts = verdicts};
        if (!label_of_file(&options, path, &reading.verdict, error))
            return false;
        const Format *format = input ? format_of(format_catalog(), &reading, error) : NULL;
        if (!format || !visit(context, format, &reading, error))
            return false;
    }
    return true;
}
