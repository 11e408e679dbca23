#include "learn/net/descent.h"

#include <math.h>
#include <string.h>

#include "base/optimiser.h"

enum {
    LEAST_EPOCH = 8,     /* Updates. Few examples are passed over several times an epoch. */
    LONGEST_EPOCH = 256, /* Many are validated in between. */
};

/* An epoch gains if it leaves less than this share of the least loss so far. */
constexpr double GAINFUL_SHARE = 0.999;

typedef struct {
    const Course *course;
    uint32_t *order; /* The examples to train on, then those to validate on. */
    size_t training_count;
    size_t next; /* In `order`. */
    float mean_weight;
    Random random;
    Pass *pass;
    Optimiser *optimiser;
    float *parameters, *inputs, *slopes;
} Descent;

static float weight_of(const Course *course, size_t example)
{
    bool bad = example_is_bad(course->examples, example);
    return course->examples->weights[example] * (bad ? (float)course->schedule.bad_weight : 1);
}

static void forward(Descent *descent, const uint32_t *members, size_t rows)
{
    const Examples *examples = descent->course->examples;
    size_t width = descent->course->architecture->layers[0].inputs;
    for (size_t row = 0; row < rows; row++)
        memcpy(descent->inputs + row * width, examples->vectors + members[row] * width,
               width * sizeof *descent->inputs);
    pass_forward(descent->pass, descent->parameters, descent->inputs, rows);
}

static void update(Descent *descent, float rate)
{
    const Course *course = descent->course;
    if (descent->next == 0)
        random_shuffle(&descent->random, descent->order, descent->training_count,
                       sizeof *descent->order);
    const uint32_t *members = descent->order + descent->next;
    size_t rows = MIN((size_t)course->schedule.batch, descent->training_count - descent->next);
    descent->next = (descent->next + rows) % descent->training_count;
    forward(descent, members, rows);
    for (size_t row = 0; row < rows; row++) {
        /* Beyond this the slope would be denormal, which is slow. */
        float chance = 1 / (1 + expf(-CLAMP(pass_logit(descent->pass, row), -20, 20)));
        descent->slopes[row] = (chance - (float)example_is_bad(course->examples, members[row])) *
                               weight_of(course, members[row]) /
                               (descent->mean_weight * (float)course->schedule.batch);
    }
    pass_backward(descent->pass, descent->parameters, descent->inputs, rows, descent->slopes,
                  descent->optimiser->gradient);
    optimiser_update(descent->optimiser, descent->parameters, rate, (float)course->schedule.decay);
}

static void train_epoch(Descent *descent, float rate)
{
    size_t batch = descent->course->schedule.batch;
    size_t updates = (descent->training_count + batch - 1) / batch;
    if (descent->course->schedule.patience)
        updates = MIN(updates, LONGEST_EPOCH);
    for (updates = MAX(updates, LEAST_EPOCH); updates > 0; updates--)
        update(descent, rate);
}

/* The logistic loss of the examples that are held out. `logits` may be null. */
static double validate(Descent *descent, float *logits)
{
    const Course *course = descent->course;
    size_t count = course->examples->count, batch = course->schedule.batch;
    double loss = 0;
    for (size_t start = descent->training_count; start < count; start += batch) {
        size_t rows = MIN(batch, count - start);
        forward(descent, descent->order + start, rows);
        for (size_t row = 0; row < rows; row++) {
            size_t example = descent->order[start + row];
            double logit = pass_logit(descent->pass, row);
            double against = example_is_bad(course->examples, example) ? -logit : logit;
            loss += weight_of(course, example) * (MAX(against, 0) + log1p(exp(-fabs(against))));
            if (logits)
                logits[example] = (float)logit;
        }
    }
    return loss;
}

static void train_to_the_end(Descent *descent)
{
    const Schedule *schedule = &descent->course->schedule;
    const Job *job = descent->course->job;
    for (int64_t epoch = 0; epoch < schedule->epochs; epoch++) {
        double progress = ((double)epoch + 0.5) / (double)schedule->epochs;
        job_progress(job, "training the network", progress);
        train_epoch(descent, (float)schedule->rate * learning_rate_share(progress));
        if (job_should_stop(job))
            break;
    }
}

/* Returns false if no epoch had a finite loss. */
static bool train_while_improving(Descent *descent, float *best)
{
    const Schedule *schedule = &descent->course->schedule;
    const Job *job = descent->course->job;
    size_t bytes = descent->optimiser->count * sizeof *best;
    double least = INFINITY;
    for (int64_t epoch = 0, waited = 0; epoch < schedule->epochs && waited < schedule->patience;
         epoch++) {
        job_progress(job, "training the network", (double)epoch / (double)schedule->epochs);
        train_epoch(descent, (float)schedule->rate);
        double loss = validate(descent, nullptr);
        waited = loss < GAINFUL_SHARE * least ? 0 : waited + 1;
        if (loss < least) {
            least = loss;
            memcpy(best, descent->parameters, bytes);
        }
        if (job_should_stop(job))
            break;
    }
    memcpy(descent->parameters, best, bytes);
    return isfinite(least);
}

static void divide_examples(Descent *descent, unsigned fold)
{
    const Course *course = descent->course;
    size_t end = course->examples->count;
    double total = 0;
    for (size_t example = 0; example < course->examples->count; example++)
        if (course->schedule.patience && course->examples->folds[example] == fold) {
            descent->order[--end] = example;
        } else {
            descent->order[descent->training_count++] = example;
            total += weight_of(course, example);
        }
    descent->mean_weight = (float)(total / (double)MAX(descent->training_count, 1));
}

static bool all_finite(const float *values, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (!isfinite(values[index]))
            return false;
    return true;
}

bool descend(const Course *course, unsigned fold, float *parameters, float *logits,
             whyseq_error **error)
{
    const Architecture *architecture = course->architecture;
    size_t batch = course->schedule.batch, size = architecture->parameter_count;
    g_autoptr(Optimiser) optimiser = optimiser_new(size, error);
    g_autofree float *best = allocate_large(size, sizeof *best, "the network", error);
    g_autofree float *inputs =
        allocate_large(batch * architecture->layers[0].inputs, sizeof *inputs, "a batch", error);
    if (!optimiser || !best || !inputs)
        return false;
    g_autoptr(Pass) pass = pass_new(architecture, batch);
    g_autofree uint32_t *order = g_new(uint32_t, course->examples->count);
    g_autofree float *slopes = g_new(float, batch);
    Descent descent = {.course = course,
                       .order = order,
                       .random = random_new(course->job->seed, fold),
                       .pass = pass,
                       .optimiser = optimiser,
                       .parameters = parameters,
                       .inputs = inputs,
                       .slopes = slopes};
    divide_examples(&descent, fold);
    if (descent.training_count == 0)
        return true;
    network_initialise(architecture, course->examples->map->count, &descent.random, parameters);
    bool finite = true;
    if (descent.training_count == course->examples->count)
        train_to_the_end(&descent);
    else
        finite = train_while_improving(&descent, best);
    if (!finite || !all_finite(parameters, size))
        return fail(error, WHYSEQ_ERROR_USAGE,
                    "the network's weights overflowed; lower net.rate or net.decay, or let "
                    "net.scale scale the columns");
    validate(&descent, logits);
    return true;
}
