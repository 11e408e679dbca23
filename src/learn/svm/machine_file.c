/* A support vector machine in a model file. */
#include "learn/svm/machine.h"

static size_t total_length(const Machine *machine)
{
    size_t total = 0;
    for (size_t index = 0; index < machine->support_count; index++)
        total += machine->run_lengths[index];
    return total;
}

/* Events are base64 of one byte each, or of two, low first, if the alphabet needs that. */
static size_t event_size(const Machine *machine)
{
    return machine->map->event_count > UINT8_MAX ? 2 : 1;
}

static json_t *save_events(const Machine *machine)
{
    size_t total = total_length(machine), size = event_size(machine);
    g_autofree guchar *bytes = g_malloc(total * size);
    for (size_t index = 0; index < total; index++) {
        bytes[index * size] = machine->events[index] & UINT8_MAX;
        if (size == 2)
            bytes[index * size + 1] = machine->events[index] >> 8;
    }
    g_autofree char *text = g_base64_encode(bytes, total * size);
    return json_string_nocheck(text);
}

json_t *machine_save(const Model *model)
{
    const Machine *machine = (const Machine *)model;
    KernelFunction function = machine->parameters.function;
    size_t count = machine->support_count;
    // clang-format off
    return json_pack("{so sb sf sf sf sb sf sf sf sI so so so}",
                     "features", feature_map_save(machine->map),
                     "linear", function.kind == KERNEL_LINEAR,
                     "c", machine->parameters.c,
                     "gamma", (double)function.gamma,
                     "bad_weight", machine->bad_weight,
                     "blocked", machine->bad_verdict == WHYSEQ_BLOCKED,
                     "bias", machine->bias,
                     "slope", machine->calibration.slope,
                     "intercept", machine->calibration.intercept,
                     "support", (json_int_t)count,
                     "coefficients", json_from_floats(machine->coefficients, count),
                     "lengths", json_from_indexes(machine->run_lengths, count),
                     "events", save_events(machine));
    // clang-format on
}

static bool load_events(const json_t *json, Machine *machine, whyseq_error **error)
{
    const char *text = json_string_value(json_object_get(json, "events"));
    size_t total = total_length(machine), size = event_size(machine), byte_count = 0;
    g_autofree guchar *bytes = text ? g_base64_decode(text, &byte_count) : nullptr;
    if (!text || byte_count != total * size)
        return fail_field(error, "events");
    machine->events = g_new(Event, total + 1);
    for (size_t index = 0; index < total; index++) {
        machine->events[index] = bytes[index * size] | (size == 2 ? bytes[index * 2 + 1] << 8 : 0);
        if (machine->events[index] >= machine->map->event_count)
            return fail_field(error, "events");
    }
    return true;
}

static bool load_support(const json_t *json, Machine *machine, whyseq_error **error)
{
    int64_t count;
    int64_t most = machine->map->count > LANES ? MOST_CELLS / machine->map->count : INT32_MAX;
    if (!field_integer(json, "support", 0, most, &count, error))
        return false;
    machine->support_count = count;
    machine->coefficients = field_floats(json, "coefficients", count, error);
    machine->run_lengths = field_indexes(json, "lengths", count, WHYSEQ_MAX_RUN_LENGTH + 1, error);
    return machine->coefficients && machine->run_lengths && load_events(json, machine, error);
}

static bool load_parameters(const json_t *json, Machine *machine, whyseq_error **error)
{
    const json_t *linear = json_object_get(json, "linear");
    const json_t *blocked = json_object_get(json, "blocked");
    double gamma;
    if (!json_is_boolean(linear) || !json_is_boolean(blocked))
        return fail_field(error, json_is_boolean(linear) ? "blocked" : "linear");
    if (!field_real(json, "gamma", &gamma, error) || gamma < 0 || gamma > G_MAXFLOAT)
        return fail_field(error, "gamma");
    machine->parameters.function =
        (KernelFunction){json_is_true(linear) ? KERNEL_LINEAR : KERNEL_RBF, (float)gamma};
    machine->bad_verdict = json_is_true(blocked) ? WHYSEQ_BLOCKED : WHYSEQ_FAIL;
    return field_real(json, "c", &machine->parameters.c, error) &&
           field_real(json, "bad_weight", &machine->bad_weight, error) &&
           field_real(json, "bias", &machine->bias, error) &&
           field_real(json, "slope", &machine->calibration.slope, error) &&
           field_real(json, "intercept", &machine->calibration.intercept, error);
}

Model *machine_load(const json_t *json, const Loading *loading, whyseq_error **error)
{
    Machine *machine = g_new0(Machine, 1);
    g_autoptr(Model) model = &machine->model;
    *model = (Model){&svm_learner, loading->alphabet};
    machine->map = feature_map_load(json_object_get(json, "features"),
                                    alphabet_size(loading->alphabet), error);
    if (!machine->map || !load_parameters(json, machine, error) ||
        !load_support(json, machine, error) || !machine_prepare(machine, error))
        return nullptr;
    return g_steal_pointer(&model);
}
