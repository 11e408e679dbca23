/* The rules learner: guards say which steps are blocked, and patterns which runs fail. This file
 * joins the two halves, which do not know of each other:
 *
 *   guard_set.h    trained guards, over the flags and counters of register.h
 *   guard_learn.h  learns them, by the search in search/
 *   guard_words.h  puts them into sentences
 *   patterns.h     all about patterns, implemented in patterns/
 *   monitor.h      both halves as C source */

#include "automata/machine.h"
#include "learn/rules/guard_learn.h"
#include "learn/rules/guard_words.h"
#include "learn/rules/monitor.h"

/* The patterns' rules are numbered after the blocking guards. */
typedef struct {
    Model model;
    GuardSet *guards;
    Patterns *patterns; /* Null if no run failed. */
    bool failure_stops; /* Whether a run that is sure to fail ends before it can be blocked. */
} RulesModel;

typedef struct {
    SearchOptions search;
    PatternOptions patterns;
} RulesOptions;

static const whyseq_option options[] = {
    {"effort", WHYSEQ_OPTION_REAL, "X", "1", "Multiplies the work spent searching for guards",
     offsetof(RulesOptions, search.effort), 0.01, 1000},
    {"simplicity", WHYSEQ_OPTION_REAL, "X", "1", "Multiplies the evidence that a guard needs",
     offsetof(RulesOptions, search.simplicity), 0.1, 100},
    {"boost", WHYSEQ_OPTION_FLAG, nullptr, "false",
     "Let many patterns vote on failure, if that validates better than the short list",
     offsetof(RulesOptions, patterns.boost)},
    {},
};

extern const Learner rules_learner;

static const RulesModel *as_rules(const Model *model)
{
    return (const RulesModel *)model;
}

static void rules_free(Model *model)
{
    RulesModel *rules = (RulesModel *)model;
    guard_set_free(rules->guards);
    patterns_free(rules->patterns);
    g_free(rules);
}

static RulesModel *rules_new(const Alphabet *alphabet, GuardSet *guards)
{
    RulesModel *rules = g_new(RulesModel, 1);
    *rules = (RulesModel){{&rules_learner, alphabet}, guards};
    return rules;
}

/* The guards' registers come first in a state, and the patterns' part starts here. */
static size_t patterns_offset(const RulesModel *rules)
{
    size_t alignment = alignof(int32_t);
    return (rules->guards->register_count + alignment - 1) / alignment * alignment;
}

static bool patterns_can_step(const RulesModel *rules)
{
    return rules->patterns && patterns_state_size(rules->patterns) > 0;
}

static size_t rules_state_size(const Model *model)
{
    const RulesModel *rules = as_rules(model);
    if (patterns_can_step(rules))
        return patterns_offset(rules) + patterns_state_size(rules->patterns);
    return rules->patterns && !rules->guards->blocked_runs ? 0
                                                           : MAX(rules->guards->register_count, 1);
}

static void rules_start(const Model *model, void *state)
{
    const RulesModel *rules = as_rules(model);
    memset(state, 0, rules_state_size(model));
    guard_set_start(rules->guards, state);
    if (patterns_can_step(rules))
        patterns_start(rules->patterns, (char *)state + patterns_offset(rules));
}

/* The judgement of a run or step that is not blocked, given the patterns' own. */
static Judgement after_guards(const RulesModel *rules, Judgement guarded, Judgement judgement)
{
    if (judgement.rule != NO_RULE)
        judgement.rule += (int32_t)rules->guards->blocking_count;
    if (rules->guards->blocked_runs)
        judgement.score = MAX(guarded.score, judgement.score);
    return judgement;
}

static Judgement rules_judge(const Model *model, const void *state, Event event)
{
    const RulesModel *rules = as_rules(model);
    Judgement guarded = guard_set_judge(rules->guards, state, event);
    if (guarded.verdict == WHYSEQ_BLOCKED || !patterns_can_step(rules))
        return guarded;
    const char *patterns_state = (const char *)state + patterns_offset(rules);
    return after_guards(rules, guarded, patterns_judge(rules->patterns, patterns_state, event));
}

