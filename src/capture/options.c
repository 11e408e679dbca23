#include "capture/options.h"

#include <string.h>

#include "whyseq/runs.h"

#define FIELD(name) offsetof(CaptureOptions, name)

const whyseq_option capture_options[] = {
    {"tests", WHYSEQ_OPTION_TEXT, "FILE", nullptr,
     "One test a line, as shell text: more arguments for PROGRAM, or else a whole command",
     FIELD(tests)},
    {"id", WHYSEQ_OPTION_TEXT, "NAME", nullptr,
     "The run's id; tests get NAME:LINE, by default with their file's name", FIELD(id)},
    {"jobs", WHYSEQ_OPTION_INTEGER, "N", "1", "Tests to run at once", FIELD(jobs), 1, 256, 'j'},
    {"timeout", WHYSEQ_OPTION_REAL, "SECONDS", "0", "Fail a run that takes longer; 0 for no limit",
     FIELD(timeout), 0, 1e9},
    {"expect-output", WHYSEQ_OPTION_TEXT, "FILE", nullptr,
     "Oracle: standard output must equal this file; {} stands for the test's line number",
     FIELD(expect_output)},
    {"expect-status", WHYSEQ_OPTION_INTEGER, "N", nullptr, "Oracle: the exit status must be this",
     FIELD(expect_status), 0, 255},
    {"reference", WHYSEQ_OPTION_TEXT, "COMMAND", nullptr,
     "Oracle: output and status must equal those of this command, run in PROGRAM's place",
     FIELD(reference)},
    {"judge", WHYSEQ_OPTION_TEXT, "COMMAND", nullptr,
     "Oracle: this command reads the output and exits 0 for pass or 1 for fail", FIELD(judge)},
    {"include", WHYSEQ_OPTION_LIST, "GLOB", nullptr, "Keep only the events that match",
     FIELD(include)},
    {"exclude", WHYSEQ_OPTION_LIST, "GLOB", nullptr, "Drop the events that match", FIELD(exclude)},
    {"buffer", WHYSEQ_OPTION_INTEGER, "EVENTS", G_STRINGIFY(WHYSEQ_MAX_RUN_LENGTH),
     "Room for one run's events, dropped ones included", FIELD(buffer), 1, 1e10},
    {},
};

bool capture_options_read(const whyseq_settings *settings, const char *const *command,
                          CaptureOptions *options, whyseq_error **error)
{
    *options = (CaptureOptions){.command = command, .expect_status = -1};
    if (!whyseq_settings_read(settings, capture_options, options, error))
        return false;
    if (!command[0] && !options->tests)
        return fail(error, WHYSEQ_ERROR_USAGE,
                    "nothing to run: name a program after --, or give --tests FILE");
    if (!command[0] && options->reference)
        return fail(error, WHYSEQ_ERROR_USAGE,
                    "--reference takes the place of the program after --: name that program "
                    "there, and leave only its arguments in the tests");
    if (options->id && (!*options->id || strlen(options->id) > WHYSEQ_MAX_NAME_BYTES / 2 ||
                        !g_utf8_validate(options->id, -1, nullptr)))
        return fail(error, WHYSEQ_ERROR_USAGE, "--id must be UTF-8 text of 1 to %d bytes",
                    WHYSEQ_MAX_NAME_BYTES / 2);
    return true;
}
