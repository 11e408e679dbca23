#include "eval/experiment.h"

#include <math.h>
#include <stdatomic.h>

#include "base/compare.h"
#include "model/quality.h"
#include "model/trained.h"
#include "runs/spelling.h"

enum {
    MOST_SUSPECTS = 20,
    STEPS_SHOWN = 20
};
static const double CONFIDENT = 0.95;

typedef struct {
    const Run *run;
    const Alphabet *alphabet;
    Judgement judgement;
} Suspect;

/* One learner on one exam. */
typedef struct {
    size_t setup;
    whyseq_quality quality;
    double seconds;
} Result;

/* One learner on one trial. */
typedef struct {
    const Trial *trial;
    GArray *results;  /* Result, one an exam. */
    GArray *suspects; /* Suspect; null if this task names none. */
    double seconds;
    bool stopped;
    whyseq_error *error;
} Task;

typedef struct {
    const Experiment *experiment;
    Task *tasks; /* By trial, then by learner. */
    size_t task_count, learner_count;
    int threads_each;
    atomic_size_t done;
    atomic_bool failed;
} Workshop;

static double seconds_since(gint64 start)
{
    return (double)(g_get_monotonic_time() - start) / 1e6;
}

static double confidence(const Judgement *judgement)
{
    return verdict_is_bad(judgement->verdict) ? judgement->score : 1 - judgement->score;
}

static void sit_exam(Task *task, const whyseq_model *trained, const Exam *exam, int threads)
{
    const Dataset *runs = exam->runs;
    g_autofree Judgement *judgements = g_new(Judgement, runs->count);
    gint64 start = g_get_monotonic_time();
    trained_judge(trained, runs, threads, judgements);
    Result result = {exam->setup, .seconds = seconds_since(start)};
    for (size_t index = 0; index < runs->count; index++) {
        Suspect suspect = {&runs->runs[index], runs->alphabet, judgements[index]};
        quality_add(&result.quality, suspect.run, &suspect.judgement);
        if (task->suspects && confidence(&suspect.judgement) >= CONFIDENT &&
            verdict_is_bad(suspect.run->verdict) != verdict_is_bad(suspect.judgement.verdict))
            g_array_append_val(task->suspects, suspect);
    }
    g_array_append_val(task->results, result);
}

static bool is_cancelled(void *job)
{
    return job_is_cancelled(job);
}

static void perform(void *context, size_t index, [[maybe_unused]] int worker)
{
    Workshop *workshop = context;
    const Experiment *experiment = workshop->experiment;
    Task *task = &workshop->tasks[index];
    if (workshop->failed || job_is_cancelled(experiment->job))
        return;
    whyseq_control control = {.seed = experiment->job->seed + task->trial->repeat,
                              .threads = workshop->threads_each,
                              .time_limit = experiment->time_limit,
                              .should_stop = is_cancelled,
                              .user_data = (void *)experiment->job};
    g_auto(Job) job = job_begin(&control);
    job.quiet = true;
    Recipe recipe = {experiment->specs[index % workshop->learner_count], experiment->settings,
                     experiment->catalog, &job};
    gint64 start = g_get_monotonic_time();
    g_autoptr(whyseq_model) trained = trained_learn(task->trial->train, &recipe, &task->error);
    task->seconds = seconds_since(start);
    task->stopped = job_was_stopped(&job);
    if (!trained)
        workshop->failed = true;
    for (size_t exam = 0; trained && exam < task->trial->exams->len; exam++)
        sit_exam(task, trained, &g_array_index(task->trial->exams, Exam, exam), job.threads);
    job_progress(experiment->job, "evaluating",
                 (double)++workshop->done / (double)workshop->task_count);
}

typedef struct {
    double count, sum, squares;
} Spread;

static void spread_add(Spread *spread, double value)
{
    if (!isnan(value))
        *spread = (Spread){spread->count + 1, spread->sum + value, spread->squares + value * value};
}

static double standard_deviation(Spread spread)
{
    double excess = spread.squares - spread.sum * spread.sum / spread.count;
    return spread.count > 1 ? sqrt(MAX(excess, 0) / (spread.count - 1)) : NAN;
}

static Measurement measure(const Workshop *workshop, size_t setup, size_t learner)
{
    Measurement measurement = {};
    Spread accuracy = {}, f1 = {};
    for (size_t index = learner; index < workshop->task_count; index += workshop->learner_count) {
        const Task *task = &workshop->tasks[index];
        for (size_t exam = 0; exam < task->results->len; exam++) {
            const Result *result = &g_array_index(task->results, Result, exam);
            if (result->setup != setup)
                continue;
            quality_merge(&measurement.quality, &result->quality);
            whyseq_scores scores = whyseq_quality_scores(&result->quality);
            spread_add(&accuracy, scores.accuracy);
            spread_add(&f1, scores.f1);
            measurement.trials++;
            measurement.stopped += task->stopped;
            measurement.train_runs += (double)task->trial->train->count;
            measurement.learn_seconds += task->seconds;
            measurement.predict_seconds += result->seconds;
        }
    }
    measurement.train_runs /= (double)measurement.trials;
    measurement.learn_seconds /= (double)measurement.trials;
    measurement.predict_seconds /= (double)measurement.trials;
    measurement.accuracy_spread = standard_deviation(accuracy);
    measurement.f1_spread = standard_deviation(f1);
    return measurement;
}

