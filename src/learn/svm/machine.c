#include "learn/svm/machine.h"

#include "base/linear_algebra.h"
#include "base/vector.h"

enum {
    PANEL = 64, /* Support vectors that are stored and multiplied together. */
    BATCH = 64, /* Runs that are judged together. */
};

static void store_panel(Machine *machine, size_t start, const float *vectors, size_t count)
{
    size_t width = machine->map->width;
    if (machine->parameters.function.kind == KERNEL_LINEAR) {
        matrix_multiply(1, width, count, (Operand){machine->coefficients + start, count},
                        (Operand){vectors, width}, true, machine->panels, width);
        return;
    }
    matrix_transpose(count, width, vectors, width, machine->panels + start * width, PANEL);
    for (size_t index = 0; index < count; index++)
        machine->lengths[start + index] = squared_length(vectors + index * width, width);
}

bool machine_prepare(Machine *machine, whyseq_error **error)
{
    size_t width = machine->map->width, padded = (machine->support_count / PANEL + 1) * PANEL;
    bool linear = machine->parameters.function.kind == KERNEL_LINEAR;
    machine->panels =
        allocate_large(linear ? 1 : padded, width * sizeof(float), "the support vectors", error);
    if (!machine->panels)
        return false;
    machine->lengths = g_new0(float, padded);
    g_autoptr(Profile) profile = feature_map_profile(machine->map);
    g_autofree float *vectors = g_new(float, PANEL *width);
    const Event *events = machine->events;
    for (size_t start = 0; start < machine->support_count; start += PANEL) {
        Run runs[PANEL];
        size_t count = MIN(PANEL, machine->support_count - start);
        for (size_t index = 0; index < count; index++) {
            runs[index] = (Run){events, machine->run_lengths[start + index]};
            events += runs[index].length;
        }
        feature_map_apply(machine->map, profile, runs, count, vectors);
        store_panel(machine, start, vectors, count);
    }
    return true;
}

void machine_free(Model *model)
{
    Machine *machine = (Machine *)model;
    feature_map_free(machine->map);
    g_free(machine->run_lengths);
    g_free(machine->events);
    g_free(machine->coefficients);
    g_free(machine->panels);
    g_free(machine->lengths);
    g_free(machine);
}

VECTORISED static double dot_product(const float *left, const float *right, size_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t index = 0; index < count; index++)
        sum += (double)left[index] * right[index];
    return sum;
}

static void add_support(const Machine *machine, const float *vectors, size_t count,
                        double *decisions)
{
    size_t width = machine->map->width;
    float lengths[BATCH];
    alignas(64) float values[BATCH][PANEL];
    for (size_t index = 0; index < count; index++)
        lengths[index] = squared_length(vectors + index * width, width);
    for (size_t start = 0; start < machine->support_count; start += PANEL) {
        size_t used = MIN(PANEL, machine->support_count - start), columns = whole_vectors(used);
        matrix_multiply(count, columns, width, (Operand){vectors, width},
                        (Operand){machine->panels + start * width, PANEL}, false, values[0], PANEL);
        for (size_t index = 0; index < count; index++) {
            kernel_from_products(machine->parameters.function, lengths[index],
                                 machine->lengths + start, values[index], columns, values[index]);
            decisions[index] += dot_product(machine->coefficients + start, values[index], used);
        }
    }
}

void machine_decide(const Machine *machine, const Run *runs, size_t count, double *decisions)
{
    size_t width = machine->map->width;
    bool linear = machine->parameters.function.kind == KERNEL_LINEAR;
    g_autoptr(Profile) profile = feature_map_profile(machine->map);
    g_autofree float *vectors = g_new(float, MIN(BATCH, count) * width);
    for (size_t start = 0; start < count; start += BATCH) {
        size_t size = MIN(BATCH, count - start);
        feature_map_apply(machine->map, profile, runs + start, size, vectors);
        for (size_t index = 0; index < size; index++)
            decisions[start + index] =
                machine->bias +
                (linear ? dot_product(machine->panels, vectors + index * width, width) : 0);
        if (!linear)
            add_support(machine, vectors, size, decisions + start);
    }
}

Judgement machine_judgement(const Machine *machine, double decision)
{
    return (Judgement){decision > 0 ? machine->bad_verdict : WHYSEQ_PASS,
                       calibration_chance(machine->calibration, decision), .rule = NO_RULE};
}

void machine_predict(const Model *model, const Run *runs, size_t count, Judgement *judgements)
{
    const Machine *machine = (const Machine *)model;
    g_autofree double *decisions = g_new(double, count);
    machine_decide(machine, runs, count, decisions);
    for (size_t index = 0; index < count; index++)
        judgements[index] = machine_judgement(machine, decisions[index]);
}
