#include "whyseq/predict.h"

#include "command.h"

static int run(const Invocation *invocation)
{
    g_autoptr(whyseq_model) model = whyseq_model_load(invocation->arguments[0], invocation->error);
    bool predicted = model && whyseq_predict_files(
                                  model, invocation->arguments + 1, invocation->argument_count - 1,
                                  invocation->reading, invocation->library, invocation->control,
                                  invocation->output, invocation->error);
    return predicted ? EXIT_SUCCESS : EXIT_ERROR;
}

const Command predict_command = {
    .name = "predict",
    .usage = "MODEL [RUNS...]",
    .summary = "Give each run's verdict, score, step and reason; or order or filter a suite",
    .example = "whyseq predict model.json suite.txt --drop blocked > runnable.txt",
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .takes = TAKES_READING | TAKES_CONTROL | TAKES_OUTPUT,
    .ignores = (const char *const[]){"seed", nullptr},
    .library_options = whyseq_predict_options,
    .run = run,
};
