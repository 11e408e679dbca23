/* A kill can cut a write short. So a line goes into the file with a comment marker in place of its
 * first bytes, and gets those bytes once the rest is there. Readers skip an unfinished line as a
 * comment, and the next append removes it. */
#include "base/append.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/descriptor.h"

static const char marker[] = "# unfinished ";
enum {
    MARKER_LENGTH = sizeof marker - 1,
    COMMENT_SIGN_LENGTH = 2,
};

struct Appender {
    char *name;
    int descriptor;
    bool is_file;
    GMutex mutex; /* flock keeps out other processes, but not threads that share the descriptor. */
};

Appender *appender_open(const char *path, whyseq_error **error)
{
    bool is_standard = !path || g_str_equal(path, "-");
    const char *name = is_standard ? "standard output" : path;
    struct stat status;
    bool is_file = !is_standard && (stat(path, &status) != 0 || S_ISREG(status.st_mode));
    int descriptor = is_standard
                         ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                         : open(path, (is_file ? O_RDWR | O_CREAT : O_WRONLY) | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        fail_errno(error, "cannot append to %s", name);
        return nullptr;
    }
    Appender *appender = g_new(Appender, 1);
    *appender = (Appender){g_strdup(name), descriptor, is_file};
    g_mutex_init(&appender->mutex);
    return appender;
}

void appender_free(Appender *appender)
{
    if (!appender)
        return;
    close(appender->descriptor);
    g_mutex_clear(&appender->mutex);
    g_free(appender->name);
    g_free(appender);
}

/* Where the text after the last newline starts, or -1. */
static off_t find_tail(int file, off_t size)
{
    char block[4096];
    for (off_t end = size; end > 0;) {
        off_t length = MIN(end, (off_t)sizeof block);
        end -= length;
        if (pread(file, block, length, end) != length)
            return -1;
        const char *newline = memrchr(block, '\n', length);
        if (newline)
            return end + (newline - block) + 1;
    }
    return 0;
}

/* Moves to the end of the file, less an unfinished line, and returns that offset or -1. */
static off_t seek_end(int file, bool *lacks_newline)
{
    off_t size = lseek(file, 0, SEEK_END);
    off_t tail = size < 0 ? -1 : find_tail(file, size);
    if (tail < 0)
        return -1;
    char head[MARKER_LENGTH];
    if (pread(file, head, sizeof head, tail) == sizeof head && !memcmp(head, marker, sizeof head))
        return ftruncate(file, tail) == 0 ? lseek(file, tail, SEEK_SET) : -1;
    *lacks_newline = tail < size;
    return size;
}

static bool write_pieces(int descriptor, NextPiece next, void *context)
{
    const char *piece;
    for (size_t length; (length = next(context, &piece));)
        if (!write_all(descriptor, piece, length))
            return false;
    return true;
}

static bool overwrite(int file, off_t offset, const char *bytes, size_t length)
{
    return lseek(file, offset, SEEK_SET) >= 0 && write_all(file, bytes, length);
}

static bool write_behind_marker(int file, off_t start, NextPiece next, void *context)
{
    char head[MARKER_LENGTH];
    size_t filled = 0, length = 0, taken = 0;
    const char *piece;
    while (filled < sizeof head && (length = next(context, &piece))) {
        taken = MIN(length, sizeof head - filled);
        memcpy(head + filled, piece, taken);
        filled += taken;
    }
    if (filled < sizeof head)
        return write_all(file, head, filled);
    return write_all(file, marker, MARKER_LENGTH) &&
           write_all(file, piece + taken, length - taken) && write_pieces(file, next, context) &&
           overwrite(file, start + COMMENT_SIGN_LENGTH, head + COMMENT_SIGN_LENGTH,
                     sizeof head - COMMENT_SIGN_LENGTH) &&
           overwrite(file, start, head, COMMENT_SIGN_LENGTH);
}

static bool add_to_locked_file(int file, NextPiece next, void *context)
{
    bool lacks_newline = false;
    off_t end = seek_end(file, &lacks_newline);
    if (end < 0)
        return false;
    if (write_all(file, "\n", lacks_newline) &&
        write_behind_marker(file, end + lacks_newline, next, context))
        return true;
    int cause = errno;
    if (ftruncate(file, end) == 0)
        errno = cause;
    return false;
}

bool appender_add_pieces(Appender *appender, NextPiece next, void *context, whyseq_error **error)
{
    int descriptor = appender->descriptor;
    g_mutex_lock(&appender->mutex);
    bool added = appender->is_file ? TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX)) == 0 &&
                                         add_to_locked_file(descriptor, next, context)
                                   : write_pieces(descriptor, next, context);
    if (!added)
        fail_errno(error, "cannot append to %s", appender->name);
    if (appender->is_file)
        flock(descriptor, LOCK_UN);
    g_mutex_unlock(&appender->mutex);
    return added;
}

typedef struct {
    const char *text;
    size_t length;
} WholeLine;

static size_t next_of_whole_line(void *context, const char **piece)
{
    WholeLine *line = context;
    size_t length = line->length;
    *piece = line->text;
    line->length = 0;
    return length;
}

bool appender_add(Appender *appender, const char *line, size_t length, whyseq_error **error)
{
    return appender_add_pieces(appender, next_of_whole_line, &(WholeLine){line, length}, error);
}
