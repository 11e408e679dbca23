/* Learns when paste is available in a tiny editor, then follows a new run step by step.
 *
 *     cc clipboard.c $(pkg-config --cflags --libs whyseq)
 */
#include <stdio.h>
#include <stdlib.h>
#include <whyseq/predict.h>

enum {
    COPY,
    PASTE,
    TYPE,
    EVENT_COUNT,
    RUN_LENGTH = 4,
    RUN_COUNT = 81
};
static const char *const names[EVENT_COUNT] = {"copy", "paste", "type"};

/* Executes the run whose events are the digits of `number`, and records what happened. */
static bool add_run(whyseq_runs *runs, int number, whyseq_error **error)
{
    const char *events[RUN_LENGTH];
    size_t blocked_step = 0;
    bool copied = false;
    for (size_t step = 1; step <= RUN_LENGTH; step++, number /= EVENT_COUNT) {
        int event = number % EVENT_COUNT;
        events[step - 1] = names[event];
        copied |= event == COPY;
        if (event == PASTE && !copied && !blocked_step)
            blocked_step = step;
    }
    return whyseq_runs_add(runs, NULL, blocked_step ? WHYSEQ_BLOCKED : WHYSEQ_PASS, events,
                           RUN_LENGTH, blocked_step, error);
}

static void ask_about_paste(whyseq_monitor *monitor)
{
    whyseq_prediction answer = whyseq_monitor_check(monitor, "paste");
    printf("%s %s\n", whyseq_verdict_name(answer.verdict), answer.reason);
}

int main(void)
{
    whyseq_error *error = NULL;
    whyseq_runs *runs = whyseq_runs_new();
    for (int number = 0; number < RUN_COUNT && !error; number++)
        add_run(runs, number, &error);
    whyseq_model *model = error ? NULL : whyseq_learn(runs, "rules", NULL, NULL, NULL, &error);
    whyseq_runs_free(runs);
    if (!model) {
        fprintf(stderr, "%s\n", whyseq_error_message(error));
        whyseq_error_free(error);
        return EXIT_FAILURE;
    }

    whyseq_monitor *monitor = whyseq_monitor_new(model);
    ask_about_paste(monitor);
    whyseq_monitor_advance(monitor, "copy");
    ask_about_paste(monitor);
    whyseq_monitor_free(monitor);
    whyseq_model_free(model);
    return EXIT_SUCCESS;
}
