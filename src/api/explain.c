#include "whyseq/explain.h"

#include "explain/explain.h"

typedef struct {
    int form;
    int64_t rule, states;
} ExplainOptions;

/* In the order of the values of `to`. */
static const ExplainWriter writers[] = {explain_as_text, explain_as_json, explain_as_regex,
                                        explain_as_dot,  explain_as_svg,  explain_as_html,
                                        explain_as_c};

static const whyseq_option options[] = {
    {"to", WHYSEQ_OPTION_CHOICE, "text|json|regex|dot|svg|html|c", "text", "What to write",
     offsetof(ExplainOptions, form)},
    {"rule", WHYSEQ_OPTION_INTEGER, "N", nullptr,
     "Show only this rule, numbered as the text lists it", offsetof(ExplainOptions, rule), 1,
     INT32_MAX},
    {"states", WHYSEQ_OPTION_INTEGER, "N", "100",
     "Draw at most the N busiest states of an automaton", offsetof(ExplainOptions, states), 2,
     10000},
    {nullptr},
};

const whyseq_option *whyseq_explain_options(void)
{
    return options;
}

bool whyseq_explain(const whyseq_model *model, const whyseq_settings *settings,
                    const whyseq_control *control, FILE *stream, whyseq_error **error)
{
    ExplainOptions chosen = {};
    if (!whyseq_settings_read(settings, options, &chosen, error))
        return false;
    g_auto(Job) job = job_begin(control);
    g_auto(Overview) overview = overview_new(model, &job);
    overview.most_states = chosen.states;
    if (chosen.rule && !overview_select(&overview, chosen.rule, error))
        return false;
    g_autoptr(GString) text = g_string_new(nullptr);
    if (!writers[chosen.form](&overview, text, error))
        return false;
    fwrite(text->str, 1, text->len, stream);
    return true;
}
