#include "network/descent.h"

#include <stdatomic.h>

#include "base/optimiser.h"
#include "base/vector.h"
#include "network/chance.h"
#include "network/gradient.h"

enum {
    USUAL_EPOCHS = 60,
    BATCHES_IN_EPOCH = 30,
    FEWEST_BATCH_STEPS = 96,
    MOST_BATCH_STEPS = 2048,
    FEWEST_UPDATES = 300,
};
/* Past this many steps in the data, work grows as their square root, up to the most. */
static const double AMPLE_STEPS = 2e4, MOST_WORK = 2e7;

/* Update gates start mostly shut: most events leave most of a GUI as it was. */
static const float UPDATE_BIAS = -2;

/* How each block starts, and its multiples of the rate and the decay. A row of a table sees few
 * steps, so it moves faster and hardly decays. */
static const struct {
    float spread, rate, decay;
} TREATMENTS[BLOCK_COUNT] = {
    [BLOCK_RECURRENCE] = {0.07F, 1, 1}, [BLOCK_READOUT] = {0.07F, 1, 1},
    [BLOCK_INPUTS] = {1, 4, 0.025F},    [BLOCK_OUTPUTS] = {0.1F, 1, 0.5F},
    [BLOCK_BIASES] = {0, 1, 0},         [BLOCK_START] = {0.1F, 1, 0},
};

/* Wider for more events, which bring more to remember; but the tables stay a few megabytes. */
static size_t choose_width(size_t event_count)
{
    size_t wanted = event_count <= 8 ? 32 : event_count <= 256 ? 64 : 128;
    while (wanted > LANES && wanted * event_count > 1 << 18)
        wanted /= 2;
    return wanted;
}

/* The number of steps to train on, repeats included. */
static double choose_work(const Segments *segments, int64_t epochs)
{
    double steps = (double)segments->steps;
    if (epochs)
        return steps * (double)epochs;
    double work = USUAL_EPOCHS * MIN(steps, sqrt(steps * AMPLE_STEPS));
    return CLAMP(work, FEWEST_UPDATES * MIN(steps, FEWEST_BATCH_STEPS), MOST_WORK);
}

static void initialise(Gru *network, const Segments *segments, Random *random)
{
    for (Block block = 0; block < BLOCK_COUNT; block++)
        for (size_t index = 0; index < gru_block_size(network, block); index++)
            network->blocks[block][index] = TREATMENTS[block].spread * (float)random_normal(random);
    float prior = logit_of_chance((float)(segments->bad_runs + 1) / (float)(segments->steps + 3));
    for (size_t event = 0; event < network->event_count; event++) {
        network->blocks[BLOCK_BIASES][event] = prior;
        for (size_t unit = 0; unit < network->width; unit++)
            network->blocks[BLOCK_INPUTS][4 * event * network->width + unit] += UPDATE_BIAS;
    }
}

typedef struct {
    Gru *network;
    const Segments *segments;
    Regimen regimen;
    Random random;
    size_t batch_steps; /* A batch ends with the segment that reaches this. */
    Tape *tape;
    Optimiser *optimisers[BLOCK_COUNT];
    float *gradient[BLOCK_COUNT];
    Optimiser *common; /* Of what all rows of the input table share. */
    uint32_t *order;   /* Of the segments in this epoch. */
    size_t next;
} Descent;

static void descent_clear(Descent *descent)
{
    tape_free(descent->tape);
    for (Block block = 0; block < BLOCK_COUNT; block++)
        optimiser_free(descent->optimisers[block]);
    optimiser_free(descent->common);
    g_free(descent->order);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Descent, descent_clear)

static bool descent_prepare(Descent *descent, whyseq_error **error)
{
    const Segments *segments = descent->segments;
    descent->batch_steps =
        CLAMP(segments->steps / BATCHES_IN_EPOCH, FEWEST_BATCH_STEPS, MOST_BATCH_STEPS);
    descent->order = g_new(uint32_t, segments->count);
    for (size_t index = 0; index < segments->count; index++)
        descent->order[index] = (uint32_t)index;
    for (Block block = 0; block < BLOCK_COUNT; block++) {
        descent->optimisers[block] = optimiser_new(gru_block_size(descent->network, block), error);
        if (!descent->optimisers[block])
            return false;
        descent->gradient[block] = descent->optimisers[block]->gradient;
    }
    descent->common = optimiser_new(4 * descent->network->width, error);
    descent->tape =
        tape_new(descent->network, segments, descent->batch_steps + LONGEST_SEGMENT,
                 (float)descent->regimen.dropout, (Random){random_next(&descent->random)}, error);
    return descent->common && descent->tape;
}

