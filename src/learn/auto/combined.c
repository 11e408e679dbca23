#include "learn/auto/combined.h"

#include <math.h>

#include "base/table.h"

enum {
    RUNS_COMPARED = 20000 /* For the shares; the canonical order makes the first a fair sample. */
};

static const Combined *as_combined(const Model *model)
{
    return (const Combined *)model;
}

static const Model *blocking_part(const Combined *combined)
{
    return combined->committee.count ? &combined->committee.model : combined->rules;
}

Combined *combined_new(const Alphabet *alphabet)
{
    Combined *combined = g_new(Combined, 1);
    *combined =
        (Combined){{&auto_learner, alphabet}, .committee = {{&committee_learner, alphabet}}};
    return combined;
}

void combined_free(Model *model)
{
    Combined *combined = (Combined *)model;
    committee_clear(&combined->committee);
    model_free(combined->rules);
    model_free(combined->failure);
    g_free(combined);
}

static int32_t count_rules(const Model *model)
{
    g_autoptr(Explanation) explanation = model_explain(model);
    return (int32_t)explanation->rules->len;
}

static bool fails_first(Judgement blocking, Judgement failure)
{
    return failure.verdict == WHYSEQ_FAIL && failure.step && failure.step < blocking.step;
}

static Judgement *judge_sample(const Model *model, const Training *training, size_t count)
{
    Judgement *judgements = g_new0(Judgement, count + 1);
    if (model)
        model_predict(model, training->runs->runs, count, training->job->threads, judgements);
    return judgements;
}

void combined_finish(Combined *combined, const Training *training)
{
    size_t count = MIN(training->runs->count, RUNS_COMPARED);
    g_autofree Judgement *ruled = judge_sample(combined->rules, training, count);
    g_autofree Judgement *blocking = judge_sample(blocking_part(combined), training, count);
    g_autofree Judgement *failure = judge_sample(combined->failure, training, count);
    double blocked = 0, explained = 0, agreed = 0, votes = 0;
    for (size_t index = 0; index < count; index++) {
        whyseq_verdict recorded = training->runs->runs[index].verdict;
        blocked += blocking[index].verdict == WHYSEQ_BLOCKED;
        explained += blocking[index].rule != NO_RULE;
        agreed += ruled[index].step == blocking[index].step;
        if (fails_first(blocking[index], failure[index]))
            votes += (recorded == WHYSEQ_FAIL) - (recorded == WHYSEQ_BLOCKED);
    }
    combined->failure_stops = votes > 0;
    combined->rule_count = count_rules(combined->rules);
    combined->explained = blocked ? explained / blocked : 1;
    combined->agreement = agreed / (double)MAX(count, 1);
}

json_t *combined_save(const Model *model)
{
    const Combined *combined = as_combined(model);
    return json_pack("{so so* so* sb sf sf}", "rules", model_save(combined->rules), "committee",
                     combined->committee.count ? committee_save(&combined->committee) : nullptr,
                     "failure", combined->failure ? model_save(combined->failure) : nullptr,
                     "failure_stops", combined->failure_stops, "explained", combined->explained,
                     "agreement", combined->agreement);
}

Model *combined_load(const json_t *json, const Loading *loading, whyseq_error **error)
{
    Combined *combined = combined_new(loading->alphabet);
    g_autoptr(Model) model = &combined->model;
    const json_t *committee = json_object_get(json, "committee");
    const json_t *failure = json_object_get(json, "failure");
    combined->committee.guide = combined->rules =
        model_load(json_object_get(json, "rules"), loading, error);
    if (!combined->rules || (!model_state_size(combined->rules) && !fail_field(error, "rules")) ||
        (committee && !committee_load(&combined->committee, committee, error)) ||
        (failure && !(combined->failure = model_load(failure, loading, error))) ||
        !field_real(json, "explained", &combined->explained, error) ||
        !field_real(json, "agreement", &combined->agreement, error))
        return nullptr;
    combined->failure_stops = json_is_true(json_object_get(json, "failure_stops"));
    combined->rule_count = count_rules(combined->rules);
    return g_steal_pointer(&model);
}

