/* The difference between two models, as text and as JSON. */
#include "base/table.h"
#include "explain/check.h"
#include "explain/json.h"
#include "explain/phrases.h"
#include "model/reason.h"
#include "runs/spelling.h"

static const char *const side_names[SIDES] = {"before", "after"};

static const char *reason_of(const Difference *difference, const Disagreement *disagreement,
                             int side)
{
    const Judgement *judgement = &disagreement->judgements[side];
    if (judgement->verdict == WHYSEQ_UNKNOWN)
        return "the model never saw this event tried";
    return verdict_is_bad(judgement->verdict) ? rule_sentence(difference->models[side], judgement)
                                              : nullptr;
}

static void append_sentence(GString *text, const char *sentence)
{
    g_string_append(text, sentence);
}

static void append_list(GString *text, const char *heading, const GPtrArray *items, char sign,
                        void (*append_item)(GString *text, const char *item))
{
    if (!items->len)
        return;
    g_string_append_printf(text, "%s:\n", heading);
    for (guint index = 0; index < items->len; index++) {
        g_string_append_printf(text, "  %c ", sign);
        append_item(text, items->pdata[index]);
        g_string_append_c(text, '\n');
    }
    g_string_append_c(text, '\n');
}

static void append_disagreement(GString *text, const Difference *difference,
                                const Disagreement *disagreement)
{
    Run unmarked = {disagreement->run.events, disagreement->run.length};
    g_string_append(text, unmarked.length ? "  " : "  (no events)");
    run_append_events(text, &unmarked, difference->runs->alphabet);
    for (int side = 0; side < SIDES; side++) {
        const Judgement *judgement = &disagreement->judgements[side];
        const char *reason = reason_of(difference, disagreement, side);
        g_string_append_printf(text, "\n    %s:%s %s", side_names[side], side == AFTER ? " " : "",
                               whyseq_verdict_name(judgement->verdict));
        if (verdict_is_bad(judgement->verdict) && judgement->step)
            g_string_append_printf(text, " at step %u", judgement->step);
        if (reason)
            g_string_append_printf(text, " (%s)", reason);
    }
    g_string_append_c(text, '\n');
}

void difference_write_text(const Difference *difference, FILE *stream)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    append_list(text, "Events gained", difference->own_events[AFTER], '+', append_word);
    append_list(text, "Events lost", difference->own_events[BEFORE], '-', append_word);
    append_list(text, "Rules gained", difference->own_rules[AFTER], '+', append_sentence);
    append_list(text, "Rules lost", difference->own_rules[BEFORE], '-', append_sentence);
    const GArray *disagreements = difference->disagreements;
    g_string_append(text, disagreements->len ? "Shortest runs on which the models disagree:\n"
                                             : "The models agree on every run.\n");
    for (guint index = 0; index < disagreements->len; index++)
        append_disagreement(text, difference, &g_array_index(disagreements, Disagreement, index));
    if (difference->open_searches)
        g_string_append_printf(text,
                               "\nThere may be others: for %zu rule%s the search did not finish. "
                               "--states raises its bound.\n",
                               difference->open_searches, plural(difference->open_searches));
    fwrite(text->str, 1, text->len, stream);
}

static json_t *disagreement_to_json(const Difference *difference, const Disagreement *disagreement)
{
    const Run *run = &disagreement->run;
    json_t *json = json_pack(
        "{so}", "events", json_from_events(run->events, run->length, difference->runs->alphabet));
    for (int side = 0; side < SIDES; side++) {
        const Judgement *judgement = &disagreement->judgements[side];
        json_object_set_new(json, side_names[side],
                            json_pack("{ss so ss?}", "verdict",
                                      whyseq_verdict_name(judgement->verdict), "step",
                                      judgement->step ? json_integer(judgement->step) : json_null(),
                                      "reason", reason_of(difference, disagreement, side)));
    }
    return json;
}

void difference_write_json(const Difference *difference, FILE *stream)
{
    const GArray *disagreements = difference->disagreements;
    json_t *runs = json_array();
    for (guint index = 0; index < disagreements->len; index++)
        json_array_append_new(
            runs,
            disagreement_to_json(difference, &g_array_index(disagreements, Disagreement, index)));
    g_autoptr(json_t) report =
        json_pack("{sb sb so so so so so}", "differ", disagreements->len > 0, "complete",
                  !difference->open_searches, "events_gained",
                  json_from_strings(difference->own_events[AFTER]), "events_lost",
                  json_from_strings(difference->own_events[BEFORE]), "rules_gained",
                  json_from_strings(difference->own_rules[AFTER]), "rules_lost",
                  json_from_strings(difference->own_rules[BEFORE]), "runs", runs);
    json_write_report(report, stream);
}
