#include "command.h"
#include "whyseq/explore.h"

static const whyseq_option options[] = {
    {"run", WHYSEQ_OPTION_TEXT, "COMMAND", nullptr, "The runner, as for explore"},
    {"model", WHYSEQ_OPTION_TEXT, "MODEL", nullptr,
     "Try first the edits that it favours; otherwise rules are learned from the runs"},
    {},
};

static int run(const Invocation *invocation)
{
    whyseq_runner runner = {whyseq_settings_get(invocation->own, "run")};
    if (!runner.command)
        return refuse("say how to execute runs: whyseq shrink --run COMMAND RUNS");
    const char *model_path = whyseq_settings_get(invocation->own, "model");
    g_autoptr(whyseq_model) model =
        model_path ? whyseq_model_load(model_path, invocation->error) : nullptr;
    g_autoptr(whyseq_runs) runs = model || !model_path ? read_runs(invocation, 0) : nullptr;
    if (!runs)
        return EXIT_ERROR;
    g_autoptr(whyseq_runs) shrunk = whyseq_shrink(&runner, runs, model, invocation->library,
                                                  invocation->control, invocation->error);
    bool written =
        shrunk && whyseq_runs_write(shrunk, nullptr, invocation->output, invocation->error);
    return written ? EXIT_SUCCESS : EXIT_ERROR;
}

const Command shrink_command = {
    .name = "shrink",
    .usage = "--run COMMAND RUNS...",
    .summary = "Confirm bad runs on a live system, and minimise them",
    .example = "whyseq shrink --run 'node runner.js' failing.txt",
    .most_arguments = ANY_NUMBER,
    .takes = TAKES_READING | TAKES_CONTROL | TAKES_OUTPUT,
    .options = options,
    .library_options = whyseq_shrink_options,
    .run = run,
};
