#include "command.h"

#include <sys/stat.h>

whyseq_runs *read_runs(const Invocation *invocation, size_t first)
{
    return whyseq_runs_read(invocation->arguments + first, invocation->argument_count - first,
                            invocation->reading, invocation->control, invocation->error);
}

static bool is_among(const struct stat *file, const char *const *paths, size_t count)
{
    struct stat other;
    for (size_t index = 0; index < count; index++)
        if (stat(paths[index], &other) == 0 && other.st_dev == file->st_dev &&
            other.st_ino == file->st_ino)
            return true;
    return false;
}

bool is_an_input(const Invocation *invocation, const char *path)
{
    struct stat file;
    const GPtrArray *values = invocation->option_files;
    return path && stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
           (is_among(&file, invocation->arguments, invocation->argument_count) ||
            is_among(&file, (const char *const *)values->pdata, values->len));
}
