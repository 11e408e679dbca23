/* usage: library_calls RUNS    Prints the seconds that the main calls of the C API take, as JSON.
 */
#include <stdlib.h>
#include <time.h>
#include <whyseq/predict.h>

/* The seconds since the last call. */
static double lap(void)
{
    static struct timespec last;
    struct timespec before = last;
    clock_gettime(CLOCK_MONOTONIC, &last);
    return (double)(last.tv_sec - before.tv_sec) + (double)(last.tv_nsec - before.tv_nsec) / 1e9;
}

static void add_one_by_one(const whyseq_runs *runs)
{
    whyseq_runs *copy = whyseq_runs_new();
    for (size_t index = 0; index < whyseq_runs_count(runs); index++) {
        size_t length = whyseq_runs_length(runs, index);
        const char **events = calloc(length + 1, sizeof *events);
        for (size_t step = 1; step <= length; step++)
            events[step - 1] = whyseq_runs_event(runs, index, step);
        whyseq_runs_add(copy, nullptr, whyseq_runs_verdict(runs, index), events, length,
                        whyseq_runs_mark(runs, index), nullptr);
        free(events);
    }
    whyseq_runs_free(copy);
}

static void monitor_every_step(const whyseq_model *model, const whyseq_runs *runs)
{
    whyseq_monitor *monitor = whyseq_monitor_new(model);
    for (size_t index = 0; index < whyseq_runs_count(runs); index++) {
        whyseq_monitor_reset(monitor);
        for (size_t step = 1; step <= whyseq_runs_length(runs, index); step++) {
            whyseq_monitor_check(monitor, whyseq_runs_event(runs, index, step));
            whyseq_monitor_advance(monitor, whyseq_runs_event(runs, index, step));
        }
    }
    whyseq_monitor_free(monitor);
}

int main(int count, char **arguments)
{
    whyseq_error *error = nullptr;
    lap();
    whyseq_runs *runs = whyseq_runs_read((const char *const *)arguments + 1, (size_t)count - 1,
                                         nullptr, nullptr, &error);
    printf("{\"read\": %f", lap());
    whyseq_model *model =
        runs ? whyseq_learn(runs, "rules", nullptr, nullptr, nullptr, &error) : nullptr;
    if (!model) {
        fprintf(stderr, "%s\n", whyseq_error_message(error));
        return EXIT_FAILURE;
    }
    printf(", \"learn\": %f", lap());
    add_one_by_one(runs);
    printf(", \"add each run\": %f", lap());
    whyseq_predictions_free(whyseq_predict(model, runs, nullptr));
    printf(", \"predict\": %f", lap());
    monitor_every_step(model, runs);
    printf(", \"monitor each step\": %f}\n", lap());
    whyseq_model_free(model);
    whyseq_runs_free(runs);
    return EXIT_SUCCESS;
}
