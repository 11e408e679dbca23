/* A batch is packed by level: first every segment's first step, then every second step, and so on.
 * With the longest segments first, each level is one dense matrix and nothing is padded. */
#include "network/gradient.h"

#include <math.h>

#include "base/linear_algebra.h"
#include "base/vector.h"
#include "network/chance.h"

enum {
    MASK_OFFSETS = 4096 /* A step's dropout mask is a window into one long random mask. */
};

struct Tape {
    const Gru *network;
    const Segments *segments;
    Random random;
    float *mask;
    float *resumed;     /* For each segment, the state in which it starts, if it resumes. */
    double *own_hazard; /* For each segment, that of its suspect steps when it was last seen. */
    double *run_hazard; /* Their sum for each run. */
    uint32_t *order;    /* The batch's segments, longest first. */
    size_t level_count;
    size_t levels[LONGEST_SEGMENT + 2]; /* Where each level's steps begin. */
    /* For each step of the batch. */
    Event *events;
    uint16_t *mask_offsets;
    float *states, *seen, *hidden, *gates, *logits, *seen_slopes;
    float *carried; /* For each segment of the batch, the slope of the loss by its state. */
    float *transposed;
};

Tape *tape_new(const Gru *network, const Segments *segments, size_t most_steps, float dropout,
               Random random, whyseq_error **error)
{
    size_t width = network->width, count = segments->count + 1;
    g_autoptr(Tape) tape = g_new(Tape, 1);
    *tape = (Tape){network, segments, random, aligned_floats(MASK_OFFSETS + width)};
    /* Pages that no resuming segment touches are never mapped. */
    tape->resumed = allocate_large(count, width * sizeof(float), "training a network", error);
    if (!tape->resumed)
        return nullptr;
    for (size_t index = 0; index < MASK_OFFSETS + width; index++)
        tape->mask[index] = random_real(&tape->random) < dropout ? 0 : 1 / (1 - dropout);
    tape->own_hazard = g_new0(double, count);
    tape->run_hazard = g_new0(double, segments->run_count);
    tape->order = g_new(uint32_t, most_steps);
    tape->events = g_new(Event, most_steps);
    tape->mask_offsets = g_new(uint16_t, most_steps);
    size_t layer = most_steps * width;
    tape->states = aligned_floats(9 * layer + 3 * width * width + most_steps);
    tape->seen = tape->states + layer;
    tape->hidden = tape->seen + layer;
    tape->seen_slopes = tape->hidden + layer;
    tape->carried = tape->seen_slopes + layer;
    tape->gates = tape->carried + layer;
    tape->transposed = tape->gates + 4 * layer;
    tape->logits = tape->transposed + 3 * width * width;
    return g_steal_pointer(&tape);
}

void tape_free(Tape *tape)
{
    if (!tape)
        return;
    g_aligned_free(tape->mask);
    g_aligned_free(tape->states);
    g_free(tape->resumed);
    g_free(tape->own_hazard);
    g_free(tape->run_hazard);
    g_free(tape->order);
    g_free(tape->events);
    g_free(tape->mask_offsets);
    g_free(tape);
}

static size_t level_size(const Tape *tape, size_t level)
{
    return tape->levels[level + 1] - tape->levels[level];
}

static const Segment *segment_in_row(const Tape *tape, size_t row)
{
    return &tape->segments->items[tape->order[row]];
}

/* Sorts by counting: the segments longer than a level are exactly that level's rows. */
static void arrange_levels(Tape *tape, const uint32_t *batch, size_t count)
{
    size_t longer[LONGEST_SEGMENT + 1] = {};
    tape->level_count = 0;
    for (size_t index = 0; index < count; index++) {
        uint32_t length = tape->segments->items[batch[index]].length;
        longer[length - 1]++;
        tape->level_count = MAX(tape->level_count, length);
    }
    for (size_t level = tape->level_count; level-- > 0;)
        longer[level] += longer[level + 1];
    for (size_t level = 0; level <= tape->level_count; level++)
        tape->levels[level + 1] = tape->levels[level] + longer[level];
    for (size_t index = 0; index < count; index++)
        tape->order[longer[tape->segments->items[batch[index]].length]++] = batch[index];
}

