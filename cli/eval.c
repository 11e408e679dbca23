#include "whyseq/eval.h"

#include "terminal.h"

typedef struct {
    const char *const *test_paths;
    int format;
} EvalOptions;

static const whyseq_option options[] = {
    {"test", WHYSEQ_OPTION_LIST, "RUNS", nullptr,
     "Test on this file instead of cross-validating; may be repeated",
     offsetof(EvalOptions, test_paths)},
    {"to", WHYSEQ_OPTION_CHOICE, "text|json|csv|html|svg", "text", "The form of the results",
     offsetof(EvalOptions, format)},
    {},
};

static int run(const Invocation *invocation)
{
    EvalOptions chosen = {};
    if (!whyseq_settings_read(invocation->own, options, &chosen, invocation->error))
        return EXIT_ERROR;
    g_autoptr(whyseq_runs) runs = read_runs(invocation, 0), test = nullptr;
    size_t test_count = g_strv_length((char **)chosen.test_paths);
    if (runs && test_count)
        test = whyseq_runs_read(chosen.test_paths, test_count, invocation->reading,
                                invocation->control, invocation->error);
    if (*invocation->error)
        return EXIT_ERROR;
    whyseq_evaluation *evaluation =
        whyseq_evaluate(runs, test, invocation->learner, invocation->learning, invocation->library,
                        invocation->control, invocation->error);
    if (!evaluation)
        return EXIT_ERROR;
    terminal_clear_progress();
    whyseq_evaluation_write(evaluation, (whyseq_eval_format)chosen.format, invocation->output);
    whyseq_evaluation_free(evaluation);
    return EXIT_SUCCESS;
}

const Command eval_command = {
    .name = "eval",
    .usage = "RUNS... [--test RUNS] [--learner L,...]",
    .summary = "Compare learners; draw learning curves; measure transfer between lengths",
    .example = "whyseq eval runs.txt --learner rules,svm --shares 10,30,50 --repeats 5",
    .most_arguments = ANY_NUMBER,
    .takes = TAKES_READING | TAKES_LEARNING | TAKES_CONTROL | TAKES_OUTPUT,
    .options = options,
    .library_options = whyseq_eval_options,
    .run = run,
};
