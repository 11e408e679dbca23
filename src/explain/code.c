/* The forms that other programs run: expressions for grep, and a monitor in C. */
#include "automata/regex.h"
#include "explain/explain.h"
#include "model/machine.h"

/* An expression can be exponential in the states; this is already tens of kilobytes. */
constexpr int REGEX_SIZE_LIMIT = 2000;

static bool append_expression(const Model *model, int32_t rule, GString *text, whyseq_error **error)
{
    g_autoptr(RegexPool) pool = regex_pool_new(alphabet_size(model->alphabet));
    g_autoptr(whyseq_error) cause = nullptr;
    g_autoptr(Dfa) dfa = model_automaton(model, rule, SHOWN_STATE_LIMIT, &cause);
    const Regex *regex;
    if (!dfa || !regex_from_dfa(pool, dfa, REGEX_SIZE_LIMIT, &regex, &cause))
        return fail(error, whyseq_error_status(cause), "%s; %s", whyseq_error_message(cause),
                    rule == WHOLE_MODEL
                        ? "`predict` runs it, and --to svg draws it"
                        : "--rule N writes any other, and --learner regex learns short ones");
    regex_append_grep(text, regex, model->alphabet);
    return true;
}

bool explain_as_regex(const Overview *overview, GString *text, whyseq_error **error)
{
    const Model *model = overview->finite;
    if (!overview_require_automata(overview, "regular expression", error))
        return false;
    if (model->learner->write_regex && !overview->one_rule)
        return model->learner->write_regex(model, text, error);
    if (!overview->finite_rule_count)
        return append_expression(model, WHOLE_MODEL, text, error);
    for (size_t position = 0; position < overview->rule_count; position++) {
        const RankedRule *rule = &overview->rules[position];
        if ((size_t)rule->index < overview->finite_rule_count &&
            !append_expression(model, rule->index, text, error))
            return fail_within(error, "rule %zu: ", rule->number);
    }
    return true;
}

bool explain_as_c(const Overview *overview, GString *text, whyseq_error **error)
{
    if (overview->one_rule)
        return fail(error, WHYSEQ_ERROR_USAGE, "a monitor holds all the rules: leave out --rule");
    const Model *model = overview->trained->model;
    while (model && !model->learner->write_monitor)
        model = readable_part_of(model);
    if (!model)
        return fail(error, WHYSEQ_ERROR_UNSUPPORTED,
                    "this `%s` model has no C monitor: learn the same runs with --learner rules",
                    overview->trained->model->learner->name);
    if (overview->finite != overview->trained->model)
        overview_note_part(overview, model);
    g_autofree Event *known = trained_event_map(overview->trained, overview->trained->alphabet);
    return model->learner->write_monitor(model, known, text, error);
}
