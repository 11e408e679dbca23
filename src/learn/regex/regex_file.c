/* Expressions in a model file. */
#include "learn/regex/induce.h"
#include "learn/regex/regex_model.h"

static json_t *save_rule(const RegexRule *rule)
{
    json_t *items = json_array();
    for (unsigned index = 0; index < rule->expression.length; index++) {
        const Item *item = &rule->expression.items[index];
        json_array_append_new(
            items, json_pack("{si so}", "kind", item->kind, "events",
                             json_from_event_numbers(item->events, item_event_count(item))));
    }
    const RuleSummary *summary = &rule->summary;
    return json_pack("{so si sI sI sf so}", "items", items, "verdict", summary->verdict, "held",
                     (json_int_t)summary->held, "exceptions", (json_int_t)summary->exceptions,
                     "coverage", summary->coverage, "example",
                     json_from_event_numbers(summary->example, summary->example_length));
}

json_t *regex_model_save(const Model *base)
{
    const RegexModel *model = (const RegexModel *)base;
    json_t *rules = json_array();
    for (size_t rule = 0; rule < model->rule_count; rule++)
        json_array_append_new(rules, save_rule(&model->rules[rule]));
    return json_pack("{so sf}", "expressions", rules, "miss_chance", (double)model->miss_chance);
}

static bool load_share(const json_t *json, const char *key, double *share, whyseq_error **error)
{
    return field_real(json, key, share, error) &&
           ((*share >= 0 && *share <= 1) || fail_field(error, key));
}

static bool load_expression(const json_t *items, const Alphabet *alphabet, Expression *expression,
                            whyseq_error **error)
{
    if (!json_array_size(items) || json_array_size(items) > MAX_ITEMS)
        return fail_field(error, "items");
    expression->length = json_array_size(items);
    for (unsigned index = 0; index < expression->length; index++) {
        const json_t *json = json_array_get(items, index);
        int64_t kind, last_kind = index + 1 < expression->length ? ITEM_GAP : ITEM_EVENT;
        if (!field_integer(json, "kind", ITEM_EVENT, last_kind, &kind, error))
            return false;
        size_t listed = json_array_size(json_object_get(json, "events"));
        expression->items[index] = item_new(kind, NO_EVENT);
        if (!field_event_numbers(json, "events", kind == ITEM_GAP ? MIN(listed, MAX_EXCLUDED) : 1,
                                 alphabet_size(alphabet), expression->items[index].events, error))
            return false;
    }
    return true;
}

static bool load_rule(const json_t *json, const Alphabet *alphabet, RegexRule *rule,
                      whyseq_error **error)
{
    RuleSummary *summary = &rule->summary;
    summary->example_length = json_array_size(json_object_get(json, "example"));
    summary->example = g_new(Event, summary->example_length);
    int64_t verdict, held, exceptions;
    if (!load_expression(json_object_get(json, "items"), alphabet, &rule->expression, error) ||
        !field_integer(json, "verdict", WHYSEQ_FAIL, WHYSEQ_BLOCKED, &verdict, error) ||
        !field_integer(json, "held", 0, INT64_MAX, &held, error) ||
        !field_integer(json, "exceptions", 0, INT64_MAX, &exceptions, error) ||
        !load_share(json, "coverage", &summary->coverage, error))
        return false;
    summary->verdict = verdict;
    summary->held = held;
    summary->exceptions = exceptions;
    return field_event_numbers(json, "example", summary->example_length, alphabet_size(alphabet),
                               summary->example, error);
}

Model *regex_model_load(const json_t *json, const Loading *loading, whyseq_error **error)
{
    const json_t *rules = json_object_get(json, "expressions");
    if (!json_is_array(rules) || json_array_size(rules) > 2 * MOST_EXPRESSIONS) {
        fail_field(error, "expressions");
        return nullptr;
    }
    RegexModel *model = regex_model_new(loading->alphabet, json_array_size(rules));
    g_autoptr(Model) owner = &model->base;
    double miss_chance;
    if (!load_share(json, "miss_chance", &miss_chance, error))
        return nullptr;
    model->miss_chance = miss_chance;
    for (size_t rule = 0; rule < model->rule_count; rule++)
        if (!load_rule(json_array_get(rules, rule), loading->alphabet, &model->rules[rule], error))
            return nullptr;
    return regex_model_index(model, error) ? g_steal_pointer(&owner) : nullptr;
}
