#include "command.h"

#include <sys/stat.h>

whyseq_runs *read_runs(const Invocation *invocation, size_t first)
{
    return whyseq_runs_read(invocation->arguments + first, invocation->argument_count - first,
                            invocation->reading, invocation->control, invocation->error);
}

bool is_an_argument(const Invocation *invocation, const char *path)
{
    struct stat file, argument;
    if (!path || stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return false;
    for (size_t index = 0; index < invocation->argument_count; index++)
        if (stat(invocation->arguments[index], &argument) == 0 && argument.st_dev == file.st_dev &&
            argument.st_ino == file.st_ino)
            return true;
    return false;
}
