/* A child process in a process group of its own, so that all it starts can be killed with it. */
#pragma once

#include "base/error.h"
#include "base/job.h"

typedef struct Process Process;

/* Where a standard stream leads. A positive value is a descriptor, which the caller still owns. */
enum {
    STREAM_INHERIT = 0,
    STREAM_NULL = -1,
    STREAM_PIPE = -2, /* For input and output: process_write and process_read_line. */
};

typedef struct {
    const char *const *arguments;   /* Ended by null. The first is looked for on the PATH. */
    const char *const *environment; /* Null for ours. */
    int input, output, errors;
    /* Ctrl-C does not reach the child's group, so waiting ends when this job should stop.
     * May be null; otherwise it must outlive the process. */
    const Job *job;
} ProcessSetup;

/* The arguments that run a command line with the shell. */
#define SHELL_ARGUMENTS(command) ((const char *const[]){"/bin/sh", "-c", (command), nullptr})

/* How waiting ended. */
typedef enum {
    PROCESS_DONE,
    PROCESS_CLOSED, /* The child ended or closed its end of the pipe first. */
    PROCESS_TIMED_OUT,
    PROCESS_STOPPED,  /* The job should stop. */
    PROCESS_OVERFLOW, /* The child wrote 64 MiB that make no line or that nobody reads. */
} ProcessResult;

/* The time `seconds` from now, for the calls below. 0 seconds give a deadline that never comes. */
int64_t deadline_after(double seconds);

/* The child is killed if the calling thread ends, and its whole group if this process does. */
Process *process_start(const ProcessSetup *setup, whyseq_error **error);
/* Kills the whole group and reaps the child. */
void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

/* Takes in the child's output meanwhile, so that neither side blocks the other. No SIGPIPE. */
ProcessResult process_write(Process *process, const char *bytes, size_t length, int64_t deadline);
void process_close_input(Process *process);
/* Sets `line` to the next line, without "\n" or "\r\n". A last line needs no newline. */
ProcessResult process_read_line(Process *process, GString *line, int64_t deadline);

/* Waits for the child to end, then kills what is left of its group, whatever the result.
 * `status`, which may be null, is as from waitpid; it says SIGKILL if the child had to be killed.
 */
ProcessResult process_finish(Process *process, int64_t deadline, int *status);
/* The output that has been taken in and not read as lines: after process_finish, all of it. */
const char *process_unread(const Process *process, size_t *length);
/* "exited with status 3" or "was killed by SIGSEGV". Release it with g_free. */
char *process_describe_status(int status);
