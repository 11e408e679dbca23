/* The RecordExaminer of examiners.h. */
#include "learn/lstar/examiners.h"

/* Cuts the run where the record or the hypothesis says that it was blocked. */
static bool misjudges(const Dfa *dfa, const Run *run, Query *counterexample)
{
    uint32_t tried = run_tried_length(run);
    uint32_t state = dfa->start;
    uint32_t steps = 0;
    while (steps < tried && dfa->verdicts[state] != WHYSEQ_BLOCKED)
        state = dfa_step(dfa, state, run->events[steps++]);
    *counterexample = (Query){run->events, steps};
    return run->verdict && (dfa->verdicts[state] != run->verdict || (steps < tried && run->mark));
}

static bool find_in_records(Examiner *examiner, const Dfa *hypothesis, Query *counterexample)
{
    RecordExaminer *records = (RecordExaminer *)examiner;
    if (records->state_count != hypothesis->state_count)
        records->fruitless = 0;
    records->state_count = hypothesis->state_count;
    while (records->fruitless < records->count) {
        records->fruitless++;
        if (misjudges(hypothesis, &records->runs[records->position++ % records->count],
                      counterexample))
            return true;
    }
    *counterexample = (Query){};
    return records->next &&
           records->next->find_counterexample(records->next, hypothesis, counterexample);
}

RecordExaminer record_examiner(const Dataset *runs, Examiner *next)
{
    return (RecordExaminer){.examiner = {find_in_records},
                            .runs = runs ? runs->runs : nullptr,
                            .count = runs ? runs->count : 0,
                            .next = next};
}