static void gather_measurements(const Workshop *workshop, Evaluation *evaluation)
{
    const GArray *setups = workshop->experiment->plan->setups;
    size_t stopped = 0;
    for (size_t index = 0; index < setups->len * workshop->learner_count; index++) {
        size_t setup = index / workshop->learner_count, learner = index % workshop->learner_count;
        Measurement measurement = measure(workshop, setup, learner);
        GStringChunk *text = evaluation->text;
        measurement.learner =
            g_string_chunk_insert_const(text, workshop->experiment->specs[learner]);
        measurement.train =
            g_string_chunk_insert_const(text, g_array_index(setups, Setup, setup).train);
        measurement.test =
            g_string_chunk_insert_const(text, g_array_index(setups, Setup, setup).test);
        if (measurement.trials)
            g_array_append_val(evaluation->measurements, measurement);
        stopped += measurement.stopped;
    }
    if (workshop->done < workshop->task_count)
        evaluation_add_note(evaluation, "interrupted after %zu of %zu trainings",
                            (size_t)workshop->done, workshop->task_count);
    if (stopped)
        evaluation_add_note(evaluation,
                            "some trainings stopped early and gave their best model so far");
}

static int compare_suspects(const void *left_item, const void *right_item)
{
    double left = confidence(&((const Suspect *)left_item)->judgement);
    double right = confidence(&((const Suspect *)right_item)->judgement);
    return COMPARE(right, left);
}

static void gather_suspects(const Workshop *workshop, Evaluation *evaluation)
{
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Suspect));
    for (const Task *task = workshop->tasks; task < workshop->tasks + workshop->task_count; task++)
        if (task->suspects)
            g_array_append_vals(all, task->suspects->data, task->suspects->len);
    g_array_sort(all, compare_suspects);
    for (size_t index = 0; index < MIN(all->len, MOST_SUSPECTS); index++) {
        const Suspect *suspect = &g_array_index(all, Suspect, index);
        Run shown = *suspect->run;
        shown.length = MIN(shown.length, STEPS_SHOWN);
        g_autoptr(GString) place = g_string_new(nullptr), events = g_string_new(nullptr);
        run_append_place(place, &shown);
        run_append_events(events, &shown, suspect->alphabet);
        g_string_append(events, shown.length < suspect->run->length ? " ..." : "");
        SuspectLabel label = {.place = g_string_chunk_insert(evaluation->text, place->str),
                              .events = g_string_chunk_insert(evaluation->text, events->str),
                              .recorded = shown.verdict,
                              .predicted = suspect->judgement.verdict,
                              .score = suspect->judgement.score};
        g_array_append_val(evaluation->suspects, label);
    }
}

static Task task_new(const Plan *plan, size_t trial_index, size_t learner)
{
    const Trial *trial = &g_array_index(plan->trials, Trial, trial_index);
    bool names_suspects = plan->kind == EVALUATION_COMPARISON && learner == 0 && trial->repeat == 0;
    return (Task){trial, g_array_new(false, false, sizeof(Result)),
                  names_suspects ? g_array_new(false, false, sizeof(Suspect)) : nullptr};
}

Evaluation *experiment_run(const Experiment *experiment, whyseq_error **error)
{
    const Plan *plan = experiment->plan;
    size_t learner_count = g_strv_length((char **)experiment->specs);
    size_t task_count = plan->trials->len * learner_count;
    g_autofree Task *tasks = g_new(Task, task_count);
    for (size_t index = 0; index < task_count; index++)
        tasks[index] = task_new(plan, index / learner_count, index % learner_count);

    /* Whole trainings are the cheapest way to share the cores, when there are enough of them. */
    int threads = experiment->job->threads;
    bool side_by_side = task_count >= 2 * (size_t)threads;
    Workshop workshop = {.experiment = experiment,
                         .tasks = tasks,
                         .task_count = task_count,
                         .learner_count = learner_count,
                         .threads_each = side_by_side ? 1 : threads};
    parallel_for(side_by_side ? threads : 1, task_count, perform, &workshop);

    Evaluation *evaluation = workshop.failed ? nullptr : evaluation_new(plan->kind);
    if (evaluation) {
        gather_measurements(&workshop, evaluation);
        gather_suspects(&workshop, evaluation);
    }
    for (Task *task = tasks; task < tasks + task_count; task++) {
        if (task->error)
            fail_with(error, task->error);
        g_array_unref(task->results);
        g_clear_pointer(&task->suspects, g_array_unref);
    }
    return evaluation;
}
