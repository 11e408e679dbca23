/* Model files, behind the checksum. A model that loads must be safe to use in every way. */
#include "api/registry.h"
#include "fuzz/harness.h"
#include "fuzz/json_mutation.h"
#include "whyseq/explain.h"
#include "whyseq/predict.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

/* Settings that keep each model small, so that a mutation is likely to matter. */
static const char *const seed_specs[] = {
    "rules:effort=0.05",
    "rules:effort=0.05:boost=true",
    "recurrent:width=16:epochs=2",
    "svm:tune=false:features=basic+pairwise+repeats:window=2",
    "svm:tune=false:kernel=linear:features=x0+x1+x2+x3+x4:window=2",
    "net:epochs=2:networks=1:features=basic",
    "regex",
    "lstar:teacher=regex",
    "edsm:effort=0",
    "ensemble:members=regex+svm:svm.tune=false",
};

static FILE *nowhere;

static json_t *learn_json(const Dataset *runs, const char *spec)
{
    g_autoptr(whyseq_model) model = learn_model(runs, spec, nullptr);
    return trained_to_json(model);
}

/* On so few runs `auto` would return one learner's model, so its own kind is put together here. */
static json_t *combined_json(const Dataset *runs)
{
    json_t *file = learn_json(runs, seed_specs[0]);
    g_autoptr(json_t) networks = learn_json(runs, "recurrent:width=16:epochs=2");
    g_autoptr(json_t) failure = learn_json(runs, "regex");
    json_t *committee = json_object_get(json_object_get(networks, "model"), "parameters");
    size_t weight_count = 3 * alphabet_size(runs->alphabet);
    g_autofree float *weights = g_new0(float, weight_count);
    json_object_set_new(committee, "blends", json_from_floats(weights, weight_count));
    json_object_set_new(file, "model",
                        json_pack("{ss s{sO sO sO sb sf sf}}", "learner", "auto", "parameters",
                                  "rules", json_object_get(file, "model"), "committee", committee,
                                  "failure", json_object_get(failure, "model"), "failure_stops",
                                  true, "explained", 0.5, "agreement", 0.5));
    return file;
}

static void write_seeds(const char *folder, const char *kind, const Dataset *runs)
{
    for (size_t index = 0; index <= G_N_ELEMENTS(seed_specs); index++) {
        g_autoptr(json_t) json = index < G_N_ELEMENTS(seed_specs)
                                     ? learn_json(runs, seed_specs[index])
                                     : combined_json(runs);
        whyseq_error *error = nullptr;
        whyseq_model_free(trained_from_json(json, learner_catalog(), &error));
        assert_no_error(error);
        g_autofree char *path = g_strdup_printf("%s/%s-%zu", folder, kind, index);
        g_assert_cmpint(json_dump_file(json, path, JSON_COMPACT), ==, 0);
    }
}

/* Of the runs that are blocked, one in `failing` fails instead. One in 16 has the wrong label, so
 * that the models have exceptions to keep. */
static Dataset *seed_runs(const char *program, size_t count, size_t failing)
{
    Dataset *runs = toy_runs(program, count, 5, 1);
    for (size_t index = 0; index < count; index++) {
        Run *run = &runs->runs[index];
        if (index % 16 == 0)
            *run = (Run){run->events, run->length, 0, WHYSEQ_PASS};
        else if (run->mark && index % failing == 0)
            *run = (Run){run->events, run->length, 0, WHYSEQ_FAIL};
    }
    return runs;
}

int LLVMFuzzerInitialize([[maybe_unused]] int *count, [[maybe_unused]] char ***arguments)
{
    nowhere = fopen("/dev/null", "w");
    const char *folder = g_getenv("WHYSEQ_MODEL_SEEDS");
    if (!folder)
        return 0;
    g_autoptr(Dataset) blocked = seed_runs("cmpd", 150, 5), failing = seed_runs("2excl", 40, 1);
    write_seeds(folder, "blocked", blocked);
    write_seeds(folder, "failing", failing);
    return 0;
}

/* Changing bytes nearly always breaks the JSON, so most mutations change one of its values. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    Random random = random_new(seed, 0);
    g_autoptr(json_t) json = json_loadb((const char *)data, size, 0, nullptr);
    if (!json || random_below(&random, 10) == 0)
        return LLVMFuzzerMutate(data, size, capacity);
    mutate_json(json, &random);
    return MIN(capacity, json_dumpb(json, (char *)data, capacity, JSON_COMPACT));
}

static void predict_and_step(const whyseq_model *model)
{
    g_autoptr(Dataset) runs = dataset_new(model->alphabet);
    Event events[12];
    uint32_t event_count = (uint32_t)whyseq_model_event_count(model);
    Random random = random_new(0, 0);
    for (uint32_t length = 0; length <= (event_count ? G_N_ELEMENTS(events) : 0); length += 3) {
        for (uint32_t step = 0; step < length; step++)
            events[step] = (Event)random_below(&random, event_count);
        dataset_add(runs, &(Run){events, length}, nullptr);
    }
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
        whyseq_error *error = nullptr;
        check_outcome(
            whyseq_explain(model, settings, &(whyseq_control){.threads = 1}, nowhere, &error),
            &error);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(json_t) json = json_loadb((const char *)data, size, JSON_REJECT_DUPLICATES, nullptr);
    whyseq_error *error = nullptr;
    g_autoptr(whyseq_model) model = trained_from_json(json, learner_catalog(), &error);
    if (check_outcome(model, &error)) {
        predict_and_step(model);
        explain(model);
    }
    return 0;
}
