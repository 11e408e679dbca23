#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "base/descriptor.h"

enum {
    MOST_UNREAD_BYTES = 64 << 20,
    STOP_CHECK_MILLISECONDS = 50,
};

struct Process {
    GPid id; /* 0 once reaped. */
    int status;
    int ending;        /* Becomes readable when the child ends. */
    int input, output; /* Our ends of the pipes, or -1. */
    int lifeline[2];   /* See tie_lifeline; or -1. */
    GString *received;
    size_t consumed; /* Of `received`. */
    const Job *job;
};

int64_t deadline_after(double seconds)
{
    bool comes = seconds > 0 && seconds < 1e12;
    return comes ? g_get_monotonic_time() + (int64_t)(seconds * G_USEC_PER_SEC) : INT64_MAX;
}

/* A session rather than a bare group, which would be stopped for reading the terminal. */
static void prepare_child([[maybe_unused]] void *unused)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGXFSZ, SIG_DFL);
}

static GSpawnFlags spawn_flags(const ProcessSetup *setup)
{
    return G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES |
           (setup->input == STREAM_INHERIT ? G_SPAWN_CHILD_INHERITS_STDIN : 0) |
           (setup->output == STREAM_NULL ? G_SPAWN_STDOUT_TO_DEV_NULL : 0) |
           (setup->errors == STREAM_NULL ? G_SPAWN_STDERR_TO_DEV_NULL : 0);
}

/* GLib closes the given descriptor in the child, which must not happen to a standard one. */
static int copy_if_descriptor(int stream)
{
    return stream > 0 ? fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
}

/* Our death kills the child, but not what the child started. So we hold both ends of a pipe, each
 * set to send SIGKILL to the child's group when the other closes, as one must when we end. With
 * hundreds of children the descriptors are needed more, and the later ones go without. */
static void tie_lifeline(Process *process)
{
    int ends[2];
    if (process->ending > sysconf(_SC_OPEN_MAX) / 4 || pipe2(ends, O_CLOEXEC) != 0)
        return;
    for (size_t side = 0; side < G_N_ELEMENTS(ends); side++) {
        process->lifeline[side] = ends[side];
        fcntl(ends[side], F_SETOWN, -process->id);
        fcntl(ends[side], F_SETSIG, SIGKILL);
        fcntl(ends[side], F_SETFL, O_ASYNC);
    }
}

Process *process_start(const ProcessSetup *setup, whyseq_error **error)
{
    struct sigaction on_child;
    if (sigaction(SIGCHLD, nullptr, &on_child) == 0 && on_child.sa_handler == SIG_IGN) {
        fail(error, WHYSEQ_ERROR_SYSTEM,
             "SIGCHLD is ignored, which hides how %s ends; use `env --default-signal=CHLD`",
             setup->arguments[0]);
        return nullptr;
    }
    g_autoptr(Process) process = g_new(Process, 1);
    *process = (Process){.ending = -1,
                         .input = -1,
                         .output = -1,
                         .lifeline = {-1, -1},
                         .received = g_string_new(""),
                         .job = setup->job};
    g_auto(Descriptor) input = copy_if_descriptor(setup->input);
    g_auto(Descriptor) output = copy_if_descriptor(setup->output);
    g_auto(Descriptor) errors = copy_if_descriptor(setup->errors);
    g_autoptr(GError) cause = nullptr;
    if (!g_spawn_async_with_pipes_and_fds(
            nullptr, setup->arguments, setup->environment, spawn_flags(setup), prepare_child,
            nullptr, input, output, errors, nullptr, nullptr, 0, &process->id,
            setup->input == STREAM_PIPE ? &process->input : nullptr,
            setup->output == STREAM_PIPE ? &process->output : nullptr, nullptr, &cause)) {
        fail(error, WHYSEQ_ERROR_SYSTEM, "%s", cause->message);
        return nullptr;
    }
    process->ending = (int)syscall(SYS_pidfd_open, process->id, 0);
    if (process->ending < 0 ||
        (process->input >= 0 && fcntl(process->input, F_SETFL, O_NONBLOCK) != 0)) {
        fail_errno(error, "cannot watch %s", setup->arguments[0]);
        return nullptr;
    }
    tie_lifeline(process);
    return g_steal_pointer(&process);
}

static void close_once(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

/* The kill comes first: until the child is reaped, no other group can take its number. */
static void kill_and_reap(Process *process)
{
    if (!process->id)
        return;
    kill(-process->id, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process->id, &process->status, 0));
    process->id = 0;
    close_once(&process->lifeline[0]);
    close_once(&process->lifeline[1]);
}

