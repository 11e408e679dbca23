#include <math.h>

#include "terminal.h"

typedef struct {
    bool validate;
    const char *model_path;
} LearnOptions;

static const whyseq_option options[] = {
    {"output", WHYSEQ_OPTION_TEXT, "MODEL", nullptr, "The model file to write, whole or not at all",
     offsetof(LearnOptions, model_path), .letter = 'o'},
    {"validate", WHYSEQ_OPTION_FLAG, nullptr, "true",
     "Do not measure held-out quality, which costs some learners a second training",
     offsetof(LearnOptions, validate)},
    {},
};

/* So that only a faultless result prints as one. */
static double shown(double share)
{
    return share < 1 ? MIN(share, 0.999) : share;
}

static void print_quality(const whyseq_quality *quality, FILE *stream)
{
    whyseq_scores scores = whyseq_quality_scores(quality);
    if (scores.runs == 0) {
        fputs("No quality is claimed: that takes enough runs, events that separate their verdicts, "
              "and a training that was not stopped.\n",
              stream);
        return;
    }
    fprintf(stream, "On %zu held-out runs: accuracy %.1f%% (majority baseline %.1f%%)", scores.runs,
            100 * shown(scores.accuracy), 100 * shown(scores.baseline));
    if (!isnan(scores.f1))
        fprintf(stream, ", F1 %.3f", shown(scores.f1));
    if (!isnan(scores.step_accuracy))
        fprintf(stream, ", step right in %.1f%%", 100 * shown(scores.step_accuracy));
    fputs(".\n", stream);
    if (scores.accuracy <= scores.baseline && scores.baseline < 1)
        fputs("That accuracy is no better than always giving the commonest verdict.\n", stream);
}

static bool learn_into(const Invocation *invocation, const LearnOptions *chosen,
                       whyseq_output *output)
{
    whyseq_quality quality;
    g_autoptr(whyseq_model) model =
        whyseq_learn_files(invocation->arguments, invocation->argument_count, invocation->reading,
                           invocation->learner, invocation->learning, invocation->control,
                           chosen->validate ? &quality : nullptr, invocation->error);
    if (!model)
        return false;
    whyseq_model_write(model, whyseq_output_stream(output));
    if (!whyseq_output_commit(output, invocation->error))
        return false;
    terminal_clear_progress();
    FILE *summary = whyseq_output_stream(output) == stdout ? stderr : stdout;
    fprintf(summary, "Learned %s from %zu runs over %zu events.\n", whyseq_model_learner(model),
            whyseq_model_run_count(model), whyseq_model_event_count(model));
    if (chosen->validate)
        print_quality(&quality, summary);
    return true;
}

static int run(const Invocation *invocation)
{
    LearnOptions chosen = {};
    if (!whyseq_settings_read(invocation->own, options, &chosen, invocation->error))
        return EXIT_ERROR;
    if (!chosen.model_path)
        return refuse("say where the model goes: whyseq learn RUNS... -o MODEL");
    if (is_an_input(invocation, chosen.model_path))
        return refuse("the model would replace the runs in %s; name another file with -o",
                      chosen.model_path);
    g_autoptr(whyseq_output) output = whyseq_output_open(chosen.model_path, invocation->error);
    return output && learn_into(invocation, &chosen, output) ? EXIT_SUCCESS : EXIT_ERROR;
}

const Command learn_command = {
    .name = "learn",
    .usage = "RUNS... -o MODEL",
    .summary = "Train a model, and print its held-out quality beside the majority baseline",
    .example = "whyseq learn runs.txt -o model.json",
    .most_arguments = ANY_NUMBER,
    .takes = TAKES_READING | TAKES_LEARNING | TAKES_CONTROL,
    .options = options,
    .run = run,
};
