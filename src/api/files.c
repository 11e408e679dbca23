#include "api/files.h"

#include "api/registry.h"

bool visit_files(const Files *files, FileVisitor visit, void *context, whyseq_error **error)
{
    ReadOptions options = {0};
    if (!whyseq_settings_read(files->settings, read_options, &options, error))
        return false;
    for (size_t index = 0; index < MAX(files->count, 1); index++) {
        const char *path = files->count ? files->paths[index] : "-";
        g_autoptr(Input) input = input_open(path, options.encoding, error);
        Reading reading = {input, &options, files->job};
        const Format *format = input ? format_of(format_catalog(), &reading, error) : NULL;
        if (!format || !visit(context, format, &reading, error))
            return false;
    }
    return true;
}
