/* The packed, vectorised GRU against a plain one in doubles, and its gradient against differences.
 */
#include <math.h>

#include "network/gradient.h"
#include "support/fixtures.h"

enum {
    WIDTH = 2 * LANES,
    MOST_STEPS = 1024
};

static Gru *random_gru(const Dataset *runs)
{
    Random random = random_new(7, 0);
    Gru *gru = gru_new(alphabet_size(runs->alphabet) + 1, WIDTH);
    for (Block block = 0; block < BLOCK_COUNT; block++)
        for (size_t index = 0; index < gru_block_size(gru, block); index++)
            gru->blocks[block][index] = 0.25F * (float)random_normal(&random);
    return gru;
}

static double sigmoid(double value)
{
    return 1 / (1 + exp(-value));
}

static double product(const double *state, const float *column, size_t stride)
{
    double sum = 0;
    for (size_t unit = 0; unit < WIDTH; unit++)
        sum += state[unit] * column[unit * stride];
    return sum;
}

/* Returns the chance that the step goes wrong, and takes it. */
static double plain_step(const Gru *gru, double *state, size_t event)
{
    const float *input = gru->blocks[BLOCK_INPUTS] + 4 * WIDTH * event;
    double logit = gru->blocks[BLOCK_BIASES][event], next[WIDTH];
    for (size_t unit = 0; unit < WIDTH; unit++) {
        const float *weights = gru->blocks[BLOCK_RECURRENCE] + unit;
        double hidden = product(state, gru->blocks[BLOCK_READOUT] + unit, WIDTH);
        logit += fmax(hidden + input[3 * WIDTH + unit], 0) *
                 gru->blocks[BLOCK_OUTPUTS][event * WIDTH + unit];
        double update = sigmoid(product(state, weights, 3 * WIDTH) + input[unit]);
        double reset = sigmoid(product(state, weights + WIDTH, 3 * WIDTH) + input[WIDTH + unit]);
        double candidate =
            tanh(reset * product(state, weights + 2 * WIDTH, 3 * WIDTH) + input[2 * WIDTH + unit]);
        next[unit] = (1 - update) * state[unit] + update * candidate;
    }
    memcpy(state, next, sizeof next);
    return sigmoid(logit);
}

/* The chance of what was recorded, straight from the meaning of each verdict. */
static double plain_likelihood(const Gru *gru, const Run *run, Meaning meaning)
{
    double state[WIDTH], survival = 1;
    for (size_t unit = 0; unit < WIDTH; unit++)
        state[unit] = gru->blocks[BLOCK_START][unit];
    for (uint32_t step = 1; step <= run->length; step++) {
        double chance = plain_step(gru, state, run->events[step - 1]);
        if (step == run->mark && run->verdict == meaning.step_verdict)
            return survival * chance;
        survival *= 1 - chance;
    }
    double at_end = meaning.judges_end ? plain_step(gru, state, gru->event_count - 1) : 0;
    if (run->verdict == WHYSEQ_FAIL)
        return survival * at_end + (meaning.step_verdict == WHYSEQ_FAIL ? 1 - survival : 0);
    return run->verdict == WHYSEQ_BLOCKED ? 1 - survival : survival * (1 - at_end);
}

static double plain_loss(const Gru *gru, const Dataset *runs)
{
    double loss = 0;
    for (size_t index = 0; index < runs->count; index++)
        loss -= log(plain_likelihood(gru, &runs->runs[index], meaning_of(runs)));
    return loss;
}

static double plain_slope(Gru *gru, const Dataset *runs, Block block, size_t index)
{
    float *parameter = &gru->blocks[block][index], value = *parameter;
    float above = value + 1e-6F, below = value - 1e-6F;
    *parameter = above;
    double rise = plain_loss(gru, runs);
    *parameter = below;
    rise -= plain_loss(gru, runs);
    *parameter = value;
    return rise / (above - below);
}