static void load_rows(Tape *tape)
{
    size_t width = tape->network->width;
    for (size_t row = 0; row < level_size(tape, 0); row++) {
        const Segment *segment = segment_in_row(tape, row);
        for (size_t level = 0; level < segment->length - segment->ends; level++)
            tape->events[tape->levels[level] + row] = segment->events[level];
        if (segment->ends)
            tape->events[tape->levels[segment->length - 1] + row] =
                (Event)(tape->network->event_count - 1);
        memcpy(tape->states + row * width,
               segment->resumes ? tape->resumed + tape->order[row] * width
                                : tape->network->blocks[BLOCK_START],
               width * sizeof(float));
    }
}

static Rows rows_from(const Tape *tape, size_t step, size_t count)
{
    size_t width = tape->network->width;
    return (Rows){count, tape->seen + step * width, width, tape->events + step};
}

VECTORISED static void run_forward(Tape *tape)
{
    size_t width = tape->network->width;
    for (size_t level = 0; level < tape->level_count; level++) {
        size_t first = tape->levels[level], next = tape->levels[level + 1];
        for (size_t step = first; step < next; step++) {
            tape->mask_offsets[step] = (uint16_t)random_below(&tape->random, MASK_OFFSETS);
            const float *mask = tape->mask + tape->mask_offsets[step];
            const float *state = tape->states + step * width;
            float *seen = tape->seen + step * width;
            EACH_UNIT (unit, width)
                seen[unit] = state[unit] * mask[unit];
        }
        size_t going_on = level_size(tape, level + 1);
        float *after = tape->states + next * width;
        memcpy(after, tape->states + first * width, going_on * width * sizeof(float));
        gru_advance(tape->network, rows_from(tape, first, going_on),
                    tape->gates + first * 4 * width, after);
    }
    gru_judge(tape->network, rows_from(tape, 0, tape->levels[tape->level_count]), tape->hidden,
              tape->logits);
}

/* Replaces the row's logits by the slopes of the loss. A clear step costs its hazard; the suspect
 * steps of a run together cost the negative logarithm of the chance that any of them goes wrong. */
static void score_row(Tape *tape, size_t row)
{
    const Segment *segment = segment_in_row(tape, row);
    size_t width = tape->network->width, number = tape->order[row];
    size_t scored = segment->length - segment->continues;
    double hazard = 0, suspect_factor = 1;
    if (segment->clear < scored) {
        for (size_t level = segment->clear; level < scored; level++)
            hazard += hazard_of_logit(tape->logits[tape->levels[level] + row]);
        double others = MAX(tape->run_hazard[segment->run] - tape->own_hazard[number], 0);
        tape->own_hazard[number] = hazard;
        tape->run_hazard[segment->run] = others + hazard;
        suspect_factor = -1 / expm1(others + hazard);
    }
    for (size_t level = 0; level < scored; level++) {
        float *logit = &tape->logits[tape->levels[level] + row];
        *logit = chance_of_logit(*logit) * (level < segment->clear ? 1 : (float)suspect_factor);
    }
    if (segment->continues) {
        size_t step = tape->levels[scored] + row;
        tape->logits[step] = 0;
        memcpy(tape->resumed + (number + 1) * width, tape->states + step * width,
               width * sizeof(float));
    }
}

/* Backward through `results = seen * weights` for `count` steps from `first`. */
static void pass_back(Tape *tape, size_t first, size_t count, Operand slopes, size_t columns,
                      bool accumulate, float *weight_gradient)
{
    size_t width = tape->network->width;
    matrix_multiply(width, columns, count, (Operand){tape->seen + first * width, width, true},
                    slopes, true, weight_gradient, columns);
    matrix_multiply(count, width, columns, slopes, (Operand){tape->transposed, width}, accumulate,
                    tape->seen_slopes + first * width, width);
}

