#include "learn/ensemble/combination.h"

#include <math.h>

enum {
    LEVELS = 200 /* Of the scores, in the search for a threshold. */
};

static Judgement vote_of(Votes votes, size_t member, size_t run)
{
    Judgement judgement = votes.judgements[member * votes.run_count + run];
    if (isnan(judgement.score))
        judgement.score = verdict_is_bad(judgement.verdict);
    return judgement;
}

bool combination_can_judge(const Combination *combination, Votes votes, size_t run)
{
    for (size_t member = 0; member < combination->count; member++)
        if (vote_of(votes, member, run).verdict == WHYSEQ_UNKNOWN)
            return false;
    return true;
}

size_t combination_leader(const Combination *combination)
{
    size_t leader = 0;
    for (size_t member = 1; member < combination->count; member++)
        if (combination->weights[member] > combination->weights[leader])
            leader = member;
    return leader;
}

/* The product of votes of +1 (pass) and -1 is their parity. Its score is the chance of an odd
 * number of bad votes. */
static double multiply(const Combination *combination, Votes votes, size_t run, bool *bad)
{
    double expected = 1;
    *bad = false;
    for (size_t member = 0; member < combination->count; member++) {
        Judgement vote = vote_of(votes, member, run);
        expected *= 1 - 2.0 * vote.score;
        *bad ^= verdict_is_bad(vote.verdict);
    }
    return (1 - expected) / 2;
}

/* The mean score, weighted or not. The votes decide, unless scores are asked for or they tie. */
static double add(const Combination *combination, Votes votes, size_t run, bool *bad)
{
    bool weighted = combination->combiner == COMBINE_WEIGHTED;
    double score = 0, balance = 0;
    for (size_t member = 0; member < combination->count; member++) {
        Judgement vote = vote_of(votes, member, run);
        double weight = weighted ? combination->weights[member] : 1 / (double)combination->count;
        score += weight * vote.score;
        balance += verdict_is_bad(vote.verdict) ? weight : -weight;
    }
    bool scores_decide = (weighted && combination->by_score) || fabs(balance) < 1e-9;
    *bad = scores_decide ? score > combination->threshold : balance > 0;
    return CLAMP(score, 0, 1);
}

/* The vote that gives a bad verdict its kind and step: the quoted member's, else the weightiest. */
static Judgement find_accusation(const Combination *combination, Votes votes, size_t run,
                                 size_t quoted)
{
    Judgement accusation = {combination->bad_verdict, .rule = NO_RULE};
    double heaviest = -1;
    for (size_t member = 0; member < combination->count; member++) {
        Judgement vote = vote_of(votes, member, run);
        if (verdict_is_bad(vote.verdict) && member == quoted)
            return vote;
        if (verdict_is_bad(vote.verdict) && combination->weights[member] > heaviest) {
            heaviest = combination->weights[member];
            accusation = (Judgement){vote.verdict, .step = vote.step, .rule = NO_RULE};
        }
    }
    return accusation;
}

Judgement combination_judge(const Combination *combination, Votes votes, size_t run, size_t quoted)
{
    if (combination->combiner == COMBINE_MAX)
        return vote_of(votes, combination_leader(combination), run);
    bool bad;
    double score = combination->combiner == COMBINE_PRODUCT
                       ? multiply(combination, votes, run, &bad)
                       : add(combination, votes, run, &bad);
    Judgement judgement = bad ? find_accusation(combination, votes, run, quoted)
                              : (Judgement){WHYSEQ_PASS, .rule = NO_RULE};
    judgement.score = (float)score;
    return judgement;
}

/* A weight is the member's accuracy above the majority baseline. Accuracy itself would not do:
 * where few runs are bad, a member that learned nothing has nearly as much as the best. */
static void fit_weights(Combination *combination, const Run *runs, Votes votes)
{
    double right[MOST_MEMBERS] = {}, classes[2] = {};
    for (size_t run = 0; run < votes.run_count; run++) {
        if (!combination_can_judge(combination, votes, run))
            continue;
        bool bad = verdict_is_bad(runs[run].verdict);
        classes[bad]++;
        for (size_t member = 0; member < combination->count; member++)
            right[member] += verdict_is_bad(vote_of(votes, member, run).verdict) == bad;
    }
    double baseline = MAX(classes[0], classes[1]), merits[MOST_MEMBERS], total = 0;
    for (size_t member = 0; member < combination->count; member++) {
        /* Positive and still increasing at the baseline and below it. */
        double gain = right[member] - baseline;
        merits[member] = gain > 0 ? gain + 1 : 1 / (1 - gain);
        total += merits[member];
    }
    for (size_t member = 0; member < combination->count; member++)
        combination->weights[member] = (float)(merits[member] / total);
}

/* For calibrated scores, F1 is highest at a threshold of half that highest F1, which is steadier
 * than where the held-out F1 happens to peak. It is raised if it would not beat the baseline. */
static double fit_threshold(const Combination *combination, const Run *runs, Votes votes)
{
    /* The runs that a threshold at each level flags, wrongly and rightly. */
    double alarms[LEVELS + 1] = {}, caught[LEVELS + 1] = {};
    for (size_t run = 0; run < votes.run_count; run++) {
        bool flagged;
        if (!combination_can_judge(combination, votes, run))
            continue;
        size_t level = (size_t)(add(combination, votes, run, &flagged) * LEVELS);
        (verdict_is_bad(runs[run].verdict) ? caught : alarms)[level]++;
    }
    for (size_t level = LEVELS; level > 0; level--) {
        alarms[level - 1] += alarms[level];
        caught[level - 1] += caught[level];
    }
    double passing = alarms[0], bad = caught[0], best_f1 = 0;
    for (size_t level = 0; level <= LEVELS; level++)
        best_f1 = MAX(best_f1, 2 * caught[level] / (bad + alarms[level] + caught[level] + 1));
    size_t level = (size_t)(best_f1 / 2 * LEVELS);
    while (level < LEVELS / 2 && alarms[level] + bad - caught[level] >= MIN(passing, bad))
        level++;
    return (double)level / LEVELS;
}

void combination_fit(Combination *combination, const Run *runs, Votes votes)
{
    combination->threshold = 0.5;
    fit_weights(combination, runs, votes);
    if (combination->combiner == COMBINE_WEIGHTED && combination->by_score)
        combination->threshold = fit_threshold(combination, runs, votes);
}
