#include "learn/rules/search/search.h"

#include <math.h>

#include "learn/rules/search/assemble.h"
#include "learn/rules/search/trials.h"

/* Iterated local search within one focus. */
typedef struct {
    Scorer *scorer;
    Random random;
    Draft current, best;
    double current_total, best_total;
    double effort;
    unsigned failures[FOCUS_EVENTS]; /* Trials since one for that guard last gained. */
} Walk;

static int32_t misjudged(const Tally *tally)
{
    int32_t count = 0;
    for (unsigned rule = 0; rule <= MAX_RULES; rule++)
        count += MIN(tally->blocked[rule], tally->tried[rule] - tally->blocked[rule]);
    return count;
}

/* How much a guard deserves the next trial: more if it explains little, less after failures. */
static double promise(const Walk *walk, unsigned event)
{
    const ScoredGuard *guard = &walk->scorer->guards[event];
    double patience = MIN(100 + 50 * misjudged(&guard->tally), 1000) * fmax(walk->effort, 0.3);
    if (walk->failures[event] >= patience)
        return 0;
    return pow(guard->outcome_price + guard->price, 0.5) / (50 + walk->failures[event]);
}

/* -1 once no guard deserves one. */
static int choose_guard(Walk *walk)
{
    int chosen = -1;
    double sum = 0;
    FOR_EACH_MEMBER (event, walk->scorer->guarded) {
        double weight = promise(walk, event);
        sum += weight;
        if (random_real(&walk->random) * sum < weight)
            chosen = event;
    }
    return chosen;
}

static void take_step(Walk *walk, unsigned event, double temperature)
{
    Scorer *scorer = walk->scorer;
    run_trial(scorer, event, &walk->random);
    walk->failures[event]++;
    if (scorer->total < walk->best_total - LEAST_GAIN) {
        walk->failures[event] = 0;
        walk->best = scorer->draft;
        walk->best_total = scorer->total;
    }
    if (scorer->total <= walk->current_total - temperature * log(1 - random_real(&walk->random))) {
        walk->current = scorer->draft;
        walk->current_total = scorer->total;
    } else {
        scorer->draft = walk->current;
        scorer_settle(scorer);
    }
}

/* Grows with the root of each guard's steps: more cases slow a trial, but also guide it better. */
static double work_allowed(const Scorer *scorer, const Cases *cases, double effort)
{
    double size = 0;
    FOR_EACH_MEMBER (event, scorer->guarded) {
        const GArray *slices = scorer->guards[event].slices;
        double vectors = 0;
        for (unsigned index = 0; index < slices->len; index++)
            vectors += g_array_index(slices, Slice, index).depth;
        size += sqrt(vectors);
    }
    return effort * 2.5e7 * size * sqrt(16.0 / MAX(cases->guarded_count, 16));
}

typedef struct {
    const Cases *cases;
    const GArray *focuses;
    const SearchOptions *options;
    const Job *job;
    Draft *drafts; /* For a batch of focuses. */
    size_t first;
} Search;

static void search_focus(void *context, size_t place, int worker G_GNUC_UNUSED)
{
    const Search *search = context;
    size_t index = search->first + place;
    g_autoptr(Scorer) scorer = scorer_new(
        search->cases, &g_array_index(search->focuses, Focus, index), search->options->simplicity);
    g_autofree Walk *walk = g_new0(Walk, 1);
    walk->scorer = scorer;
    walk->random = random_new(search->job->seed, index);
    walk->current_total = walk->best_total = scorer->total;
    walk->effort = search->options->effort;
    double allowed = work_allowed(scorer, search->cases, walk->effort), done = 0;
    for (int event;
         done < 1 && (event = choose_guard(walk)) >= 0 && !job_should_stop(search->job);) {
        take_step(walk, event, 1 * (1 - done));
        done = scorer->tallying.work / allowed;
        if (search->focuses->len == 1)
            job_progress(search->job, "finding guards", fmin(done, 1));
    }
    scorer->draft = walk->best;
    scorer_settle(scorer);
    widen_counters(scorer);
    search->drafts[place] = scorer->draft;
}

GuardSet *search_guards(const Dataset *runs, const SearchOptions *options, const Job *job)
{
    enum {
        BATCH = 64
    };
    g_autoptr(Cases) cases = cases_collect(runs);
    g_autoptr(GArray) focuses = focuses_choose(cases);
    g_autofree Draft *drafts = g_new(Draft, MIN(focuses->len, BATCH));
    Search search = {cases, focuses, options, job, drafts};
    Assembly *assembly = assembly_new(cases->event_count);
    for (; search.first < focuses->len && !job_should_stop(job); search.first += BATCH) {
        size_t count = MIN(BATCH, focuses->len - search.first);
        job_progress(job, "finding guards", (double)search.first / focuses->len);
        parallel_for(job->threads, count, search_focus, &search);
        for (size_t place = 0; place < count; place++)
            assembly_add(assembly, &g_array_index(focuses, Focus, search.first + place),
                         &drafts[place]);
    }
    return assembly_finish(assembly);
}