/* The gradient over all segments as one batch, after `rehearsals` that settle what they hand on. */
static Gru *tape_gradient(const Gru *gru, const Dataset *runs, float dropout, int rehearsals)
{
    g_auto(Segments) segments = segments_of(runs, meaning_of(runs));
    g_autoptr(Tape) tape = tape_new(gru, &segments, MOST_STEPS, dropout, random_new(1, 0), nullptr);
    uint32_t batch[MOST_STEPS];
    for (uint32_t index = 0; index < segments.count; index++)
        batch[index] = index;
    Gru *gradient = nullptr;
    for (int round = 0; round <= rehearsals; round++) {
        gru_free(gradient);
        gradient = gru_new(gru->event_count, WIDTH);
        tape_add_gradient(tape, batch, segments.count, gradient->blocks);
    }
    return gradient;
}

static void check_gradient(const void *text)
{
    g_autoptr(Dataset) runs = runs_from_text(text);
    g_autoptr(Gru) gru = random_gru(runs);
    g_autoptr(Gru) gradient = tape_gradient(gru, runs, 0, 0);
    for (Block block = 0; block < BLOCK_COUNT; block++) {
        size_t size = gru_block_size(gru, block);
        for (size_t index = 0; index < size; index += (size / 100) | 1)
            g_assert_cmpfloat_with_epsilon(gradient->blocks[block][index],
                                           plain_slope(gru, runs, block, index), 5e-4);
    }
}

/* Cutting a run cuts the gradient of the recurrence, but must leave that of the readout exact. */
static void long_runs_hand_on_their_state(void)
{
    for (size_t length = 2 * LONGEST_SEGMENT - 4; length <= 2 * LONGEST_SEGMENT; length++) {
        g_autoptr(GString) events = g_string_new(nullptr);
        for (size_t step = 0; step < length; step++)
            g_string_append(events, mix_bits(step) % 3 ? " a" : " b");
        g_autofree char *text = g_strdup_printf("pass:%s\nfail:%s c\n", events->str, events->str);
        g_autoptr(Dataset) runs = runs_from_text(text);
        g_autoptr(Gru) gru = random_gru(runs);
        for (size_t event = 0; event < gru->event_count; event++)
            gru->blocks[BLOCK_BIASES][event] = -6;
        g_autoptr(Gru) gradient = tape_gradient(gru, runs, 0, 3);
        for (size_t event = 0; event < gru->event_count; event++)
            g_assert_cmpfloat_with_epsilon(gradient->blocks[BLOCK_BIASES][event],
                                           plain_slope(gru, runs, BLOCK_BIASES, event), 1e-3);
    }
}

/* In a passing run of distinct events, the slope of each event's bias is that step's chance. */
static double loss_under_dropout(const Gru *gru, const Dataset *runs)
{
    g_autoptr(Gru) gradient = tape_gradient(gru, runs, 0.3F, 0);
    double loss = 0;
    for (size_t event = 0; event < gru->event_count; event++)
        loss -= log1p(-(double)gradient->blocks[BLOCK_BIASES][event]);
    return loss;
}

static void dropout_has_the_right_gradient(void)
{
    g_autoptr(Dataset) runs = runs_from_text("pass: a b c d e\n");
    g_autoptr(Gru) gru = random_gru(runs);
    g_autoptr(Gru) gradient = tape_gradient(gru, runs, 0.3F, 0);
    const float nudge = 1e-3F;
    for (size_t unit = 0; unit < WIDTH; unit++) {
        gru->blocks[BLOCK_START][unit] += nudge;
        double rise = loss_under_dropout(gru, runs);
        gru->blocks[BLOCK_START][unit] -= 2 * nudge;
        rise -= loss_under_dropout(gru, runs);
        gru->blocks[BLOCK_START][unit] += nudge;
        g_assert_cmpfloat_with_epsilon(gradient->blocks[BLOCK_START][unit], rise / (2 * nudge),
                                       2e-3);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_data_func("/gradient/blocked",
                         "pass: a b c a\nblocked: b a !c b\nblocked: c a b\nblocked: !a\npass:\n",
                         check_gradient);
    g_test_add_data_func("/gradient/failing", "pass: a b c\nfail: b !a c\nfail: c a b a\nfail:\n",
                         check_gradient);
    g_test_add_data_func("/gradient/both", "pass: a b\nblocked: b !a c\nfail: c !a b\nfail: b\n",
                         check_gradient);
    g_test_add_func("/gradient/long-runs", long_runs_hand_on_their_state);
    g_test_add_func("/gradient/dropout", dropout_has_the_right_gradient);
    return g_test_run();
}
