/* What a command is, and what the command line hands it. */
#pragma once

#include <glib.h>

#include "whyseq/model.h"
#include "whyseq/output.h"

enum {
    EXIT_FINDING = 1,
    EXIT_ERROR = 2,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(whyseq_runs, whyseq_runs_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(whyseq_model, whyseq_model_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(whyseq_output, whyseq_output_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(whyseq_settings, whyseq_settings_free)

/* Groups of options that commands share. */
enum {
    TAKES_READING = 1,  /* --from, --encoding, columns */
    TAKES_LEARNING = 2, /* --learner, --features, --set */
    TAKES_CONTROL = 4,  /* --seed, --threads, --time-limit; Ctrl-C then asks the work to stop */
    TAKES_OUTPUT = 8,   /* -o FILE, which is replaced only if the command succeeds */
};

typedef struct {
    const char *const *arguments; /* What is not an option; ended by null. */
    size_t argument_count;
    const GPtrArray *option_files;  /* The input files that options name. */
    const whyseq_settings *own;     /* For the command's `options`. */
    const whyseq_settings *library; /* For its `library_options`. */
    const whyseq_settings *reading;
    const whyseq_settings *learning;
    const char *learner;           /* Null if not given. */
    const whyseq_control *control; /* Notes and progress go to standard error. */
    FILE *output;                  /* Standard output, or the file of -o. */
    const char *output_path;       /* Null without -o. */
    whyseq_error **error;          /* If set on return, it is printed. */
} Invocation;

typedef struct {
    const char *name;
    const char *usage; /* What follows the name: "MODEL [RUNS...]". */
    const char *summary;
    const char *example;
    size_t least_arguments, most_arguments;
    unsigned takes;
    /* Null, or shared options that it accepts but has no use for, so that help leaves them out.
     * Ended by null. */
    const char *const *ignores;
    const whyseq_option *options;                  /* The command's own, or null. */
    const whyseq_option *(*library_options)(void); /* Those of its library call, or null. */
    int (*run)(const Invocation *invocation);      /* Returns the exit status. */
} Command;

constexpr size_t ANY_NUMBER = SIZE_MAX;

/* Reads the files named from argument `first` on; none means standard input. */
whyseq_runs *read_runs(const Invocation *invocation, size_t first);
/* Whether `path`, which may be null, is a regular file that is standard input, or that an argument
 * or another option names too. */
bool is_an_input(const Invocation *invocation, const char *path);
/* Whether two outputs, which may be null or not exist yet, would end up in one regular file. */
bool is_same_output(const char *path, const char *other);
/* Prints a line on standard error. */
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Prints an error of the command's own and returns EXIT_ERROR. */
int refuse(const char *format, ...) G_GNUC_PRINTF(1, 2);