/* The judgement of a run, given those of the two parts. The failure's rule is renumbered. */
static Judgement combined_judgement(const Combined *combined, Judgement blocking, Judgement failure)
{
    if (verdict_is_bad(blocking.verdict) &&
        !(combined->failure_stops && fails_first(blocking, failure)))
        return blocking;
    if (failure.rule != NO_RULE)
        failure.rule += combined->rule_count;
    failure.score = blocking.score > failure.score ? blocking.score : failure.score;
    return failure;
}

void combined_predict(const Model *model, const Run *runs, size_t count, Judgement *judgements)
{
    const Combined *combined = as_combined(model);
    model_predict(blocking_part(combined), runs, count, 1, judgements);
    if (!combined->failure)
        return;
    g_autofree Judgement *failures = g_new(Judgement, count + 1);
    model_predict(combined->failure, runs, count, 1, failures);
    for (size_t index = 0; index < count; index++)
        judgements[index] = combined_judgement(combined, judgements[index], failures[index]);
}

void combined_explain(const Model *model, Explanation *explanation)
{
    const Combined *combined = as_combined(model);
    const Model *parts[] = {combined->rules, combined->failure};
    for (size_t index = 0; index < G_N_ELEMENTS(parts); index++)
        if (parts[index] && parts[index]->learner->explain)
            parts[index]->learner->explain(parts[index], explanation);
    size_t networks = combined->committee.count;
    if (networks)
        explanation_add_note(
            explanation,
            "Blocked steps are judged by these rules together with %zu recurrent network%s. The "
            "rules alone give the same answer on %.0f%% of the training runs, and give the reason "
            "for %.0f%% of those that the model finds blocked.",
            networks, plural(networks), floor(100 * combined->agreement),
            floor(100 * combined->explained));
}

const Model *combined_readable_part(const Model *model)
{
    return as_combined(model)->rules;
}

/* A state is that of the blocking part and then, from here, that of the failure part if it steps.
 */
static size_t failure_offset(const Combined *combined)
{
    size_t alignment = alignof(max_align_t);
    return (model_state_size(blocking_part(combined)) + alignment - 1) / alignment * alignment;
}

static size_t failure_size(const Combined *combined)
{
    return combined->failure ? model_state_size(combined->failure) : 0;
}

static size_t state_size(const Model *model)
{
    return failure_offset(as_combined(model)) + failure_size(as_combined(model));
}

static void start(const Model *model, void *state)
{
    const Combined *combined = as_combined(model);
    const Model *blocking = blocking_part(combined), *failure = combined->failure;
    memset(state, 0, state_size(model));
    blocking->learner->stepper->start(blocking, state);
    if (failure_size(combined))
        failure->learner->stepper->start(failure, (char *)state + failure_offset(combined));
}

static Judgement judge(const Model *model, const void *state, Event event)
{
    const Combined *combined = as_combined(model);
    const Model *blocking = blocking_part(combined), *failure = combined->failure;
    Judgement judgement = blocking->learner->stepper->judge(blocking, state, event);
    if (!failure_size(combined))
        return judgement;
    const char *failure_state = (const char *)state + failure_offset(combined);
    return combined_judgement(combined, judgement,
                              failure->learner->stepper->judge(failure, failure_state, event));
}

static void advance(const Model *model, void *state, Event event)
{
    const Combined *combined = as_combined(model);
    const Model *blocking = blocking_part(combined), *failure = combined->failure;
    blocking->learner->stepper->advance(blocking, state, event);
    if (failure_size(combined))
        failure->learner->stepper->advance(failure, (char *)state + failure_offset(combined),
                                           event);
}

const Stepper combined_stepper = {state_size, start, judge, advance};
