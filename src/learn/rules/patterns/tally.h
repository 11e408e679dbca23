/* Weights of good and bad runs, and measures of how well a rule separates the two. */
#pragma once

/* Total weights, indexed by `bad`. */
typedef struct {
    float of[2];
} Tally;

/* How well a split into `inside` and the rest of `total` separates the outcomes (chi-square). */
static inline float split_gain(float inside_good, float inside_bad, Tally total)
{
    float inside = inside_good + inside_bad, all = total.of[false] + total.of[true];
    float lead = inside_bad - inside_good, all_lead = total.of[true] - total.of[false];
    return lead * lead / (inside + 1) + (all_lead - lead) * (all_lead - lead) / (all - inside + 1) -
           all_lead * all_lead / (all + 1);
}

/* Of these numbers of runs under their own rates, in nats. */
float log_likelihood(float good, float bad);
/* What a split adds to that. */
float likelihood_gain(float inside_good, float inside_bad, Tally total);

/* Of one run's outcome, given the chance that it is bad. */
float outcome_log_likelihood(bool bad, float chance);

/* The F1 of calling the `flagged` part of `total` bad. */
static inline float tally_f1(Tally flagged, Tally total)
{
    float sum = flagged.of[true] + flagged.of[false] + total.of[true];
    return sum > 0 ? 2 * flagged.of[true] / sum : 0;
}