/* Moves all rows of the input table together, as a bias of each unit would: what is learned from
 * common events then also holds for rare ones. */
VECTORISED static void shift_inputs(Descent *descent, float rate)
{
    size_t columns = descent->common->count;
    size_t size = gru_block_size(descent->network, BLOCK_INPUTS);
    float *inputs = descent->network->blocks[BLOCK_INPUTS], shift[4 * WIDEST_GRU] = {};
    const float *slopes = descent->gradient[BLOCK_INPUTS];
    for (size_t row = 0; row < size; row += columns)
        EACH_UNIT (unit, columns)
            descent->common->gradient[unit] += slopes[row + unit];
    optimiser_update(descent->common, shift, rate, 0);
    for (size_t row = 0; row < size; row += columns)
        EACH_UNIT (unit, columns)
            inputs[row + unit] += shift[unit];
}

/* Learns from the next batch, and returns the number of its steps. */
static size_t descend(Descent *descent, double progress)
{
    const Segments *segments = descent->segments;
    size_t first = descent->next, end = first, steps = 0;
    if (first == 0)
        random_shuffle(&descent->random, descent->order, segments->count, sizeof *descent->order);
    while (end < segments->count && steps < descent->batch_steps)
        steps += segments->items[descent->order[end++]].length;
    descent->next = end % segments->count;

    tape_add_gradient(descent->tape, descent->order + first, end - first, descent->gradient);
    float rate = (float)descent->regimen.rate * learning_rate_share(progress);
    shift_inputs(descent, rate);
    for (Block block = 0; block < BLOCK_COUNT; block++)
        optimiser_update(descent->optimisers[block], descent->network->blocks[block],
                         rate * TREATMENTS[block].rate,
                         (float)descent->regimen.decay * TREATMENTS[block].decay);
    return steps;
}

typedef struct {
    const Segments *segments;
    size_t event_count, count;
    Regimen regimen;
    const Job *job;
    atomic_uint_least64_t steps_done;
    Gru *networks[MOST_NETWORKS];
    whyseq_error *errors[MOST_NETWORKS];
} Course;

static void train_network(void *context, size_t index, [[maybe_unused]] int worker)
{
    Course *course = context;
    if (index > 0 && job_should_stop(course->job))
        return;
    size_t width = ((size_t)course->regimen.width + LANES - 1) / LANES * LANES;
    g_autoptr(Gru) network =
        gru_new(course->event_count + 1, width ? width : choose_width(course->event_count));
    g_auto(Descent) descent = {network, course->segments, course->regimen,
                               random_new(course->job->seed, index)};
    initialise(network, course->segments, &descent.random);
    if (!descent_prepare(&descent, &course->errors[index]))
        return;
    double work = course->regimen.effort * choose_work(course->segments, course->regimen.epochs);
    double done = 0;
    while (done < work && !job_should_stop(course->job)) {
        size_t steps = descend(&descent, done / work);
        done += (double)steps;
        uint64_t all_done = atomic_fetch_add(&course->steps_done, steps);
        job_progress(course->job, "training networks",
                     (double)all_done / (work * (double)course->count));
    }
    if (done >= work || index == 0)
        course->networks[index] = g_steal_pointer(&network);
}

bool committee_train(Committee *committee, const Dataset *runs, size_t count, Regimen regimen,
                     const Job *job, whyseq_error **error)
{
    g_auto(Segments) segments = segments_of(runs, committee->meaning);
    Course course = {.segments = &segments,
                     .event_count = alphabet_size(runs->alphabet),
                     .count = count,
                     .regimen = regimen,
                     .job = job};
    parallel_for(job->threads, count, train_network, &course);
    for (size_t index = 0; index < count; index++)
        if (course.networks[index])
            committee->networks[committee->count++] = course.networks[index];
    return gather_errors(error, course.errors, count);
}
