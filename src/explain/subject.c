#include "explain/subject.h"

#include "explain/overview.h"
#include "model/machine.h"

/* Building an automaton is not lazy, so even a small bound on searches leaves room for it. */
constexpr int LEAST_PART_LIMIT = 100000;

Subject *subject_new(const whyseq_model *trained, const CheckOptions *options, const Job *job,
                     whyseq_error **error)
{
    g_auto(Overview) overview = overview_new(trained, job);
    if (!overview.finite) {
        fail_unreadable(trained->model, "automaton to search", error);
        return nullptr;
    }
    if (overview.finite != trained->model && !options->rules_only) {
        fail(error, WHYSEQ_ERROR_UNSUPPORTED,
             "rules do not alone decide in this `%s` model, so it cannot be searched. Examine just "
             "its rules with --rules-only, or learn the same runs with --learner rules",
             trained->model->learner->name);
        return nullptr;
    }
    overview_note_part(&overview, overview.finite);
    Subject *subject = g_new(Subject, 1);
    size_t part_count = MAX(overview.finite_rule_count, 1);
    *subject = (Subject){
        .trained = trained,
        .model = overview.finite,
        .state_limit = MAX(options->states, LEAST_PART_LIMIT),
        .by_rule = overview.finite_rule_count > 0,
        .part_count = part_count,
        .parts = g_new0(Dfa *, part_count),
        .events = g_array_new(false, false, sizeof(Event)),
    };
    return subject;
}

void subject_free(Subject *subject)
{
    if (!subject)
        return;
    for (size_t part = 0; part < subject->part_count; part++)
        dfa_free(subject->parts[part]);
    g_free(subject->parts);
    g_array_unref(subject->events);
    g_free(subject);
}

static Dfa *restrict_to(const Dfa *dfa, const GArray *events, whyseq_error **error)
{
    g_autoptr(Dfa) result = dfa_new(dfa->state_count, events->len, error);
    if (!result)
        return nullptr;
    result->start = dfa->start;
    memcpy(result->verdicts, dfa->verdicts, dfa->state_count);
    for (size_t state = 0; state < dfa->state_count; state++)
        for (guint index = 0; index < events->len; index++)
            result->next[state * events->len + index] =
                dfa_step(dfa, state, g_array_index(events, Event, index));
    return dfa_minimise(result, error);
}

const Dfa *subject_part(Subject *subject, size_t part, whyseq_error **error)
{
    if (!subject->parts[part]) {
        int32_t rule = subject->by_rule ? (int32_t)part : WHOLE_MODEL;
        g_autoptr(Dfa) dfa = model_automaton(subject->model, rule, subject->state_limit, error);
        subject->parts[part] = dfa ? restrict_to(dfa, subject->events, error) : nullptr;
    }
    return subject->parts[part];
}

Judgement subject_judge(const Subject *subject, const GArray *events)
{
    g_autofree Event *own = g_new(Event, events->len + 1);
    for (guint step = 0; step < events->len; step++)
        own[step] = g_array_index(subject->events, Event, g_array_index(events, Event, step));
    Judgement judgement;
    model_predict(subject->model, &(Run){own, events->len}, 1, 1, &judgement);
    return judgement;
}
