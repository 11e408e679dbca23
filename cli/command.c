#include "command.h"

#include <sys/stat.h>
#include <unistd.h>

whyseq_runs *read_runs(const Invocation *invocation, size_t first)
{
    return whyseq_runs_read(invocation->arguments + first, invocation->argument_count - first,
                            invocation->reading, invocation->control, invocation->error);
}

static bool is_same_file(const struct stat *file, const struct stat *other)
{
    return file->st_dev == other->st_dev && file->st_ino == other->st_ino;
}

static bool is_among(const struct stat *file, const char *const *paths, size_t count)
{
    struct stat other;
    for (size_t index = 0; index < count; index++)
        if (stat(paths[index], &other) == 0 && is_same_file(file, &other))
            return true;
    return false;
}

static bool names_a_file(const char *path)
{
    return path && !g_str_equal(path, "-");
}

bool is_an_input(const Invocation *invocation, const char *path)
{
    struct stat file, standard_input;
    const GPtrArray *values = invocation->option_files;
    if (!names_a_file(path) || stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return false;
    return (fstat(STDIN_FILENO, &standard_input) == 0 && is_same_file(&file, &standard_input)) ||
           is_among(&file, invocation->arguments, invocation->argument_count) ||
           is_among(&file, (const char *const *)values->pdata, values->len);
}

bool is_same_output(const char *path, const char *other)
{
    if (!names_a_file(path) || !names_a_file(other))
        return false;
    struct stat file, folder;
    if (stat(path, &file) == 0)
        return S_ISREG(file.st_mode) && is_among(&file, &other, 1);
    g_autofree char *name = g_path_get_basename(path), *other_name = g_path_get_basename(other);
    g_autofree char *place = g_path_get_dirname(path), *other_place = g_path_get_dirname(other);
    return g_str_equal(name, other_name) && stat(place, &folder) == 0 &&
           is_among(&folder, (const char *const[]){other_place}, 1);
}
