#include "whyseq/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

struct whyseq_output {
    FILE *stream;
    char *name;      /* For messages. */
    char *target;    /* The file to replace, links resolved. */
    char *temporary; /* Null when writing directly. */
};

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static char *follow_links(const char *path)
{
    char *current = g_strdup(path);
    for (int depth = 0; depth < 40; depth++) {
        g_autofree char *link = g_file_read_link(current, nullptr);
        if (!link)
            break;
        g_autofree char *folder = g_path_get_dirname(current);
        g_free(current);
        current =
            g_path_is_absolute(link) ? g_strdup(link) : g_build_filename(folder, link, nullptr);
    }
    return current;
}

static FILE *open_beside(whyseq_output *output, const struct stat *existing)
{
    output->target = follow_links(output->name);
    if (existing && access(output->target, W_OK) != 0)
        return nullptr;
    g_autofree char *folder = g_path_get_dirname(output->target);
    g_autofree char *temporary = g_build_filename(folder, ".whyseq-XXXXXX", nullptr);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, existing ? 0600 : 0666);
    if (descriptor < 0)
        return nullptr;
    output->temporary = g_steal_pointer(&temporary);
    if (existing)
        fchmod(descriptor, existing->st_mode & 0777);
    FILE *stream = fdopen(descriptor, "w");
    if (!stream)
        close(descriptor);
    return stream;
}

whyseq_output *whyseq_output_open(const char *path, whyseq_error **error)
{
    whyseq_output *output = g_new0(whyseq_output, 1);
    if (!path || g_str_equal(path, "-")) {
        *output = (whyseq_output){stdout, g_strdup("standard output")};
        return output;
    }
    output->name = g_strdup(path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        output->stream = fopen(path, "we");
    else
        output->stream = open_beside(output, exists ? &status : nullptr);
    if (!output->stream) {
        fail_errno(error, "cannot write %s", path);
        g_clear_pointer(&output, whyseq_output_free);
    }
    return output;
}

FILE *whyseq_output_stream(whyseq_output *output)
{
    return output->stream;
}

bool whyseq_output_commit(whyseq_output *output, whyseq_error **error)
{
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);
    if (written && output->temporary)
        written =
            fsync(fileno(output->stream)) == 0 && rename(output->temporary, output->target) == 0;
    if (!written)
        return fail_errno(error, "cannot write %s", output->name);
    g_clear_pointer(&output->temporary, g_free);
    return true;
}

void whyseq_output_free(whyseq_output *output)
{
    if (!output)
        return;
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    g_free(output->name);
    g_free(output->target);
    g_free(output->temporary);
    g_free(output);
}
