/* Running one test with the program, or with the reference in its place. */
#pragma once

#include "base/process.h"
#include "capture/tests.h"

/* What every process of one test is started from. */
typedef struct {
    const CaptureOptions *options;
    const Test *test;
    const Job *job;
    int input;  /* A stream as in ProcessSetup. A descriptor is read from its start each time. */
    int output; /* Where the program's output goes if no oracle reads it. */
} Trial;

/* A process that has ended. */
typedef struct {
    Process *process; /* Holds its output. */
    ProcessResult result;
    int status; /* As from waitpid. */
} Execution;

void execution_clear(Execution *execution);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Execution, execution_clear)

/* These fail only if the process cannot be started. */
bool execute_program(const Trial *trial, char *const *environment, Execution *execution,
                     whyseq_error **error);
bool execute_reference(const Trial *trial, Execution *execution, whyseq_error **error);
bool execute_judge(const Trial *trial, const Execution *program, Execution *execution,
                   whyseq_error **error);

bool execution_exited(const Execution *execution);
/* "exited with status 1", "timed out" and so on. Release it with g_free. */
char *execution_describe(const Execution *execution);

/* A copy of all our standard input, so that the reference can have it too; or -1. */
int save_standard_input(const Job *job, whyseq_error **error);
