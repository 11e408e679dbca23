#include "command.h"

static const whyseq_option options[] = {
    {"to", WHYSEQ_OPTION_TEXT, "FORMAT", nullptr,
     "runs (the default), csv, tsv, jsonl, gui, abbadingo or stamina"},
    {},
};

static int run(const Invocation *invocation)
{
    const char *format = whyseq_settings_get(invocation->own, "to");
    g_autoptr(whyseq_runs) runs = read_runs(invocation, 0);
    bool written = runs && whyseq_runs_write(runs, format, invocation->output, invocation->error);
    return written ? EXIT_SUCCESS : EXIT_ERROR;
}

const Command convert_command = {
    .name = "convert",
    .usage = "RUNS... --to FORMAT",
    .summary = "Write runs in another format",
    .example = "whyseq convert results.csv --to runs -o runs.txt",
    .most_arguments = ANY_NUMBER,
    .takes = TAKES_READING | TAKES_OUTPUT,
    .options = options,
    .run = run,
};
