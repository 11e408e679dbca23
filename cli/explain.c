#include "whyseq/explain.h"
#include "command.h"

static int run(const Invocation *invocation)
{
    g_autoptr(whyseq_model) model = whyseq_model_load(invocation->arguments[0], invocation->error);
    bool written = model && whyseq_explain(model, invocation->library, invocation->control,
                                           invocation->output, invocation->error);
    return written ? EXIT_SUCCESS : EXIT_ERROR;
}

const Command explain_command = {
    .name = "explain",
    .usage = "MODEL",
    .summary = "Show a model's rules with their evidence, as text, pictures, a report or C",
    .example = "whyseq explain model.json --to html -o report.html",
    .least_arguments = 1,
    .most_arguments = 1,
    .takes = TAKES_OUTPUT,
    .library_options = whyseq_explain_options,
    .run = run,
};
