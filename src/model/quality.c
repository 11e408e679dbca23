#include "model/quality.h"

#include <math.h>

void quality_add(whyseq_quality *quality, const Run *run, const Judgement *judgement)
{
    quality->confusion[run->verdict][judgement->verdict]++;
    if (run->mark && judgement->step && run->verdict == judgement->verdict) {
        quality->steps_compared++;
        quality->steps_right += run->mark == judgement->step;
    }
}

void quality_merge(whyseq_quality *quality, const whyseq_quality *more)
{
    for (size_t recorded = 0; recorded < WHYSEQ_VERDICT_COUNT; recorded++)
        for (size_t predicted = 0; predicted < WHYSEQ_VERDICT_COUNT; predicted++)
            quality->confusion[recorded][predicted] += more->confusion[recorded][predicted];
    quality->steps_compared += more->steps_compared;
    quality->steps_right += more->steps_right;
}

whyseq_quality quality_of_held_out(const Dataset *runs, const Judgement *judgements)
{
    whyseq_quality quality = {};
    for (size_t index = 0; index < runs->count; index++)
        if (judgements[index].verdict != WHYSEQ_UNKNOWN)
            quality_add(&quality, &runs->runs[index], &judgements[index]);
    return quality;
}

static double share(size_t part, size_t whole)
{
    return whole ? (double)part / (double)whole : NAN;
}

whyseq_scores whyseq_quality_scores(const whyseq_quality *quality)
{
    size_t runs = 0, right = 0, commonest = 0, bad = 0, flagged = 0, caught = 0;
    for (whyseq_verdict recorded = WHYSEQ_PASS; recorded < WHYSEQ_VERDICT_COUNT; recorded++) {
        const size_t *row = quality->confusion[recorded];
        size_t row_flagged = row[WHYSEQ_FAIL] + row[WHYSEQ_BLOCKED];
        size_t row_runs = row[WHYSEQ_UNKNOWN] + row[WHYSEQ_PASS] + row_flagged;
        runs += row_runs;
        right += row[recorded];
        commonest = MAX(commonest, row_runs);
        flagged += row_flagged;
        bad += verdict_is_bad(recorded) ? row_runs : 0;
        caught += verdict_is_bad(recorded) ? row_flagged : 0;
    }
    return (whyseq_scores){.runs = runs,
                           .accuracy = share(right, runs),
                           .precision = share(caught, flagged),
                           .recall = share(caught, bad),
                           .f1 = share(2 * caught, bad + flagged),
                           .step_accuracy = share(quality->steps_right, quality->steps_compared),
                           .baseline = share(commonest, runs)};
}
