#include "whyseq/check.h"

#include "command.h"

typedef struct {
    const char *const *patterns;
} Options;

static const whyseq_option options[] = {
    {"never", WHYSEQ_OPTION_LIST, "PATTERN", nullptr,
     "Events that no passing run should hold, as in grep -E: 'open [^save]* quit'; may be repeated",
     offsetof(Options, patterns)},
    {nullptr},
};

static int check_one(const Invocation *invocation, const whyseq_model *model, const char *pattern)
{
    g_autoptr(whyseq_runs) found =
        whyseq_check(model, pattern, invocation->library, invocation->control, invocation->error);
    if (!found || !whyseq_runs_write(found, nullptr, invocation->output, invocation->error))
        return EXIT_ERROR;
    bool matches = whyseq_runs_count(found) > 0;
    say("%s that the model passes matches: %s", matches ? "a run" : "no run", pattern);
    return matches ? EXIT_FINDING : EXIT_SUCCESS;
}

static int run(const Invocation *invocation)
{
    Options chosen = {};
    if (!whyseq_settings_read(invocation->own, options, &chosen, invocation->error))
        return EXIT_ERROR;
    if (!chosen.patterns[0])
        return refuse("say what to look for: --never PATTERN");
    g_autoptr(whyseq_model) model = whyseq_model_load(invocation->arguments[0], invocation->error);
    int status = model ? EXIT_SUCCESS : EXIT_ERROR;
    for (size_t index = 0; status != EXIT_ERROR && chosen.patterns[index]; index++) {
        int outcome = check_one(invocation, model, chosen.patterns[index]);
        status = MAX(status, outcome);
    }
    return status;
}

const Command check_command = {
    .name = "check",
    .usage = "MODEL --never PATTERN",
    .summary = "Find the shortest run that a model passes and that matches a pattern",
    .example = "whyseq check model.json --never 'logout [^login]* pay'",
    .least_arguments = 1,
    .most_arguments = 1,
    .takes = TAKES_CONTROL,
    .ignores = (const char *const[]){"seed", "threads", nullptr},
    .options = options,
    .library_options = whyseq_check_options,
    .run = run,
};
