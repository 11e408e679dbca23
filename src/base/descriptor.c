#include "base/descriptor.h"

#include <errno.h>
#include <signal.h>

/* A library may not change how the process handles signals, so this thread holds them back and
 * takes the one that its write raised. */
ssize_t write_some(int descriptor, const void *bytes, size_t length)
{
    sigset_t held, before;
    sigemptyset(&held);
    sigaddset(&held, SIGPIPE);
    sigaddset(&held, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    ssize_t written = write(descriptor, bytes, length);
    int cause = errno;
    if (written != (ssize_t)length)
        sigtimedwait(&held, nullptr, &(struct timespec){});
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    errno = cause;
    return written;
}

bool write_all(int descriptor, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t written = write_some(descriptor, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += MAX(written, 0);
    }
    return true;
}
