/* A model as plain text. */
#include "explain/explain.h"
#include "explain/phrases.h"

static void append_rule(GString *text, const RankedRule *rule, const Alphabet *alphabet)
{
    size_t start = text->len;
    g_string_append_printf(text, "%zu. ", rule->number);
    int indent = text->len - start;
    g_autofree char *evidence = describe_evidence(rule->summary);
    g_string_append_printf(text, "%s\n%*s%s\n", rule->summary->sentence, indent, "", evidence);
    Run example = rule_example(rule->summary);
    if (example.length) {
        g_autofree char *events = describe_run(&example, alphabet);
        g_string_append_printf(text, "%*sexample: %s\n", indent, "", events);
    }
}

bool explain_as_text(const Overview *overview, GString *text, [[maybe_unused]] whyseq_error **error)
{
    if (!overview->one_rule) {
        g_autoptr(GPtrArray) sentences = describe_model(overview);
        for (guint index = 0; index < sentences->len; index++)
            g_string_append_printf(text, "%s\n", (const char *)sentences->pdata[index]);
    }
    for (size_t position = 0; position < overview->rule_count; position++) {
        g_string_append(text, text->len ? "\n" : "");
        append_rule(text, &overview->rules[position], overview->trained->alphabet);
    }
    const GPtrArray *notes = overview->trained->explanation->notes;
    for (guint index = 0; !overview->one_rule && index < notes->len; index++)
        g_string_append_printf(text, "%s%s\n", index ? "" : "\n",
                               (const char *)notes->pdata[index]);
    return true;
}
