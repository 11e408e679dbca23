#include "explain/json.h"

#include "explain/explain.h"

json_t *json_from_events(const Event *events, size_t length, const Alphabet *alphabet)
{
    json_t *names = json_array();
    for (size_t step = 0; step < length; step++)
        json_array_append_new(names, json_string(alphabet_name(alphabet, events[step])));
    return names;
}

json_t *json_from_strings(const GPtrArray *strings)
{
    json_t *array = json_array();
    for (guint index = 0; index < strings->len; index++)
        json_array_append_new(array, json_string(strings->pdata[index]));
    return array;
}

static json_t *rule_to_json(const RankedRule *ranked, const Alphabet *alphabet)
{
    const RuleSummary *rule = ranked->summary;
    return json_pack(
        "{sI ss ss ss? sI sI so so so}", "rule", (json_int_t)ranked->number, "sentence",
        rule->sentence, "verdict", whyseq_verdict_name(rule->verdict), "event",
        rule->event == NO_EVENT ? nullptr : alphabet_name(alphabet, rule->event), "held",
        (json_int_t)rule->held, "exceptions", (json_int_t)rule->exceptions, "precision",
        json_real_or_null(rule_precision(rule)), "coverage", json_real_or_null(rule->coverage),
        "example", json_from_events(rule->example, rule->example_length, alphabet));
}

static json_t *tallies_to_json(const whyseq_model *trained)
{
    json_t *events = json_array();
    for (size_t event = 0; event < alphabet_size(trained->alphabet); event++)
        json_array_append_new(
            events, json_pack("{ss sI sI}", "event", alphabet_name(trained->alphabet, event),
                              "tried", (json_int_t)trained->tallies[event].tried, "blocked",
                              (json_int_t)trained->tallies[event].blocked));
    return events;
}

static json_t *held_out_to_json(const whyseq_model *trained)
{
    whyseq_scores scores = whyseq_quality_scores(&trained->held_out);
    if (!scores.runs)
        return json_null();
    return json_pack("{sI so so so}", "runs", (json_int_t)scores.runs, "accuracy",
                     json_real_or_null(scores.accuracy), "f1", json_real_or_null(scores.f1),
                     "baseline", json_real_or_null(scores.baseline));
}

static int append_chunk(const char *chunk, size_t size, void *text)
{
    g_string_append_len(text, chunk, size);
    return 0;
}

bool explain_as_json(const Overview *overview, GString *text, [[maybe_unused]] whyseq_error **error)
{
    const whyseq_model *trained = overview->trained;
    json_t *runs = json_object(), *coverage = json_object();
    for (int verdict = WHYSEQ_PASS; verdict < WHYSEQ_VERDICT_COUNT; verdict++) {
        const char *name = whyseq_verdict_name(verdict);
        json_object_set_new(runs, name, json_integer(trained->run_counts[verdict]));
        if (verdict_is_bad(verdict) && trained->run_counts[verdict])
            json_object_set_new(coverage, name,
                                json_real_or_null(overview_coverage(overview, verdict)));
    }
    json_t *rules = json_array(), *notes = json_from_strings(trained->explanation->notes);
    for (size_t position = 0; position < overview->rule_count; position++)
        json_array_append_new(rules, rule_to_json(&overview->rules[position], trained->alphabet));
    g_autoptr(Dfa) dfa = overview_automaton(overview);
    g_autoptr(json_t) report =
        json_pack("{ss so so so so so so so}", "learner", trained->model->learner->name, "runs",
                  runs, "held_out", held_out_to_json(trained), "coverage", coverage, "states",
                  dfa ? json_integer(dfa->state_count) : json_null(), "rules", rules, "notes",
                  notes, "events", tallies_to_json(trained));
    json_dump_callback(report, append_chunk, text, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    g_string_append_c(text, '\n');
    return true;
}
