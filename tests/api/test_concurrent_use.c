/* Threads that use the library at once get what one thread gets. scripts/thread-sanitize runs this
 * under ThreadSanitizer. */
#include <pthread.h>
#include <unistd.h>

#include "support/every_output.h"
#include "whyseq/graph.h"

enum {
    CALLERS = 2,
    THREADS_OF_EACH = 2,
};

typedef struct {
    const char *learner, *path;
    const Dataset *runs;
    const whyseq_model *model;
} Shared;

static void assert_same_at_once(void *(*work)(void *), Shared *shared)
{
    pthread_t threads[CALLERS];
    for (int caller = 0; caller < CALLERS; caller++)
        g_assert_cmpint(pthread_create(&threads[caller], nullptr, work, shared), ==, 0);
    void *results[CALLERS];
    for (int caller = 0; caller < CALLERS; caller++)
        pthread_join(threads[caller], &results[caller]);
    g_autofree char *expected = work(shared);
    for (int caller = 0; caller < CALLERS; caller++) {
        g_assert_cmpstr(results[caller], ==, expected);
        g_free(results[caller]);
    }
}

static void *learn_from_shared_runs(void *data)
{
    const Shared *shared = data;
    g_autoptr(whyseq_model) model =
        whyseq_learn(shared->runs, shared->learner, nullptr,
                     &(whyseq_control){.threads = THREADS_OF_EACH}, &(whyseq_quality){}, nullptr);
    g_assert_nonnull(model);
    return trained_to_text(model);
}

static void *use_shared_model(void *data)
{
    const Shared *shared = data;
    g_autofree char *file = trained_to_text(shared->model);
    g_autofree char *outputs = model_outputs(shared->model, shared->path, THREADS_OF_EACH);
    return g_strconcat(file, outputs, nullptr);
}

static void test_learner(const void *learner)
{
    g_autoptr(Dataset) runs = toy_runs("2excl", 60, 4, 1);
    g_autoptr(whyseq_model) model = learn_model(runs, learner, nullptr);
    g_autofree char *path = file_of_runs(runs);
    Shared shared = {learner, path, runs, model};
    assert_same_at_once(learn_from_shared_runs, &shared);
    assert_same_at_once(use_shared_model, &shared);
    unlink(path);
}

/* Enough runs for several blocks, which the threads of one call hand on to each other. */
static void test_streaming(void)
{
    g_autoptr(Dataset) few = toy_runs("cmpd", 200, 6, 1), many = toy_runs("cmpd", 12000, 12, 2);
    g_autoptr(whyseq_model) model = learn_model(few, "rules", nullptr);
    g_autofree char *path = file_of_runs(many);
    assert_same_at_once(use_shared_model, &(Shared){.path = path, .model = model});
    unlink(path);
}

static void *read_files([[maybe_unused]] void *data)
{
#define EXAMPLE(name) WHYSEQ_SOURCE_DIR "/examples/formats/" name
    const char *paths[] = {EXAMPLE("results.csv"),   EXAMPLE("events.csv"),
                           EXAMPLE("results.jsonl"), EXAMPLE("playwright.json"),
                           EXAMPLE("guitar.tst"),    EXAMPLE("trace.json")};
    whyseq_graph *graph = whyseq_graph_read(WHYSEQ_SOURCE_DIR "/tests/fuzz/seeds/graphs/mealy.dot",
                                            nullptr, nullptr, nullptr);
    g_assert_cmpuint(whyseq_graph_event_count(graph), ==, 3);
    whyseq_graph_free(graph);
    g_autoptr(Dataset) runs =
        whyseq_runs_read(paths, G_N_ELEMENTS(paths), nullptr, nullptr, nullptr);
    return runs_to_text(runs);
}

static void test_reading(void)
{
    assert_same_at_once(read_files, nullptr);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    for (const char *const *learner = quick_learners; *learner; learner++) {
        g_autofree char *name = g_strconcat("/concurrent/", *learner, nullptr);
        g_test_add_data_func(name, *learner, test_learner);
    }
    g_test_add_func("/concurrent/streaming", test_streaming);
    g_test_add_func("/concurrent/reading", test_reading);
    return g_test_run();
}