void process_free(Process *process)
{
    if (!process)
        return;
    kill_and_reap(process);
    close_once(&process->ending);
    close_once(&process->input);
    close_once(&process->output);
    g_string_free(process->received, true);
    g_free(process);
}

void process_close_input(Process *process)
{
    close_once(&process->input);
}

static ProcessResult receive(Process *process)
{
    char block[16384];
    ssize_t length = TEMP_FAILURE_RETRY(read(process->output, block, sizeof block));
    if (length <= 0) {
        close_once(&process->output);
        return PROCESS_DONE;
    }
    g_string_erase(process->received, 0, (gssize)process->consumed);
    process->consumed = 0;
    g_string_append_len(process->received, block, length);
    return process->received->len > MOST_UNREAD_BYTES ? PROCESS_OVERFLOW : PROCESS_DONE;
}

/* Waits until output has been received or, if `writing`, the input has room. The child's end
 * counts as a closed pipe, since a grandchild may hold the pipe open for ever. */
static ProcessResult await_progress(Process *process, bool writing, int64_t deadline)
{
    struct pollfd watched[] = {{process->output, POLLIN},
                               {writing ? process->input : -1, POLLOUT},
                               {process->ending, POLLIN}};
    for (;;) {
        int64_t milliseconds = (deadline - g_get_monotonic_time()) / 1000;
        if (process->job && job_should_stop(process->job))
            return PROCESS_STOPPED;
        if (milliseconds < 0)
            return PROCESS_TIMED_OUT;
        int wait = (int)MIN(milliseconds + 1, STOP_CHECK_MILLISECONDS);
        if (poll(watched, G_N_ELEMENTS(watched), wait) <= 0)
            continue;
        /* Asked again: the child may have written and ended while poll went down the list. */
        if (poll(watched, 1, 0) > 0)
            return receive(process);
        return watched[2].revents ? PROCESS_CLOSED : PROCESS_DONE;
    }
}

ProcessResult process_write(Process *process, const char *bytes, size_t length, int64_t deadline)
{
    ProcessResult result = PROCESS_DONE;
    for (size_t done = 0; done < length && result == PROCESS_DONE;) {
        ssize_t written = write_some(process->input, bytes + done, length - done);
        if (written >= 0)
            done += written;
        else
            result = errno == EAGAIN ? await_progress(process, true, deadline) : PROCESS_CLOSED;
    }
    return result;
}

const char *process_unread(const Process *process, size_t *length)
{
    *length = process->received->len - process->consumed;
    return process->received->str + process->consumed;
}

/* Takes `length` received bytes as a line, and the newline after them if there is one. */
static ProcessResult take_line(Process *process, GString *line, size_t length)
{
    const char *start = process->received->str + process->consumed;
    process->consumed = MIN(process->consumed + length + 1, process->received->len);
    length -= length && start[length - 1] == '\r';
    g_string_append_len(g_string_truncate(line, 0), start, (gssize)length);
    return PROCESS_DONE;
}

ProcessResult process_read_line(Process *process, GString *line, int64_t deadline)
{
    for (size_t searched = 0;;) {
        size_t unread;
        const char *start = process_unread(process, &unread);
        const char *newline = memchr(start + searched, '\n', unread - searched);
        if (newline)
            return take_line(process, line, newline - start);
        searched = unread;
        ProcessResult result =
            process->output < 0 ? PROCESS_CLOSED : await_progress(process, false, deadline);
        if (result == PROCESS_CLOSED && unread)
            return take_line(process, line, unread);
        if (result != PROCESS_DONE)
            return result;
    }
}

ProcessResult process_finish(Process *process, int64_t deadline, int *status)
{
    ProcessResult result = process->id ? PROCESS_DONE : PROCESS_CLOSED;
    while (result == PROCESS_DONE)
        result = await_progress(process, false, deadline);
    kill_and_reap(process);
    if (status)
        *status = process->status;
    return result == PROCESS_CLOSED ? PROCESS_DONE : result;
}

char *process_describe_status(int status)
{
    if (WIFEXITED(status))
        return g_strdup_printf("exited with status %d", WEXITSTATUS(status));
    const char *name = sigabbrev_np(WTERMSIG(status));
    return name ? g_strdup_printf("was killed by SIG%s", name)
                : g_strdup_printf("was killed by signal %d", WTERMSIG(status));
}
