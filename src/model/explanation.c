#include "model/explanation.h"

static void clear_rule(void *data)
{
    RuleSummary *rule = data;
    g_free(rule->sentence);
    g_free(rule->example);
}

Explanation *explanation_new(void)
{
    Explanation *explanation = g_new(Explanation, 1);
    explanation->rules = g_array_new(false, false, sizeof(RuleSummary));
    g_array_set_clear_func(explanation->rules, clear_rule);
    explanation->notes = g_ptr_array_new_with_free_func(g_free);
    return explanation;
}

void explanation_free(Explanation *explanation)
{
    if (!explanation)
        return;
    g_array_unref(explanation->rules);
    g_ptr_array_unref(explanation->notes);
    g_free(explanation);
}

void explanation_add_rule(Explanation *explanation, const RuleSummary *rule)
{
    RuleSummary copy = *rule;
    copy.sentence = g_strdup(rule->sentence);
    copy.example = g_memdup2(rule->example, rule->example_length * sizeof(Event));
    g_array_append_val(explanation->rules, copy);
}

void explanation_add_note(Explanation *explanation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(explanation->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}
