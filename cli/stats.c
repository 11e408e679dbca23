#include "command.h"

static const whyseq_option options[] = {
    {"json", WHYSEQ_OPTION_FLAG, nullptr, "false", "Write JSON"},
    {},
};

static int run(const Invocation *invocation)
{
    bool as_json = whyseq_settings_get(invocation->own, "json");
    g_autoptr(whyseq_runs) runs = read_runs(invocation, 0);
    bool written =
        runs && whyseq_runs_write_stats(runs, as_json, invocation->output, invocation->error);
    return written ? EXIT_SUCCESS : EXIT_ERROR;
}

const Command stats_command = {
    .name = "stats",
    .usage = "RUNS...",
    .summary = "Show events tried and blocked, duplicates, contradictions and the best accuracy",
    .example = "whyseq stats runs.txt",
    .most_arguments = ANY_NUMBER,
    .takes = TAKES_READING | TAKES_OUTPUT,
    .options = options,
    .run = run,
};
