#include "suite/shrink.h"

#include "runs/spelling.h"
#include "suite/logbook.h"
#include "suite/reduce.h"
#include "suite/runner.h"

constexpr int LEAST_RUNS_TO_LEARN = 20;

typedef struct {
    int64_t budget;
    RunnerOptions running;
} ShrinkOptions;

const whyseq_option shrink_options[] = {
    {"budget", WHYSEQ_OPTION_INTEGER, "N", "2000", "Most edits to execute for one run",
     offsetof(ShrinkOptions, budget), 1, 1e9},
    JOBS_OPTION(ShrinkOptions),
    TIMEOUT_OPTION(ShrinkOptions),
    {},
};

typedef struct {
    ShrinkOptions options;
    const Job *job;
    Runner *runner;
    Logbook *logbook;
    Reduction reduction;
    size_t executed; /* For the run in hand. */
    whyseq_error *error;
} Shrinker;

/* Executes the runs that the logbook cannot answer. */
static bool test_live(void *context, Run *runs, size_t count)
{
    Shrinker *shrinker = context;
    g_autofree Run *unknown = g_new(Run, count);
    size_t unknown_count = 0;
    for (size_t index = 0; index < count; index++)
        if (!logbook_recall(shrinker->logbook, &runs[index]))
            unknown[unknown_count++] = runs[index];
    if (unknown_count && shrinker->executed >= (size_t)shrinker->options.budget)
        return false;
    unknown_count = MIN(unknown_count, shrinker->options.budget - shrinker->executed);
    shrinker->executed += unknown_count;
    if (!runner_execute(shrinker->runner, unknown, unknown_count, nullptr, nullptr,
                        &shrinker->error))
        return false;
    for (size_t index = 0; index < unknown_count; index++)
        logbook_add(shrinker->logbook, &unknown[index]);
    bool answered = true;
    for (size_t index = 0; index < count; index++)
        answered &= logbook_recall(shrinker->logbook, &runs[index]);
    return answered && !job_was_stopped(shrinker->job);
}

static bool execute_afresh(Shrinker *shrinker, Run *run)
{
    return runner_execute(shrinker->runner, run, 1, nullptr, nullptr, &shrinker->error) &&
           !job_was_stopped(shrinker->job);
}

/* Jumps to the guide's own minimum, if the system agrees that it is bad. */
static void try_guide(Shrinker *shrinker, Event *events, Run *bad)
{
    g_autofree Event *guess_events = g_memdup2(events, (bad->length + 1) * sizeof *events);
    Run guess = {guess_events, bad->length, bad->mark, bad->verdict};
    reduce_by_guide(&shrinker->reduction, guess_events, &guess);
    guess = (Run){guess_events, guess.length};
    if (test_live(shrinker, &guess, 1) && same_trouble(&guess, bad)) {
        memcpy(events, guess_events, guess.length * sizeof *events);
        bad->length = guess.length;
        bad->mark = guess.mark;
    }
}

static void minimise(Shrinker *shrinker, Event *events, Run *bad, const char *place)
{
    uint32_t length = bad->length;
    shrinker->executed = 0;
    logbook_add(shrinker->logbook, bad);
    if (shrinker->reduction.guide)
        try_guide(shrinker, events, bad);
    bool finished = !shrinker->error && reduce_run(&shrinker->reduction, events, bad);
    if (shrinker->error)
        return;
    Run again = *bad;
    if (execute_afresh(shrinker, &again) && !same_trouble(&again, bad))
        job_note(shrinker->job,
                 "%s: the runner answered the shortened run two ways, %s and then %s; check that "
                 "it resets the system between runs",
                 place, whyseq_verdict_name(bad->verdict), whyseq_verdict_name(again.verdict));
    job_note(shrinker->job, "%s: from %u steps to %u, in %zu executions%s", place, length,
             bad->length, shrinker->executed + 2,
             finished ? "" : "; stopped before it was minimal");
}

static void shrink_one(Shrinker *shrinker, const Run *run, Dataset *results)
{
    g_autoptr(GString) place = g_string_new(nullptr);
    run_append_place(place, run);
    g_autofree Event *events = g_new0(Event, run->length + 1);
    for (uint32_t step = 0; step < run->length; step++)
        events[step] = run->events[step];
    Run bad = {events, run->length};
    if (!execute_afresh(shrinker, &bad))
        return;
    bool confirmed = verdict_is_bad(bad.verdict);
    if (!confirmed || (run->verdict != WHYSEQ_UNKNOWN && !same_trouble(&bad, run)))
        job_note(shrinker->job, "%s: not confirmed: the runner answered %s%s", place->str,
                 whyseq_verdict_name(bad.verdict),
                 confirmed ? " in another way than recorded, and that is what is kept"
                           : ", so it is left out");
    if (!confirmed)
        return;
    minimise(shrinker, events, &bad, place->str);
    bad.id = run->id;
    if (!shrinker->error)
        dataset_add(results, &bad, &shrinker->error);
}

static Dataset *shrink_each(Shrinker *shrinker, const Dataset *runs, whyseq_error **error)
{
    g_autoptr(Dataset) results = dataset_new(runs->alphabet);
    for (size_t index = 0; index < runs->count && !job_should_stop(shrinker->job); index++) {
        job_progress(shrinker->job, "shrinking", (double)index / (double)runs->count);
        if (runs->runs[index].verdict != WHYSEQ_PASS)
            shrink_one(shrinker, &runs->runs[index], results);
        if (shrinker->error) {
            fail_with(error, shrinker->error);
            return nullptr;
        }
    }
    if (job_was_stopped(shrinker->job))
        job_note(shrinker->job, "stopped early; the runs that were not reached are left out");
    return g_steal_pointer(&results);
}

Dataset *shrink_runs(const Shrinking *shrinking, const Dataset *runs, whyseq_error **error)
{
    Shrinker shrinker = {.job = shrinking->job};
    if (!whyseq_settings_read(shrinking->settings, shrink_options, &shrinker.options, error))
        return nullptr;
    size_t counts[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(runs, counts);
    if (counts[WHYSEQ_PASS] == runs->count) {
        fail(error, WHYSEQ_ERROR_INPUT,
             "there is nothing to shrink; give runs that fail, are blocked or have no verdict");
        return nullptr;
    }
    g_autoptr(Runner) runner = runner_new(shrinking->runner, shrinker.options.running,
                                          runs->alphabet, shrinking->job, error);
    if (!runner)
        return nullptr;
    g_autoptr(whyseq_model) learned = nullptr;
    if (!shrinking->model && counts[WHYSEQ_PASS] &&
        runs->count - counts[WHYSEQ_UNKNOWN] >= LEAST_RUNS_TO_LEARN) {
        Job quiet = job_part(shrinking->job, shrinking->job->threads);
        Recipe recipe = {.spec = "rules", .catalog = shrinking->catalog, .job = &quiet};
        learned = trained_learn(runs, &recipe, error);
        if (!learned)
            return nullptr;
    }
    g_autoptr(Logbook) logbook = logbook_new();
    shrinker.runner = runner;
    shrinker.logbook = logbook;
    shrinker.reduction = (Reduction){.test = test_live,
                                     .context = &shrinker,
                                     .batch = shrinker.options.running.jobs,
                                     .source = runs,
                                     .guide = learned ? learned : shrinking->model};
    return shrink_each(&shrinker, runs, error);
}
