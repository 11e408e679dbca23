/* Logistic regression on the two logits: first over all steps, then for each event with a pull
 * towards that common fit, so that a rare event stays close to it. */
#include "learn/auto/blend.h"

#include "network/chance.h"

enum {
    NEWTON_STEPS = 12,
    TRIALS_TO_TRUST_RULES = 30
};
static const double COMMON_PULL = 2, EVENT_PULL = 25;
static const Blend EVEN = {0.5F, 0.5F, 0}, RULES_ALONE = {0, 1, 0};

void trials_add(GArray *trials, const Committee *committee, const Dataset *runs)
{
    if (committee->meaning.pooled)
        return;
    g_autofree Run *tried = g_new(Run, runs->count + 1);
    size_t steps = 0;
    for (size_t index = 0; index < runs->count; index++) {
        Run run = runs->runs[index];
        steps += run.length = run.verdict == WHYSEQ_BLOCKED ? run.mark : run.length;
        tried[index] = run;
    }
    g_autofree Opinion *opinions = g_new(Opinion, steps + 1);
    committee_opinions(committee, tried, runs->count, opinions);
    const Opinion *opinion = opinions;
    for (const Run *run = tried; run < tried + runs->count; run++)
        for (uint32_t step = 0; step < run->length; step++) {
            Trial trial = {*opinion++, run->events[step], step + 1 == run->mark};
            g_array_append_val(trials, trial);
        }
}

/* Solves three equations, whose matrix is positive definite, into their last column. */
static void solve(double system[3][4])
{
    for (int pivot = 0; pivot < 3; pivot++) {
        for (int column = 3; column >= pivot; column--)
            system[pivot][column] /= system[pivot][pivot];
        for (int row = 0; row < 3; row++)
            for (int column = 3; row != pivot && column >= pivot; column--)
                system[row][column] -= system[row][pivot] * system[pivot][column];
    }
}

static Blend fit(const Trial *trials, size_t count, Blend prior, double pull)
{
    Blend blend = prior;
    for (int round = 0; round < NEWTON_STEPS; round++) {
        double system[3][4] = {{pull, 0, 0, pull * (blend.networks - prior.networks)},
                               {0, pull, 0, pull * (blend.guide - prior.guide)},
                               {0, 0, pull, pull * (blend.bias - prior.bias)}};
        for (const Trial *trial = trials; trial < trials + count; trial++) {
            double inputs[3] = {trial->opinion.networks, trial->opinion.guide, 1};
            double chance = chance_of_logit(blend_opinion(blend, trial->opinion));
            for (int row = 0; row < 3; row++) {
                for (int column = 0; column < 3; column++)
                    system[row][column] += chance * (1 - chance) * inputs[row] * inputs[column];
                system[row][3] += (chance - trial->blocked) * inputs[row];
            }
        }
        solve(system);
        /* Newton's method overshoots where most chances are near 0 or 1, so its steps are bounded.
         */
        double size = MAX(MAX(fabs(system[0][3]), fabs(system[1][3])), fabs(system[2][3]) / 4);
        double share = MIN(1, 0.5 / (1 + round) / MAX(size, 1e-9));
        blend.networks -= (float)(share * system[0][3]);
        blend.guide -= (float)(share * system[1][3]);
        blend.bias -= (float)(share * system[2][3]);
    }
    return blend;
}

/* Rules that were never wrong also hold on runs far longer than these, which networks may not. */
static bool rules_suffice(const Trial *trials, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if ((trials[index].opinion.guide > 0) != trials[index].blocked)
            return false;
    return count >= TRIALS_TO_TRUST_RULES;
}

static int by_event(const void *left, const void *right)
{
    return ((const Trial *)left)->event - ((const Trial *)right)->event;
}

Blend *blends_fit(GArray *trials, size_t event_count)
{
    g_array_sort(trials, by_event);
    const Trial *all = trials->len ? (const Trial *)trials->data : &(Trial){};
    Blend common = fit(all, trials->len, EVEN, COMMON_PULL);
    Blend *blends = g_new(Blend, event_count);
    for (size_t event = 0, first = 0, end = 0; event < event_count; event++, first = end) {
        while (end < trials->len && all[end].event == event)
            end++;
        blends[event] = rules_suffice(all + first, end - first)
                            ? RULES_ALONE
                            : fit(all + first, end - first, common, EVENT_PULL);
    }
    return blends;
}
