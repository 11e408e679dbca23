/* Model files, behind the checksum. A model that loads must be safe to use in every way. */
#include "api/registry.h"
#include "fuzz/harness.h"
#include "fuzz/json_mutation.h"
#include "whyseq/explain.h"
#include "whyseq/predict.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

/* Settings that keep each model small, so that a mutation is likely to matter. */
static const char *const seed_specs[] = {
    "auto",
    "rules",
    "recurrent:width=16:epochs=2",
    "svm:tune=false:features=basic+pairwise+repeats:window=2",
    "svm:tune=false:kernel=linear:features=x0+x1+x2+x3+x4:window=2",
    "net:epochs=2:networks=2:features=basic+x1",
    "regex",
    "lstar:teacher=rules",
    "ensemble:members=rules+regex",
};

static Dataset *blocked_runs;
static FILE *nowhere;

static void write_seeds(const char *folder, const char *kind, const Dataset *runs)
{
    for (size_t index = 0; index < G_N_ELEMENTS(seed_specs); index++) {
        whyseq_error *error = NULL;
        g_autoptr(whyseq_model) model = whyseq_learn(runs, seed_specs[index], NULL,
                                                     &(whyseq_control){.threads = 1}, NULL, &error);
        assert_no_error(error);
        g_autoptr(json_t) json = trained_to_json(model);
        g_autofree char *path = g_strdup_printf("%s/%s-%zu", folder, kind, index);
        g_assert_cmpint(json_dump_file(json, path, JSON_COMPACT), ==, 0);
    }
}

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *count, G_GNUC_UNUSED char ***arguments)
{
    blocked_runs = toy_runs("reqs", 24, 4, 1);
    nowhere = fopen("/dev/null", "w");
    const char *folder = g_getenv("WHYSEQ_MODEL_SEEDS");
    if (!folder)
        return 0;
    g_autoptr(Dataset) failing = toy_runs("2cons", 24, 4, 2);
    for (size_t index = 0; index < failing->count; index++) {
        Run *run = &failing->runs[index];
        *run = (Run){run->events, run->length, 0, run->mark ? WHYSEQ_FAIL : WHYSEQ_PASS};
    }
    write_seeds(folder, "blocked", blocked_runs);
    write_seeds(folder, "failing", failing);
    return 0;
}

/* Changing bytes nearly always breaks the JSON, so most mutations change one of its values. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    Random random = random_new(seed, 0);
    g_autoptr(json_t) json = json_loadb((const char *)data, size, 0, NULL);
    if (!json || random_below(&random, 10) == 0)
        return LLVMFuzzerMutate(data, size, capacity);
    mutate_json(json, &random);
    return MIN(capacity, json_dumpb(json, (char *)data, capacity, JSON_COMPACT));
}

static void predict_and_step(const whyseq_model *model)
{
    g_autoptr(Dataset) runs = dataset_view(blocked_runs);
    for (uint32_t length = 0; length <= 4; length++)
        dataset_borrow(runs, &(Run){blocked_runs->runs[length].events, length});
    whyseq_predictions *predictions = whyseq_predict(model, runs, &(whyseq_control){.threads = 1});
    for (size_t index = 0; index < runs->count; index++) {
        whyseq_prediction prediction = whyseq_predictions_at(predictions, index);
        g_assert_cmpuint(prediction.verdict, <, WHYSEQ_VERDICT_COUNT);
        g_assert_cmpuint(prediction.step, <=, runs->runs[index].length);
        g_assert_false(prediction.score < 0 || prediction.score > 1);
    }
    whyseq_predictions_free(predictions);

    whyseq_monitor *monitor = whyseq_monitor_new(model);
    for (size_t event = 0; event < whyseq_model_event_count(model); event++) {
        whyseq_monitor_check(monitor, whyseq_model_event(model, event));
        whyseq_monitor_advance(monitor, whyseq_model_event(model, event));
    }
    whyseq_monitor_free(monitor);
}

/* Not svg or html, which start Graphviz. */
static void explain(const whyseq_model *model)
{
    static const char *const forms[] = {"to=text", "to=json", "to=regex", "to=dot", "to=c"};
    for (size_t form = 0; form < G_N_ELEMENTS(forms); form++) {
        g_autoptr(whyseq_settings) settings = settings_from_words(forms[form]);
        whyseq_error *error = NULL;
        check_outcome(
            whyseq_explain(model, settings, &(whyseq_control){.threads = 1}, nowhere, &error),
            &error);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(json_t) json = json_loadb((const char *)data, size, JSON_REJECT_DUPLICATES, NULL);
    whyseq_error *error = NULL;
    g_autoptr(whyseq_model) model = trained_from_json(json, learner_catalog(), &error);
    if (check_outcome(model, &error)) {
        predict_and_step(model);
        explain(model);
    }
    return 0;
}
