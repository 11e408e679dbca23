#include "learn/rules/search/search.h"

#include <math.h>

#include "base/compare.h"
#include "learn/rules/search/assemble.h"
#include "learn/rules/search/finish.h"
#include "learn/rules/search/walk.h"

enum {
    RUNNERS = 16,
    FOCUSES_AT_ONCE = 64,
    USUAL_GUARDS = 16, /* With more guarded events than this, each gets less work. */
    MOST_COPIES = 4,   /* Of one run. */
    FEW_RUNS = 100,    /* With fewer, rules are cheaper. */
};
constexpr double WORK_A_HEAT = 8e6;
constexpr double TEMPERATURE = 2.0;

/* Grows with the root of each guard's steps, since more cases slow a trial but also guide it
 * better. Guards that explain their cases already get less, and so do those of a very large
 * alphabet. */
static double work_allowed(const Scorer *scorer, const Cases *cases)
{
    double size = 0;
    FOR_EACH_MEMBER (event, scorer->guarded) {
        const GArray *slices = scorer->guards[event].slices;
        double vectors = 0;
        for (unsigned index = 0; index < slices->len; index++)
            vectors += g_array_index(slices, Slice, index).depth;
        size += sqrt(vectors) * fmin(0.25 + scorer->guards[event].outcome_price / 40, 1);
    }
    return WORK_A_HEAT * size *
           sqrt((double)USUAL_GUARDS / MAX(cases->guarded_count, USUAL_GUARDS));
}

typedef struct {
    const Cases *cases;
    const GArray *focuses;
    const SearchOptions *options;
    const Job *job;
    Draft *drafts; /* For a batch of focuses. */
    size_t first;
} Search;

typedef struct {
    Draft draft;
    double total;
} Runner;

/* Walks end in very different optima, so several start, and each heat drops the worse half. The
 * rest go on, and may borrow parts from all the others. */
typedef struct {
    const Search *search;
    const Focus *focus;
    Runner runners[RUNNERS]; /* The best first. */
    Draft donors[RUNNERS];
    unsigned heat, running;
    uint64_t seed;
} Race;

static void run_heat(void *context, size_t place, [[maybe_unused]] int worker)
{
    Race *race = context;
    const SearchOptions *options = race->search->options;
    g_autoptr(Scorer) scorer = scorer_new(race->search->cases, race->focus, options->simplicity);
    Random random = random_new(race->seed, race->heat * RUNNERS + place);
    scorer->draft = race->runners[place].draft;
    scorer_settle(scorer);
    Leg leg = {
        .work = options->effort * work_allowed(scorer, race->search->cases) / race->running,
        .patience = fmax(options->effort, 0.3) / race->running,
        .temperature = TEMPERATURE,
        .donors = {race->donors, race->heat ? RUNNERS : 0},
    };
    walk_leg(scorer, &leg, &random, race->search->job);
    if (race->running == 1)
        finish_draft(scorer);
    race->runners[place] = (Runner){scorer->draft, scorer->total};
}

static int shortest_first(const void *left_item, const void *right_item,
                          [[maybe_unused]] void *unused)
{
    const Runner *left = left_item, *right = right_item;
    return COMPARE(left->total, right->total);
}

static void search_focus(void *context, size_t place, [[maybe_unused]] int worker)
{
    const Search *search = context;
    bool is_alone = search->focuses->len == 1;
    g_autofree Race *race = g_new0(Race, 1);
    race->search = search;
    race->focus = &g_array_index(search->focuses, Focus, search->first + place);
    race->seed = random_new(search->job->seed, search->first + place).state;
    for (race->running = RUNNERS; race->running; race->running /= 2, race->heat++) {
        if (job_should_stop(search->job))
            break;
        if (is_alone)
            job_progress(search->job, "finding guards", race->heat / log2(2 * RUNNERS));
        for (unsigned runner = 0; runner < RUNNERS; runner++)
            race->donors[runner] = race->runners[runner].draft;
        parallel_for(is_alone ? search->job->threads : 1, race->running, run_heat, race);
        g_qsort_with_data(race->runners, race->running, sizeof(Runner), shortest_first, nullptr);
    }
    search->drafts[place] = race->runners[0].draft;
}

/* A test that was run again and again is little new evidence, and must not buy rules of its own. */
static Dataset *thin_repeats(const Dataset *runs)
{
    Dataset *thinned = dataset_view(runs);
    for (size_t first = 0, end; first < runs->count; first = end) {
        end = dataset_group_end(runs, first);
        size_t copies = MIN(end - first, MOST_COPIES);
        for (size_t copy = 0; copy < copies; copy++)
            dataset_borrow(thinned,
                           &runs->runs[first + (2 * copy + 1) * (end - first) / (2 * copies)]);
    }
    return thinned;
}

GuardSet *search_guards(const Dataset *runs, const GuardSet *earlier, const SearchOptions *options,
                        const Job *job)
{
    g_autoptr(Dataset) thinned = thin_repeats(runs);
    /* A handful of runs could not pay for any rule at the full price. */
    SearchOptions priced = {options->effort,
                            options->simplicity * CLAMP((double)thinned->count / FEW_RUNS, 0.1, 1)};
    g_autoptr(Cases) cases = cases_collect(thinned, earlier);
    g_autoptr(GArray) focuses = focuses_choose(cases);
    g_autofree Draft *drafts = g_new(Draft, MIN(focuses->len, FOCUSES_AT_ONCE));
    Search search = {
        .cases = cases, .focuses = focuses, .options = &priced, .job = job, .drafts = drafts};
    Assembly *assembly = assembly_new(cases->event_count);
    for (; search.first < focuses->len && !job_should_stop(job); search.first += FOCUSES_AT_ONCE) {
        size_t count = MIN(FOCUSES_AT_ONCE, focuses->len - search.first);
        job_progress(job, "finding guards", (double)search.first / focuses->len);
        parallel_for(count > 1 ? job->threads : 1, count, search_focus, &search);
        for (size_t place = 0; place < count; place++)
            assembly_add(assembly, &g_array_index(focuses, Focus, search.first + place),
                         &drafts[place]);
    }
    return assembly_finish(assembly);
}