static void rules_advance(const Model *model, void *state, Event event)
{
    const RulesModel *rules = as_rules(model);
    guard_set_advance(rules->guards, state, event);
    if (patterns_can_step(rules))
        patterns_advance(rules->patterns, (char *)state + patterns_offset(rules), event);
}

/* The first of the run's steps before `end` that makes it sure to fail; else a pass. */
static Judgement failure_before(const RulesModel *rules, const Run *run, uint32_t end)
{
    g_autofree void *state = g_malloc(patterns_state_size(rules->patterns));
    patterns_start(rules->patterns, state);
    for (uint32_t step = 1; step < end; step++) {
        Judgement judgement = patterns_judge(rules->patterns, state, run->events[step - 1]);
        judgement.step = step;
        if (judgement.verdict == WHYSEQ_FAIL)
            return judgement;
        patterns_advance(rules->patterns, state, run->events[step - 1]);
    }
    return (Judgement){WHYSEQ_PASS};
}

static void rules_predict(const Model *model, const Run *runs, size_t count, Judgement *judgements)
{
    const RulesModel *rules = as_rules(model);
    if (rules->patterns && !rules->guards->blocked_runs && !rules->guards->blocking_count) {
        patterns_predict(rules->patterns, runs, count, judgements);
        return;
    }
    guard_set_predict(rules->guards, runs, count, judgements);
    if (!rules->patterns)
        return;
    g_autofree Judgement *failures = g_new(Judgement, count);
    patterns_predict(rules->patterns, runs, count, failures);
    for (size_t index = 0; index < count; index++) {
        Judgement guarded = judgements[index], failure = failures[index];
        if (guarded.verdict == WHYSEQ_BLOCKED) {
            if (!rules->failure_stops || failure.verdict != WHYSEQ_FAIL)
                continue;
            failure = failure_before(rules, &runs[index], guarded.step);
            if (failure.verdict != WHYSEQ_FAIL)
                continue;
        }
        judgements[index] = after_guards(rules, guarded, failure);
    }
}

/* The runs that the patterns say fail before the guards block them decide by their verdicts. */
static bool learn_failure_stops(const RulesModel *rules, const Dataset *runs)
{
    int64_t votes = 0;
    for (const Run *run = runs->runs; run < runs->runs + runs->count; run++) {
        Judgement guarded;
        guard_set_predict(rules->guards, run, 1, &guarded);
        if (guarded.step && failure_before(rules, run, guarded.step).verdict == WHYSEQ_FAIL)
            votes += (run->verdict == WHYSEQ_FAIL) - (run->verdict == WHYSEQ_BLOCKED);
    }
    return votes > 0;
}

static Patterns *learn_patterns(const Training *training, const PatternOptions *chosen,
                                whyseq_error **error)
{
    g_autoptr(Dataset) unblocked = dataset_unblocked(training->runs);
    Training part = *training;
    part.runs = unblocked;
    if (unblocked->count < training->runs->count)
        part.held_out = nullptr;
    return patterns_train(&part, chosen, error);
}

