#include "explain/overview.h"

#include <math.h>

#include "model/machine.h"

static int stronger_first(const void *first, const void *second)
{
    const RankedRule *left = first, *right = second;
    double left_strength = (double)left->summary->held - (double)left->summary->exceptions;
    double right_strength = (double)right->summary->held - (double)right->summary->exceptions;
    if (left_strength != right_strength)
        return left_strength > right_strength ? -1 : 1;
    return left->index - right->index;
}

const Model *readable_part_of(const Model *model)
{
    return model->learner->readable_part ? model->learner->readable_part(model) : nullptr;
}

Overview overview_new(const whyseq_model *trained, const Job *job)
{
    const GArray *summaries = trained->explanation->rules;
    Overview overview = {.trained = trained, .job = job, .finite = trained->model};
    overview.rule_count = summaries->len;
    overview.rules = g_new(RankedRule, summaries->len + 1);
    for (guint index = 0; index < summaries->len; index++)
        overview.rules[index] = (RankedRule){&g_array_index(summaries, RuleSummary, index), index};
    qsort(overview.rules, overview.rule_count, sizeof *overview.rules, stronger_first);
    for (size_t position = 0; position < overview.rule_count; position++)
        overview.rules[position].number = position + 1;

    while (overview.finite && !model_has_automaton(overview.finite, WHOLE_MODEL))
        overview.finite = readable_part_of(overview.finite);
    if (overview.finite) {
        g_autoptr(Explanation) explanation = model_explain(overview.finite);
        size_t count = MIN(explanation->rules->len, summaries->len);
        overview.finite_rule_count = count && model_has_automaton(overview.finite, 0) ? count : 0;
    }
    return overview;
}

void overview_clear(Overview *overview)
{
    g_free(overview->rules);
}

bool overview_select(Overview *overview, size_t number, whyseq_error **error)
{
    if (number > overview->rule_count)
        return fail(error, WHYSEQ_ERROR_USAGE, "there is no rule %zu: the model has %zu", number,
                    overview->rule_count);
    overview->rules[0] = overview->rules[number - 1];
    overview->rule_count = 1;
    overview->one_rule = true;
    return true;
}

void overview_note_part(const Overview *overview, const Model *part)
{
    const Model *whole = overview->trained->model;
    if (part != whole)
        job_note(overview->job,
                 "this shows only the `%s` part of the `%s` model; its other parts can change a "
                 "verdict",
                 part->learner->name, whole->learner->name);
}

bool fail_unreadable(const Model *model, const char *form, whyseq_error **error)
{
    /* A learner whose other models have automata knows best why this one has none. */
    if (model->learner->automaton) {
        dfa_free(model_automaton(model, WHOLE_MODEL, 1, error));
        return fail_within(error, "this `%s` model has no %s: ", model->learner->name, form);
    }
    return fail(error, WHYSEQ_ERROR_UNSUPPORTED,
                "this `%s` model has no %s, as it is not made of rules or an automaton. Learn the "
                "same runs with --learner rules, regex or edsm, or let it teach an automaton: "
                "--learner lstar --set teacher=%s",
                model->learner->name, form, model->learner->name);
}

double overview_coverage(const Overview *overview, whyseq_verdict verdict)
{
    const GArray *summaries = overview->trained->explanation->rules;
    double coverage = 0;
    for (guint index = 0; index < summaries->len; index++) {
        const RuleSummary *rule = &g_array_index(summaries, RuleSummary, index);
        coverage += rule->verdict == verdict ? rule->coverage : 0;
    }
    return MIN(coverage, 1);
}

bool overview_is_one_automaton(const Overview *overview)
{
    return overview->finite && !overview->finite_rule_count;
}

bool overview_require_automata(const Overview *overview, const char *form, whyseq_error **error)
{
    if (!overview->finite)
        return fail_unreadable(overview->trained->model, form, error);
    if (overview->one_rule && (size_t)overview->rules[0].index >= overview->finite_rule_count)
        return fail(error, WHYSEQ_ERROR_UNSUPPORTED,
                    "rule %zu has no %s of its own: leave out --rule", overview->rules[0].number,
                    form);
    overview_note_part(overview, overview->finite);
    return true;
}

Dfa *overview_automaton(const Overview *overview)
{
    if (!overview_is_one_automaton(overview))
        return nullptr;
    return model_automaton(overview->finite, WHOLE_MODEL, SHOWN_STATE_LIMIT, nullptr);
}

Run rule_example(const RuleSummary *rule)
{
    return (Run){.events = rule->example,
                 .length = rule->example_length,
                 .mark = verdict_is_bad(rule->verdict) ? rule->example_length : 0,
                 .verdict = rule->verdict};
}

double rule_precision(const RuleSummary *rule)
{
    double fired = (double)rule->held + (double)rule->exceptions;
    return fired ? rule->held / fired : NAN;
}
