#include "command.h"
#include "whyseq/check.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(whyseq_difference, whyseq_difference_free)

static const whyseq_option options[] = {
    {"json", WHYSEQ_OPTION_FLAG, nullptr, "false", "Write JSON"},
    {nullptr},
};

static int run(const Invocation *invocation)
{
    whyseq_error **error = invocation->error;
    bool as_json;
    if (!whyseq_settings_read(invocation->own, options, &as_json, error))
        return EXIT_ERROR;
    g_autoptr(whyseq_model) before = whyseq_model_load(invocation->arguments[0], error);
    g_autoptr(whyseq_model) after =
        before ? whyseq_model_load(invocation->arguments[1], error) : nullptr;
    g_autoptr(whyseq_difference) difference =
        after ? whyseq_diff(before, after, invocation->library, invocation->control, error)
              : nullptr;
    if (!difference)
        return EXIT_ERROR;
    whyseq_difference_write(difference, as_json, invocation->output);
    return whyseq_runs_count(whyseq_difference_runs(difference)) ? EXIT_FINDING : EXIT_SUCCESS;
}

const Command diff_command = {
    .name = "diff",
    .usage = "BEFORE AFTER",
    .summary = "Show the rules gained and lost, and the shortest runs on which two models disagree",
    .example = "whyseq diff last-week.json today.json",
    .least_arguments = 2,
    .most_arguments = 2,
    .takes = TAKES_CONTROL,
    .ignores = (const char *const[]){"seed", "threads", nullptr},
    .options = options,
    .library_options = whyseq_check_options,
    .run = run,
};