VECTORISED static void readout_backward(Tape *tape, float *const gradient[BLOCK_COUNT])
{
    const Gru *network = tape->network;
    size_t width = network->width, steps = tape->levels[tape->level_count];
    for (size_t step = 0; step < steps; step++) {
        size_t event = tape->events[step];
        const float *output = network->blocks[BLOCK_OUTPUTS] + event * width;
        float *by_output = gradient[BLOCK_OUTPUTS] + event * width;
        float *by_input = gradient[BLOCK_INPUTS] + (4 * event + 3) * width;
        float *hidden = tape->hidden + step * width, slope = tape->logits[step];
        gradient[BLOCK_BIASES][event] += slope;
        EACH_UNIT (unit, width) {
            float through = slope * output[unit];
            by_output[unit] += slope * hidden[unit];
            hidden[unit] = hidden[unit] > 0 ? through : 0;
            by_input[unit] += hidden[unit];
        }
    }
    matrix_transpose(width, width, network->blocks[BLOCK_READOUT], width, tape->transposed, width);
    pass_back(tape, 0, steps, (Operand){tape->hidden, width}, width, false,
              gradient[BLOCK_READOUT]);
}

/* Replaces one step's gates by the slopes of the three products. */
ALWAYS_INLINE void gates_backward(size_t width, const float *state, float *gates, float *carried,
                                  float *by_input)
{
    EACH_UNIT (unit, width) {
        float update = gates[unit], reset = gates[width + unit];
        float product = gates[2 * width + unit], candidate = gates[3 * width + unit];
        float moved = carried[unit] * update;
        float by_candidate = moved * (1 - candidate * candidate);
        float by_update = moved * (1 - update) * (candidate - state[unit]);
        float by_reset = by_candidate * product * reset * (1 - reset);
        carried[unit] -= moved;
        gates[unit] = by_update;
        gates[width + unit] = by_reset;
        gates[2 * width + unit] = by_candidate * reset;
        by_input[unit] += by_update;
        by_input[width + unit] += by_reset;
        by_input[2 * width + unit] += by_candidate;
    }
}

/* Keeps a slope that passes through many steps from exploding, or fading into slow denormals. */
ALWAYS_INLINE float tame(float slope)
{
    slope = slope < 100 ? slope : 100;
    slope = slope > -100 ? slope : -100;
    return fabsf(slope) < 1e-15F ? 0 : slope;
}

VECTORISED static void level_backward(Tape *tape, size_t level, float *const gradient[BLOCK_COUNT])
{
    size_t width = tape->network->width, first = tape->levels[level];
    size_t going_on = level_size(tape, level + 1);
    for (size_t step = first; step < first + going_on; step++)
        gates_backward(width, tape->states + step * width, tape->gates + step * 4 * width,
                       tape->carried + (step - first) * width,
                       gradient[BLOCK_INPUTS] + 4 * width * tape->events[step]);
    pass_back(tape, first, going_on, (Operand){tape->gates + first * 4 * width, 4 * width},
              3 * width, true, gradient[BLOCK_RECURRENCE]);
    for (size_t step = first; step < tape->levels[level + 1]; step++) {
        const float *mask = tape->mask + tape->mask_offsets[step];
        const float *by_seen = tape->seen_slopes + step * width;
        float *carried = tape->carried + (step - first) * width;
        EACH_UNIT (unit, width)
            carried[unit] = tame(carried[unit] + by_seen[unit] * mask[unit]);
    }
}

void tape_add_gradient(Tape *tape, const uint32_t *batch, size_t count,
                       float *const gradient[BLOCK_COUNT])
{
    size_t width = tape->network->width;
    arrange_levels(tape, batch, count);
    load_rows(tape);
    run_forward(tape);
    for (size_t row = 0; row < count; row++)
        score_row(tape, row);

    readout_backward(tape, gradient);
    matrix_transpose(width, 3 * width, tape->network->blocks[BLOCK_RECURRENCE], 3 * width,
                     tape->transposed, width);
    memset(tape->carried, 0, count * width * sizeof(float));
    for (size_t level = tape->level_count; level-- > 0;)
        level_backward(tape, level, gradient);
    for (size_t row = 0; row < count; row++) {
        if (segment_in_row(tape, row)->resumes)
            continue;
        EACH_UNIT (unit, width)
            gradient[BLOCK_START][unit] += tape->carried[row * width + unit];
    }
}
