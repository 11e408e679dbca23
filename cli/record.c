#include "command.h"
#include "whyseq/capture.h"

typedef struct {
    const char *output;
} RecordOptions;

static const whyseq_option options[] = {
    {"output", WHYSEQ_OPTION_TEXT, "RUNS", nullptr,
     "The run file to append to; - is standard output", offsetof(RecordOptions, output),
     .letter = 'o'},
    {},
};

static int run(const Invocation *invocation)
{
    RecordOptions own = {};
    if (!whyseq_settings_read(invocation->own, options, &own, invocation->error))
        return EXIT_ERROR;
    if (!own.output)
        return refuse("record needs a run file to append to: add -o RUNS");
    if (is_same_output(own.output, whyseq_settings_get(invocation->library, "tests")))
        return refuse("the runs would be added to the tests in %s; name another file with -o",
                      own.output);
    size_t counts[WHYSEQ_VERDICT_COUNT];
    bool recorded = whyseq_capture(invocation->arguments, own.output, invocation->library,
                                   invocation->control, counts, invocation->error);
    size_t total = counts[WHYSEQ_PASS] + counts[WHYSEQ_FAIL] + counts[WHYSEQ_UNKNOWN];
    if (total)
        say("recorded %zu %s: %zu pass, %zu fail, %zu unknown", total, total == 1 ? "run" : "runs",
            counts[WHYSEQ_PASS], counts[WHYSEQ_FAIL], counts[WHYSEQ_UNKNOWN]);
    return recorded ? EXIT_SUCCESS : EXIT_ERROR;
}

const Command record_command = {
    .name = "record",
    .usage = "-o RUNS [--tests FILE] -- PROGRAM ARGS...",
    .summary = "Run an instrumented program and append its labelled run",
    .example = "whyseq record -o runs.txt --tests tests.txt --reference ./old -- ./new",
    .most_arguments = ANY_NUMBER,
    .takes = TAKES_CONTROL,
    .ignores = (const char *const[]){"seed", "threads", nullptr},
    .options = options,
    .library_options = whyseq_capture_options,
    .run = run,
};
