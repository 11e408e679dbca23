#include "learn/rules/search/walk.h"

#include <math.h>

typedef struct {
    Scorer *scorer;
    Random *random;
    Draft current, best;
    double current_total, best_total;
    const Leg *leg;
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
    double patience = MIN(200 + 100 * misjudged(&guard->tally), 1500) * walk->leg->patience;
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
        if (random_real(walk->random) * sum < weight)
            chosen = event;
    }
    return chosen;
}

static void take_step(Walk *walk, unsigned event, double temperature)
{
    Scorer *scorer = walk->scorer;
    run_trial(scorer, event, &walk->leg->donors, walk->random);
    walk->failures[event]++;
    if (scorer->total < walk->best_total - LEAST_GAIN) {
        walk->failures[event] = 0;
        walk->best = scorer->draft;
        walk->best_total = scorer->total;
    }
    if (scorer->total <= walk->current_total - temperature * log(1 - random_real(walk->random))) {
        walk->current = scorer->draft;
        walk->current_total = scorer->total;
    } else {
        scorer->draft = walk->current;
        scorer_settle(scorer);
    }
}

void walk_leg(Scorer *scorer, const Leg *leg, Random *random, const Job *job)
{
    g_autofree Walk *walk = g_new0(Walk, 1);
    walk->scorer = scorer;
    walk->random = random;
    walk->leg = leg;
    walk->current = walk->best = scorer->draft;
    walk->current_total = walk->best_total = scorer_settle(scorer);
    uint64_t work_before = scorer->tallying.work;
    for (double done = 0; done < 1 && !job_should_stop(job);) {
        int event = choose_guard(walk);
        if (event < 0)
            break;
        take_step(walk, event, leg->temperature * (1 - done));
        done = (double)(scorer->tallying.work - work_before) / leg->work;
    }
    scorer->draft = walk->best;
    scorer_settle(scorer);
}
