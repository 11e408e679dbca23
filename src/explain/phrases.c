#include "explain/phrases.h"

#include "base/table.h"
#include "runs/spelling.h"

Percent percent(double share)
{
    bool partial = share > 1e-6 && share < 1 - 1e-6;
    g_autofree char *text = format_percent(partial ? CLAMP(share, 0.001, 0.999) : share);
    Percent result;
    g_strlcpy(result.text, text, sizeof result.text);
    return result;
}

const char *verdict_adjective(whyseq_verdict verdict)
{
    return verdict == WHYSEQ_BLOCKED ? "blocked" : verdict == WHYSEQ_FAIL ? "failing" : "passing";
}

static char *describe_training(const whyseq_model *trained)
{
    g_autoptr(GString) counts = g_string_new(nullptr);
    size_t total = 0, events = alphabet_size(trained->alphabet);
    for (int verdict = WHYSEQ_PASS; verdict < WHYSEQ_VERDICT_COUNT; verdict++) {
        if (trained->run_counts[verdict])
            g_string_append_printf(counts, "%s%zu %s", total ? ", " : " (",
                                   trained->run_counts[verdict], verdict_adjective(verdict));
        total += trained->run_counts[verdict];
    }
    return g_strdup_printf("Learned %s from %zu run%s%s%s over %zu event%s.",
                           trained->model->learner->name, total, plural(total), counts->str,
                           total ? ")" : "", events, plural(events));
}

static void describe_coverage(const Overview *overview, GPtrArray *sentences)
{
    size_t count = overview->trained->explanation->rules->len;
    for (int verdict = WHYSEQ_BLOCKED; count && verdict >= WHYSEQ_FAIL; verdict--)
        if (overview->trained->run_counts[verdict])
            g_ptr_array_add(sentences,
                            g_strdup_printf("The rule%s account%s for %s of the %s runs.",
                                            plural(count), count == 1 ? "s" : "",
                                            percent(overview_coverage(overview, verdict)).text,
                                            verdict_adjective(verdict)));
}

static void describe_automaton(const Dfa *dfa, const Alphabet *alphabet, GPtrArray *sentences)
{
    g_ptr_array_add(sentences, g_strdup_printf("Its automaton has %u state%s.", dfa->state_count,
                                               plural(dfa->state_count)));
    for (int verdict = WHYSEQ_BLOCKED; verdict >= WHYSEQ_FAIL; verdict--) {
        g_autoptr(GArray) events = dfa_shortest_run(dfa, verdict);
        if (!events)
            continue;
        Run run = {(const Event *)events->data, events->len};
        g_autofree char *words = describe_run(&run, alphabet);
        g_ptr_array_add(sentences, g_strdup_printf("Its shortest %s run: %s",
                                                   verdict_adjective(verdict), words));
    }
}

GPtrArray *describe_model(const Overview *overview)
{
    const whyseq_model *trained = overview->trained;
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(sentences, describe_training(trained));
    whyseq_scores scores = whyseq_quality_scores(&trained->held_out);
    if (scores.runs)
        g_ptr_array_add(sentences,
                        g_strdup_printf("Right on %s of %zu held-out runs; always answering the "
                                        "commonest verdict gets %s.",
                                        percent(scores.accuracy).text, scores.runs,
                                        percent(scores.baseline).text));
    if (!overview_is_one_automaton(overview))
        describe_coverage(overview, sentences);
    g_autoptr(Dfa) dfa = overview_automaton(overview);
    if (dfa && dfa->state_count > 1)
        describe_automaton(dfa, trained->alphabet, sentences);
    else if (dfa && !overview->rule_count)
        g_ptr_array_add(sentences, g_strdup("No rule was found that tells the verdicts apart."));
    else if (!overview->rule_count)
        g_ptr_array_add(sentences,
                        g_strdup("It has no rules to read. For some, learn the same runs "
                                 "with --learner rules."));
    else if (overview->finite != trained->model)
        g_ptr_array_add(sentences, g_strdup("The rules do not alone decide its verdicts."));
    return sentences;
}

char *describe_evidence(const RuleSummary *rule)
{
    return g_strdup_printf("held %" G_GUINT64_FORMAT " time%s, %" G_GUINT64_FORMAT
                           " exception%s (precision %s); coverage %s of the %s runs",
                           rule->held, plural(rule->held), rule->exceptions,
                           plural(rule->exceptions), percent(rule_precision(rule)).text,
                           percent(rule->coverage).text, verdict_adjective(rule->verdict));
}

char *shorten(const char *name, long most_letters)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    if (g_utf8_strlen(valid, -1) <= most_letters)
        return g_steal_pointer(&valid);
    *g_utf8_offset_to_pointer(valid, most_letters - 1) = 0;
    return g_strconcat(valid, "…", nullptr);
}

char *describe_run(const Run *run, const Alphabet *alphabet)
{
    if (!run->length)
        return g_strdup("(no events)");
    GString *text = g_string_new(nullptr);
    Run shown = *run;
    if (run->length > SHOWN_EVENTS + 2) {
        uint32_t skipped = run->length - SHOWN_EVENTS;
        g_string_append_printf(text, "(%u events, then) ", skipped);
        shown = (Run){run->events + skipped, SHOWN_EVENTS, MAX(run->mark, skipped) - skipped};
    }
    run_append_events(text, &shown, alphabet);
    return g_string_free(text, false);
}