static Model *rules_train(const Training *training, whyseq_error **error)
{
    RulesOptions chosen = {};
    if (!training_options(training, &rules_learner, &chosen, error))
        return nullptr;
    RulesModel *rules = rules_new(training->runs->alphabet,
                                  guard_set_learn(training->runs, &chosen.search, training->job));
    g_autoptr(Model) model = &rules->model;
    size_t counts[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(training->runs, counts);
    if (counts[WHYSEQ_FAIL] &&
        !(rules->patterns = learn_patterns(training, &chosen.patterns, error)))
        return nullptr;
    if (counts[WHYSEQ_BLOCKED] && patterns_can_step(rules))
        rules->failure_stops = learn_failure_stops(rules, training->runs);
    return g_steal_pointer(&model);
}

static json_t *rules_save(const Model *model)
{
    const RulesModel *rules = as_rules(model);
    return json_pack("{so so* sb}", "guards", guard_set_save(rules->guards), "patterns",
                     rules->patterns ? patterns_save(rules->patterns) : nullptr, "failure_stops",
                     rules->failure_stops);
}

static Model *rules_load(const json_t *json, const Loading *loading, whyseq_error **error)
{
    GuardSet *guards =
        guard_set_load(json_object_get(json, "guards"), alphabet_size(loading->alphabet), error);
    if (!guards)
        return nullptr;
    RulesModel *rules = rules_new(loading->alphabet, guards);
    g_autoptr(Model) model = &rules->model;
    const json_t *patterns = json_object_get(json, "patterns");
    if (patterns && !(rules->patterns = patterns_load(patterns, loading->alphabet, error)))
        return nullptr;
    rules->failure_stops =
        patterns_can_step(rules) && json_is_true(json_object_get(json, "failure_stops"));
    return g_steal_pointer(&model);
}

static void rules_explain(const Model *model, Explanation *explanation)
{
    const RulesModel *rules = as_rules(model);
    guard_set_explain(rules->guards, model->alphabet, explanation);
    if (rules->patterns)
        patterns_explain(rules->patterns, explanation);
}

/* The guards' automaton beside the patterns'. */
typedef struct {
    const Dfa *guards, *patterns;
    bool failure_stops;
} Halves;

static whyseq_verdict halves_verdict(const void *context, const void *state)
{
    return ((const Halves *)context)->patterns->verdicts[((const uint32_t *)state)[1]];
}

static whyseq_verdict halves_step(const void *context, void *state, Event event)
{
    const Halves *halves = context;
    uint32_t *pair = state;
    pair[0] = dfa_step(halves->guards, pair[0], event);
    pair[1] = dfa_step(halves->patterns, pair[1], event);
    if (halves->guards->verdicts[pair[0]] == WHYSEQ_BLOCKED)
        return WHYSEQ_BLOCKED;
    bool stops = halves->failure_stops && dfa_is_sink(halves->patterns, pair[1]);
    return stops ? halves_verdict(context, state) : WHYSEQ_PASS;
}

static Dfa *rules_automaton(const Model *model, int32_t rule, size_t state_limit,
                            whyseq_error **error)
{
    const RulesModel *rules = as_rules(model);
    int32_t guard_count = (int32_t)rules->guards->blocking_count;
    if (rule >= guard_count)
        return patterns_automaton(rules->patterns, rule - guard_count, state_limit, error);
    if (rule != WHOLE_MODEL || !rules->patterns)
        return guard_set_automaton(rules->guards, rule, state_limit, error);
    g_autoptr(Dfa) patterns = patterns_automaton(rules->patterns, rule, state_limit, error);
    g_autoptr(Dfa) guards =
        patterns ? guard_set_automaton(rules->guards, rule, state_limit, error) : nullptr;
    if (!guards)
        return nullptr;
    Halves halves = {guards, patterns, rules->failure_stops};
    uint32_t start[] = {guards->start, patterns->start};
    Machine machine = {.context = &halves,
                       .state_size = sizeof start,
                       .event_count = guards->event_count,
                       .start = start,
                       .step = halves_step,
                       .verdict = halves_verdict};
    return dfa_explore(&machine, state_limit, error);
}

static bool rules_write_monitor(const Model *model, const Event *known, GString *text,
                                [[maybe_unused]] whyseq_error **error)
{
    const RulesModel *rules = as_rules(model);
    g_autoptr(Explanation) explanation = model_explain(model);
    MonitorSource source = {.alphabet = model->alphabet,
                            .known = known,
                            .guards = rules->guards,
                            .patterns = rules->patterns,
                            .failure_stops = rules->failure_stops,
                            .explanation = explanation};
    monitor_write(&source, text);
    return true;
}

static const Stepper stepper = {rules_state_size, rules_start, rules_judge, rules_advance};

const Learner rules_learner = {
    .name = "rules",
    .summary = "Short temporal rules: guards for blocked steps, patterns for failing runs",
    .options = options,
    .train = rules_train,
    .free = rules_free,
    .save = rules_save,
    .load = rules_load,
    .predict = rules_predict,
    .explain = rules_explain,
    .stepper = &stepper,
    .automaton = rules_automaton,
    .write_monitor = rules_write_monitor,
};
