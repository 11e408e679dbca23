#include "model/oracle.h"

void oracle_counter_tally(OracleCounter *counter, const Query *query)
{
    counter->verdict_counts[query->verdict]++;
    if (!counter->tallies)
        return;
    bool marked = query_blocked_step(query) > 0;
    size_t tried = marked ? query->step : query->length;
    for (size_t index = 0; index < tried; index++)
        counter->tallies[query->events[index]].tried++;
    if (marked)
        counter->tallies[query->events[tried - 1]].blocked++;
}

/* How many of the queries the budgets allow. */
static size_t affordable(OracleCounter *counter, const Query *queries, size_t count)
{
    if (job_should_stop(counter->job)) {
        counter->spent = "it was told to stop";
        return 0;
    }
    uint64_t steps = counter->steps;
    for (size_t index = 0; index < count; index++) {
        steps += queries[index].length;
        if (counter->queries + index >= counter->query_limit)
            counter->spent = "it reached the limit of queries";
        else if (steps > counter->step_limit)
            counter->spent = "it reached the limit of steps";
        if (counter->spent)
            return index;
    }
    return count;
}

static bool answer_counted(Oracle *oracle, Query *queries, size_t count, whyseq_error **error)
{
    OracleCounter *counter = (OracleCounter *)oracle;
    count = affordable(counter, queries, count);
    if (count && !counter->inner->answer(counter->inner, queries, count, error))
        return false;
    for (size_t index = 0; index < count; index++) {
        if (!queries[index].verdict) {
            counter->spent = "the system answered no more queries";
            continue;
        }
        counter->queries++;
        counter->steps += queries[index].length;
        oracle_counter_tally(counter, &queries[index]);
    }
    return true;
}

OracleCounter oracle_counter(Oracle *inner, uint64_t query_limit, uint64_t step_limit,
                             const Job *job)
{
    return (OracleCounter){.oracle = {answer_counted},
                           .inner = inner,
                           .job = job,
                           .query_limit = query_limit,
                           .step_limit = step_limit};
}

static bool answer_predicted(Oracle *oracle, Query *queries, size_t count,
                             [[maybe_unused]] whyseq_error **error)
{
    const ModelOracle *teacher = (const ModelOracle *)oracle;
    g_autofree Run *runs = g_new(Run, count);
    g_autofree Judgement *judgements = g_new(Judgement, count);
    for (size_t index = 0; index < count; index++)
        runs[index] = (Run){queries[index].events, (uint32_t)queries[index].length};
    model_predict(teacher->model, runs, count, teacher->threads, judgements);
    for (size_t index = 0; index < count; index++) {
        queries[index].verdict = judgements[index].verdict;
        queries[index].step = judgements[index].step;
    }
    return true;
}

ModelOracle oracle_from_model(const Model *model, int threads)
{
    return (ModelOracle){{answer_predicted}, model, threads};
}
