#include "network/gru.h"

#include <math.h>

#include "base/linear_algebra.h"
#include "base/vector.h"

static const char *const BLOCK_NAMES[BLOCK_COUNT] = {"recurrence", "readout", "inputs",
                                                     "outputs",    "biases",  "start"};
static const float LARGEST_PARAMETER = 1e6F;

AlignedFloat *aligned_floats(size_t count)
{
    return g_aligned_alloc0(count / LANES + 1, LANES * sizeof(float), LANES * sizeof(float));
}

size_t gru_block_size(const Gru *network, Block block)
{
    size_t width = network->width, events = network->event_count;
    return (size_t[BLOCK_COUNT]){3 * width * width, width * width, 4 * events * width,
                                 events * width,    events,        width}[block];
}

Gru *gru_new(size_t event_count, size_t width)
{
    Gru *network = g_new(Gru, 1);
    *network = (Gru){event_count, width};
    for (Block block = 0; block < BLOCK_COUNT; block++)
        network->blocks[block] = aligned_floats(gru_block_size(network, block));
    return network;
}

void gru_free(Gru *network)
{
    for (Block block = 0; network && block < BLOCK_COUNT; block++)
        g_aligned_free(network->blocks[block]);
    g_free(network);
}

json_t *gru_save(const Gru *network)
{
    json_t *json = json_pack("{sI}", "width", (json_int_t)network->width);
    for (Block block = 0; block < BLOCK_COUNT; block++)
        json_object_set_new(
            json, BLOCK_NAMES[block],
            json_from_floats(network->blocks[block], gru_block_size(network, block)));
    return json;
}

float *field_parameters(const json_t *json, const char *key, size_t count, whyseq_error **error)
{
    g_autofree float *values = field_floats(json, key, count, error);
    for (size_t index = 0; values && index < count; index++)
        if (fabsf(values[index]) > LARGEST_PARAMETER) {
            fail_field(error, key);
            return nullptr;
        }
    return g_steal_pointer(&values);
}

static bool load_block(Gru *network, Block block, const json_t *json, whyseq_error **error)
{
    size_t size = gru_block_size(network, block);
    g_autofree float *values = field_parameters(json, BLOCK_NAMES[block], size, error);
    if (values)
        network->blocks[block] = memcpy(aligned_floats(size), values, size * sizeof *values);
    return values;
}

Gru *gru_load(const json_t *json, size_t event_count, whyseq_error **error)
{
    int64_t width;
    if (!field_integer(json, "width", LANES, WIDEST_GRU, &width, error) ||
        (width % LANES && !fail_field(error, "width")))
        return nullptr;
    g_autoptr(Gru) network = g_new(Gru, 1);
    *network = (Gru){event_count, (size_t)width};
    for (Block block = 0; block < BLOCK_COUNT; block++)
        if (!load_block(network, block, json, error))
            return nullptr;
    return g_steal_pointer(&network);
}

/* Lambert's continued fraction, cut where it reaches 1: within 0.0001 of tanh. */
ALWAYS_INLINE float quick_tanh(float value)
{
    value = value < 4.97F ? value : 4.97F;
    value = value > -4.97F ? value : -4.97F;
    float square = value * value;
    return value * (135135 + square * (17325 + square * (378 + square))) /
           (135135 + square * (62370 + square * (3150 + square * 28)));
}

ALWAYS_INLINE float quick_sigmoid(float value)
{
    return 0.5F + 0.5F * quick_tanh(0.5F * value);
}

/* Adds halves, which takes four vector additions where a plain sum would take fifteen in a row. */
ALWAYS_INLINE float sum_lanes(float *lanes)
{
#pragma GCC unroll 4
    for (size_t half = LANES / 2; half > 0; half /= 2)
        for (size_t lane = 0; lane < half; lane++)
            lanes[lane] += lanes[lane + half];
    return lanes[0];
}

VECTORISED static void read_out(const Gru *network, Rows rows, float *hidden, float *logits)
{
    size_t width = network->width;
    for (size_t row = 0; row < rows.count; row++, hidden += width) {
        size_t event = rows.events[row];
        const float *input = network->blocks[BLOCK_INPUTS] + (4 * event + 3) * width;
        const float *output = network->blocks[BLOCK_OUTPUTS] + event * width;
        float sums[LANES] = {};
        EACH_UNIT (unit, width) {
            float sum = hidden[unit] + input[unit];
            hidden[unit] = sum > 0 ? sum : 0;
            sums[unit - first_] += hidden[unit] * output[unit];
        }
        logits[row] = sum_lanes(sums) + network->blocks[BLOCK_BIASES][event];
    }
}

void gru_judge(const Gru *network, Rows rows, float *hidden, float *logits)
{
    size_t width = network->width;
    matrix_multiply(rows.count, width, width, (Operand){rows.states, rows.stride},
                    (Operand){network->blocks[BLOCK_READOUT], width}, false, hidden, width);
    read_out(network, rows, hidden, logits);
}

VECTORISED static void apply_gates(const Gru *network, Rows rows, float *gates, float *after)
{
    size_t width = network->width;
    for (size_t row = 0; row < rows.count; row++, gates += 4 * width, after += rows.stride) {
        const float *input = network->blocks[BLOCK_INPUTS] + 4 * width * rows.events[row];
        EACH_UNIT (unit, width) {
            float update = quick_sigmoid(gates[unit] + input[unit]);
            float reset = quick_sigmoid(gates[width + unit] + input[width + unit]);
            float candidate = quick_tanh(reset * gates[2 * width + unit] + input[2 * width + unit]);
            after[unit] += update * (candidate - after[unit]);
            gates[unit] = update;
            gates[width + unit] = reset;
            gates[3 * width + unit] = candidate;
        }
    }
}

void gru_advance(const Gru *network, Rows rows, float *gates, float *after)
{
    size_t width = network->width;
    matrix_multiply(rows.count, 3 * width, width, (Operand){rows.states, rows.stride},
                    (Operand){network->blocks[BLOCK_RECURRENCE], 3 * width}, false, gates,
                    4 * width);
    apply_gates(network, rows, gates, after);
}
