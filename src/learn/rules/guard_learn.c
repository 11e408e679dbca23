#include "learn/rules/guard_learn.h"

#include "base/random.h"

enum {
    ROUNDS = 6,
    DRAWS_A_ROUND = 6,
    FEW_RUNS = 100
};

/* Draws the blocked step of a run in proportion to its chance under the guards. */
static uint32_t draw_mark(const GuardSet *set, const Run *run, Random *random)
{
    uint8_t values[MAX_REGISTERS];
    guard_set_start(set, values);
    double reached = 1, sum = 0;
    uint32_t mark = 0;
    for (uint32_t step = 0; step < run->length && reached > 1e-9; step++) {
        double chance = guard_set_judge(set, values, run->events[step]).score;
        sum += reached * chance;
        if (random_real(random) * sum <= reached * chance)
            mark = step + 1;
        reached *= 1 - chance;
        guard_set_advance(set, values, run->events[step]);
    }
    return mark;
}

/* Fits marks and chances to each other. `unmarked` holds positions in `runs`. */
static void draw_marks(GuardSet *set, Dataset *runs, const GArray *unmarked, Random *random)
{
    for (unsigned draw = 0; draw < DRAWS_A_ROUND; draw++) {
        for (unsigned place = 0; place < unmarked->len; place++) {
            Run *run = &runs->runs[g_array_index(unmarked, size_t, place)];
            run->mark = draw_mark(set, run, random);
        }
        guard_set_weigh(set, runs);
    }
}

static GuardSet *search_and_weigh(const Dataset *runs, const SearchOptions *options, const Job *job)
{
    GuardSet *set = search_guards(runs, options, job);
    guard_set_weigh(set, runs);
    return set;
}

/* Stochastic expectation-maximisation: quick searches, each from marks drawn under the last. */
static GuardSet *infer_marks(Dataset *runs, const GArray *unmarked, const SearchOptions *options,
                             const Job *job)
{
    Random random = random_new(job->seed, UINT32_MAX);
    GuardSet *set = guard_set_new(alphabet_size(runs->alphabet), 0, 0);
    for (size_t event = 0; event < set->event_count; event++)
        set->base_chances[event] = 0.01F;
    guard_set_index(set);
    draw_marks(set, runs, unmarked, &random);
    SearchOptions quick = {options->effort / 5, options->simplicity};
    for (unsigned round = 0; round < ROUNDS && !job_should_stop(job); round++) {
        Job part = job_part(job, job->threads);
        part.seed = random_next(&random);
        job_progress(job, "finding the blocked steps", (double)round / ROUNDS);
        guard_set_free(set);
        set = search_and_weigh(runs, &quick, &part);
        draw_marks(set, runs, unmarked, &random);
    }
    return set;
}

GuardSet *guard_set_learn(const Dataset *runs, const SearchOptions *options, const Job *job)
{
    size_t counts[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(runs, counts);
    g_autoptr(Dataset) known = dataset_view(runs);
    g_autoptr(GArray) unmarked = g_array_new(false, false, sizeof(size_t));
    for (size_t index = 0; counts[WHYSEQ_BLOCKED] && index < runs->count; index++) {
        const Run *run = &runs->runs[index];
        /* A run that failed at an unknown step may not have tried the steps after it. */
        if (run->verdict == WHYSEQ_FAIL && !run->mark && counts[WHYSEQ_PASS])
            continue;
        if (run->verdict == WHYSEQ_BLOCKED && !run->mark)
            g_array_append_val(unmarked, known->count);
        dataset_borrow(known, run);
    }
    /* A handful of runs could not pay for any rule at the full price. */
    SearchOptions priced = *options;
    priced.simplicity *= CLAMP((double)known->count / FEW_RUNS, 0.1, 1);
    g_autoptr(GuardSet) rough = unmarked->len ? infer_marks(known, unmarked, &priced, job) : NULL;
    if (rough && job_should_stop(job))
        return g_steal_pointer(&rough);
    return search_and_weigh(known, &priced, job);
}
