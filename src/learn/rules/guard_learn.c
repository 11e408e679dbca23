#include "learn/rules/guard_learn.h"

#include <math.h>

#include "learn/rules/first_marks.h"

/* The share of the effort that a rough search gets. */
constexpr double ROUGH_EFFORT = 0.04;
/* The simplicity at which no rule bends to take in a mislabelled run. */
constexpr int STRICT = 2;
/* A typical price, in nats, of a register, an effect, a guard or a test. */
constexpr double PART_PRICE = 2.5;

enum {
    ROUNDS = 6,
    DRAWS_A_ROUND = 6
};

/* Draws the blocked step of a run in proportion to its chance under the guards. */
static MarkDraw draw_mark(const GuardSet *set, const Run *run, Random *random)
{
    uint8_t values[MAX_REGISTERS];
    guard_set_start(set, values);
    MarkDraw draw = {.reached = 1};
    for (uint32_t step = 0; step < run->length && draw.reached > 1e-9; step++) {
        mark_draw_add(&draw, step + 1, guard_set_judge(set, values, run->events[step]).score,
                      random);
        guard_set_advance(set, values, run->events[step]);
    }
    return draw;
}

/* The runs that guards are learned from. Those from `first_guessed` on came without a mark. */
typedef struct {
    Dataset *runs;
    size_t first_guessed;
    SearchOptions options;
    const Job *job;
    Random random;
} Study;

/* Fits marks and chances to each other. */
static void draw_marks(Study *study, GuardSet *set)
{
    for (unsigned draw = 0; draw < DRAWS_A_ROUND; draw++) {
        for (size_t index = study->first_guessed; index < study->runs->count; index++)
            study->runs->runs[index].mark =
                draw_mark(set, &study->runs->runs[index], &study->random).mark;
        guard_set_weigh(set, study->runs, study->first_guessed);
    }
}

static GuardSet *search_roughly(Study *study, double effort, double simplicity)
{
    Job part = job_part(study->job, study->job->threads);
    part.seed = random_next(&study->random);
    SearchOptions quick = {study->options.effort * effort, study->options.simplicity * simplicity};
    GuardSet *set = search_guards(study->runs, nullptr, &quick, &part);
    guard_set_weigh(set, study->runs, study->first_guessed);
    return set;
}

/* Stochastic expectation-maximisation: quick searches, each from marks drawn under the last. */
static GuardSet *refine_marks(Study *study)
{
    GuardSet *set = nullptr;
    for (unsigned round = 0; round < ROUNDS; round++) {
        job_progress(study->job, "finding the blocked steps", (double)round / ROUNDS);
        /* Vague marks support the true guards only weakly, so at first guards come cheap. */
        g_autoptr(GuardSet) next = search_roughly(study, ROUGH_EFFORT, MIN(0.6 + 0.2 * round, 1));
        if (set && job_should_stop(study->job))
            break;
        guard_set_free(set);
        set = g_steal_pointer(&next);
        draw_marks(study, set);
    }
    return set;
}

/* In nats, of the guards and of the verdicts alone. */
static double description_length(const GuardSet *set, const Dataset *runs)
{
    size_t parts = 0;
    for (size_t index = 0; index < set->register_count; index++)
        parts += 1 + set->registers[index].effect_count;
    for (size_t index = 0; index < set->guard_count; index++)
        parts += 1 + set->guards[index].test_count;
    double length = PART_PRICE * (double)parts;
    Random unused = {};
    for (const Run *run = runs->runs; run < runs->runs + runs->count; run++) {
        double passes = draw_mark(set, run, &unused).reached;
        length -= log(fmax(run->verdict == WHYSEQ_BLOCKED ? 1 - passes : passes, 1e-6));
    }
    return length;
}

/* Two starts, because each has its blind spot: blaming events alone finds what is blocked from the
 * outset, and clues find rare triggers. */
static GuardSet *infer_marks(Study *study)
{
    g_autoptr(GuardSet) empty = guard_set_new(alphabet_size(study->runs->alphabet), 0, 0);
    for (size_t event = 0; event < empty->event_count; event++)
        empty->base_chances[event] = 0.01F;
    guard_set_index(empty);
    draw_marks(study, empty);
    g_autoptr(GuardSet) from_events = refine_marks(study);
    guess_marks(study->runs, study->first_guessed, &study->random, study->job);
    g_autoptr(GuardSet) from_clues = refine_marks(study);
    if (description_length(from_clues, study->runs) < description_length(from_events, study->runs))
        return g_steal_pointer(&from_clues);
    draw_marks(study, from_events);
    return g_steal_pointer(&from_events);
}

/* A blocked run that is labelled `pass` shows many steps as available that were never tried, which
 * could pay for rules of their own. So each run ends where it first gets past a firm guard; and
 * just before, if no other run does so. */
static Dataset *cut_doubtful_runs(const Dataset *runs, const GuardSet *rough)
{
    Dataset *trusted = dataset_view(runs);
    for (size_t index = 0; index < runs->count; index++) {
        Run run = runs->runs[index];
        Judgement judgement;
        guard_set_predict(rough, &run, 1, &judgement);
        const Guard *guard = judgement.step ? &rough->guards[judgement.rule] : nullptr;
        if (guard && guard_is_firm(guard) && judgement.step <= run_available_length(&run))
            run = (Run){.events = run.events,
                        .length = judgement.step - (guard->exceptions == 1),
                        .verdict = WHYSEQ_PASS};
        dataset_borrow(trusted, &run);
    }
    return trusted;
}

static int64_t count_explained(const GuardSet *set)
{
    int64_t count = 0;
    for (size_t index = 0; index < set->blocking_count; index++)
        count += (int64_t)set->guards[index].held - (int64_t)set->guards[index].exceptions;
    return count;
}

/* Takes the runs whose steps are known, and then the blocked ones that have no mark. */
static void gather_runs(Study *study, const Dataset *runs)
{
    size_t counts[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(runs, counts);
    for (int guessed = 0; counts[WHYSEQ_BLOCKED] && guessed < 2; guessed++) {
        study->first_guessed = study->runs->count;
        for (const Run *run = runs->runs; run < runs->runs + runs->count; run++) {
            /* A run that failed at an unknown step may not have tried the steps after it. */
            bool is_vague = run->verdict == WHYSEQ_FAIL && !run->mark && counts[WHYSEQ_PASS];
            if (!is_vague && (run->verdict == WHYSEQ_BLOCKED && !run->mark) == guessed)
                dataset_borrow(study->runs, run);
        }
    }
}

GuardSet *guard_set_learn(const Dataset *runs, const SearchOptions *options, const Job *job)
{
    g_autoptr(Dataset) known = dataset_view(runs);
    Study study = {.runs = known,
                   .options = *options,
                   .job = job,
                   .random = random_new(job->seed, UINT32_MAX)};
    gather_runs(&study, runs);

    g_autoptr(GuardSet) rough = study.first_guessed < known->count
                                    ? infer_marks(&study)
                                    : search_roughly(&study, ROUGH_EFFORT, STRICT);
    g_autoptr(Dataset) trusted = cut_doubtful_runs(known, rough);
    g_autoptr(GuardSet) set = search_guards(trusted, rough, &study.options, job);
    guard_set_weigh(set, known, known->count);
    /* A search that was cut short may not have caught up with the rough one. */
    bool is_behind = job_was_stopped(job) && count_explained(set) < count_explained(rough);
    return is_behind ? g_steal_pointer(&rough) : g_steal_pointer(&set);
}
