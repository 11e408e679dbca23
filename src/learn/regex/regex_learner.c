/* The `regex` learner: grammar induction. */
#include "learn/regex/induce.h"
#include "learn/regex/regex_model.h"
#include "model/machine.h"

static const whyseq_option options[] = {
    {"prefixes", WHYSEQ_OPTION_FLAG, nullptr, "true",
     "Count the steps before a marked step as a passing run", offsetof(RegexOptions, prefixes)},
    {"widen", WHYSEQ_OPTION_FLAG, nullptr, "true", "Rewrite in more ways than the paper's two",
     offsetof(RegexOptions, widen)},
    {"prune", WHYSEQ_OPTION_FLAG, nullptr, "true",
     "Keep only the expressions that lower the training error", offsetof(RegexOptions, prune)},
    {"plateau", WHYSEQ_OPTION_INTEGER, "N", "12",
     "End a climb after rewriting N expressions with no gain", offsetof(RegexOptions, plateau), 1,
     1000000},
    {"effort", WHYSEQ_OPTION_REAL, "X", "1", "Scales the budget of the search",
     offsetof(RegexOptions, effort), 0.001, 1000},
    {nullptr},
};

static void record_match(RuleSummary *summary, const Run *run, uint32_t step)
{
    if (run->mark && step > run->mark)
        return;
    if (run->verdict != summary->verdict || step < run->mark) {
        summary->exceptions++;
        return;
    }
    if (!summary->held++ || step < summary->example_length) {
        g_free(summary->example);
        summary->example = g_memdup2(run->events, step * sizeof(Event));
        summary->example_length = step;
    }
}

static void gather_evidence(RegexModel *model, const Training *training)
{
    const Dataset *runs = training->runs;
    g_autofree Judgement *judgements = g_new(Judgement, runs->count);
    model_predict(&model->base, runs->runs, runs->count, training->job->threads, judgements);
    double unmatched = 0, missed = 0;
    for (size_t index = 0; index < runs->count; index++) {
        const Judgement *judgement = &judgements[index];
        if (judgement->rule != NO_RULE) {
            record_match(&model->rules[judgement->rule].summary, &runs->runs[index],
                         judgement->step);
        } else {
            unmatched++;
            missed += verdict_is_bad(runs->runs[index].verdict);
        }
    }
    model->miss_chance = MIN((missed + 0.5) / (unmatched + 1), 0.49);
    size_t counts[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(runs, counts);
    for (size_t rule = 0; rule < model->rule_count; rule++) {
        RuleSummary *summary = &model->rules[rule].summary;
        summary->coverage = (double)summary->held / counts[summary->verdict];
    }
}

static Model *train(const Training *training, whyseq_error **error)
{
    RegexOptions chosen;
    if (!training_options(training, &regex_learner, &chosen, error))
        return nullptr;
    const Dataset *runs = training->runs;
    g_autoptr(GArray) blocking =
        induce_expressions(runs, WHYSEQ_BLOCKED, &chosen, training->job, error);
    g_autoptr(GArray) failing =
        blocking ? induce_expressions(runs, WHYSEQ_FAIL, &chosen, training->job, error) : nullptr;
    if (!failing)
        return nullptr;
    RegexModel *model = regex_model_new(runs->alphabet, blocking->len + failing->len);
    g_autoptr(Model) owner = &model->base;
    for (size_t rule = 0; rule < model->rule_count; rule++) {
        bool blocks = rule < blocking->len;
        model->rules[rule].expression =
            blocks ? g_array_index(blocking, Expression, rule)
                   : g_array_index(failing, Expression, rule - blocking->len);
        model->rules[rule].summary.verdict = blocks ? WHYSEQ_BLOCKED : WHYSEQ_FAIL;
    }
    if (!regex_model_index(model, error))
        return nullptr;
    gather_evidence(model, training);
    return g_steal_pointer(&owner);
}

static void explain(const Model *base, Explanation *explanation)
{
    const RegexModel *model = (const RegexModel *)base;
    for (size_t rule = 0; rule < model->rule_count; rule++) {
        const Expression *expression = &model->rules[rule].expression;
        RuleSummary summary = model->rules[rule].summary;
        bool blocks = summary.verdict == WHYSEQ_BLOCKED;
        g_autoptr(GString) sentence = g_string_new(nullptr);
        g_string_printf(sentence, "a run %s when it matches ", blocks ? "is blocked" : "fails");
        expression_append(sentence, expression, base->alphabet);
        summary.sentence = sentence->str;
        summary.event = blocks ? expression->items[expression->length - 1].events[0] : NO_EVENT;
        explanation_add_rule(explanation, &summary);
    }
    if (model->rule_count)
        explanation_add_note(explanation, "In an expression, ^ is the start of the run, .* is any "
                                          "events, and [^a b]* is any events but a and b.");
}

static Dfa *automaton(const Model *base, int32_t rule, size_t state_limit, whyseq_error **error)
{
    if (rule == WHOLE_MODEL)
        return stepper_automaton(base, state_limit, error);
    RegexModel *single = regex_model_new(base->alphabet, 1);
    g_autoptr(Model) owner = &single->base;
    const RegexRule *original = &((const RegexModel *)base)->rules[rule];
    single->rules[0] = (RegexRule){original->expression, {.verdict = original->summary.verdict}};
    return regex_model_index(single, error) ? stepper_automaton(owner, state_limit, error)
                                            : nullptr;
}

static bool write_regex(const Model *base, GString *text, [[maybe_unused]] whyseq_error **error)
{
    const RegexModel *model = (const RegexModel *)base;
    g_autoptr(RegexPool) pool = regex_pool_new(alphabet_size(base->alphabet));
    for (size_t rule = 0; rule < model->rule_count; rule++)
        regex_append_grep(text, expression_to_regex(&model->rules[rule].expression, pool),
                          base->alphabet);
    return true;
}

const Learner regex_learner = {
    .name = "regex",
    .summary = "Regular expressions, induced from the runs that do not pass",
    .options = options,
    .train = train,
    .free = regex_model_free,
    .save = regex_model_save,
    .load = regex_model_load,
    .predict = regex_model_predict,
    .explain = explain,
    .stepper = &regex_stepper,
    .automaton = automaton,
    .write_regex = write_regex,
};
