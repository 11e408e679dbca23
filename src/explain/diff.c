/* Where two models differ, some rule of one fires where the other is milder. So one search for each
 * rule that only one of them has finds a shortest disagreement, or shows that there is none. */
#include "base/compare.h"
#include "explain/search.h"

typedef struct {
    Difference *difference;
    Subject *subjects[SIDES];
    const CheckOptions *options;
    const Job *job;
    whyseq_error *first_obstacle;
} Comparison;

static void clear_disagreement(void *disagreement)
{
    g_free((Event *)((Disagreement *)disagreement)->run.events);
}

void difference_free(Difference *difference)
{
    if (!difference)
        return;
    for (int side = 0; side < SIDES; side++) {
        g_ptr_array_unref(difference->own_rules[side]);
        g_ptr_array_unref(difference->own_events[side]);
    }
    g_array_unref(difference->disagreements);
    whyseq_runs_free(difference->runs);
    g_free(difference);
}

static void add_disagreement(Difference *difference, const Event *events, uint32_t length,
                             const Judgement judgements[SIDES])
{
    const Judgement *after = &judgements[AFTER];
    Run run = {.events = g_memdup2(events, length * sizeof *events),
               .length = length,
               .mark = verdict_is_bad(after->verdict) ? after->step : 0,
               .verdict = after->verdict};
    Disagreement disagreement = {run, {judgements[BEFORE], *after}};
    g_array_append_val(difference->disagreements, disagreement);
}

/* The events that both saw are those of the examination, and come first in the alphabet. */
static void share_events(Comparison *comparison)
{
    Difference *difference = comparison->difference;
    const Alphabet *alphabet = difference->models[BEFORE]->alphabet;
    g_autofree Event *before = trained_event_map(difference->models[BEFORE], alphabet);
    g_autofree Event *after = trained_event_map(difference->models[AFTER], alphabet);
    for (size_t event = 0; event < alphabet_size(alphabet); event++) {
        if (before[event] == NO_EVENT || after[event] == NO_EVENT)
            continue;
        g_array_append_val(comparison->subjects[BEFORE]->events, before[event]);
        g_array_append_val(comparison->subjects[AFTER]->events, after[event]);
        const char *name = alphabet_name(alphabet, event);
        alphabet_add(difference->runs->alphabet, name, strlen(name), nullptr);
    }
}

/* An event that one model never saw is a disagreement by itself: that model says `unknown`. */
static bool add_own_events(Comparison *comparison, int side, whyseq_error **error)
{
    Difference *difference = comparison->difference;
    const Alphabet *alphabet = difference->models[side]->alphabet;
    g_autofree Event *own = trained_event_map(difference->models[side], alphabet);
    g_autofree Event *other = trained_event_map(difference->models[!side], alphabet);
    for (size_t event = 0; event < alphabet_size(alphabet); event++) {
        if (own[event] == NO_EVENT || other[event] != NO_EVENT)
            continue;
        const char *name = alphabet_name(alphabet, event);
        Event number = alphabet_add(difference->runs->alphabet, name, strlen(name), error);
        if (number == NO_EVENT)
            return false;
        g_ptr_array_add(difference->own_events[side], (char *)name);
        Judgement judgements[SIDES];
        judgements[!side] = (Judgement){WHYSEQ_UNKNOWN, .step = 1, .rule = NO_RULE};
        model_predict(comparison->subjects[side]->model, &(Run){&own[event], 1}, 1, 1,
                      &judgements[side]);
        add_disagreement(difference, &number, 1, judgements);
    }
    return true;
}

static const RuleSummary *rule_of(const Subject *subject, size_t part)
{
    const GArray *rules = subject->trained->explanation->rules;
    return subject->by_rule ? &g_array_index(rules, RuleSummary, part) : nullptr;
}

static bool same_sentence(const RuleSummary *left, const RuleSummary *right)
{
    return left && right && g_str_equal(left->sentence, right->sentence);
}

/* Rules are the same if they fire on the same runs, however they are worded. Of those that cannot
 * fire on the shared events, only the words are left to compare. */
static bool has_twin(Subject *subject, size_t part, const Dfa *dfa, Subject *other)
{
    for (size_t twin = 0; twin < other->part_count; twin++) {
        const Dfa *candidate = other->parts[twin];
        if (candidate && candidate->state_count == dfa->state_count &&
            dfa_equivalent(dfa, candidate) &&
            (dfa->state_count > 1 || same_sentence(rule_of(subject, part), rule_of(other, twin))))
            return true;
    }
    return false;
}

static bool is_listed(const Difference *difference, const GArray *events)
{
    Run run = {(const Event *)events->data, events->len};
    for (guint index = 0; index < difference->disagreements->len; index++)
        if (run_same_events(&run,
                            &g_array_index(difference->disagreements, Disagreement, index).run))
            return true;
    return false;
}

static void compare_part(Comparison *comparison, int side, size_t part)
{
    Difference *difference = comparison->difference;
    Subject *subject = comparison->subjects[side], *other = comparison->subjects[!side];
    const Dfa *dfa = subject->parts[part];
    if (dfa && has_twin(subject, part, dfa, other))
        return;
    if (subject->by_rule)
        g_ptr_array_add(difference->own_rules[side], rule_of(subject, part)->sentence);
    g_autoptr(GArray) events = nullptr;
    Search search = {.target = dfa,
                     .judge = other,
                     .owner = subject,
                     .state_limit = comparison->options->states,
                     .job = comparison->job};
    if (!dfa || !search_run(&search, &events, &comparison->first_obstacle)) {
        difference->open_searches++;
    } else if (events && !is_listed(difference, events)) {
        Judgement judgements[SIDES] = {subject_judge(comparison->subjects[BEFORE], events),
                                       subject_judge(comparison->subjects[AFTER], events)};
        add_disagreement(difference, (const Event *)events->data, events->len, judgements);
    }
}

static int shorter_first(const void *first, const void *second)
{
    const Disagreement *left = first, *right = second;
    return COMPARE(left->run.length, right->run.length);
}

static bool compare(Comparison *comparison, whyseq_error **error)
{
    Difference *difference = comparison->difference;
    share_events(comparison);
    if (!add_own_events(comparison, AFTER, error) || !add_own_events(comparison, BEFORE, error))
        return false;
    for (int side = 0; side < SIDES; side++)
        for (size_t part = 0; part < comparison->subjects[side]->part_count; part++)
            subject_part(comparison->subjects[side], part, &comparison->first_obstacle);
    for (int side = AFTER; side >= BEFORE; side--)
        for (size_t part = 0; part < comparison->subjects[side]->part_count; part++)
            compare_part(comparison, side, part);
    if (difference->open_searches && !difference->disagreements->len)
        return fail(error, WHYSEQ_ERROR_LIMIT, "cannot tell whether the models differ: %s",
                    whyseq_error_message(comparison->first_obstacle));
    g_array_sort(difference->disagreements, shorter_first);
    for (guint index = 0; index < difference->disagreements->len; index++) {
        Run *run = &g_array_index(difference->disagreements, Disagreement, index).run;
        run->line = index + 1;
        if (!dataset_add(difference->runs, run, error))
            return false;
    }
    return true;
}

Difference *difference_new(const whyseq_model *before, const whyseq_model *after,
                           const CheckOptions *options, const Job *job, whyseq_error **error)
{
    g_autoptr(Subject) first = subject_new(before, options, job, error);
    g_autoptr(Subject) second = first ? subject_new(after, options, job, error) : nullptr;
    if (!second) {
        fail_within(error, "the %s model: ", first ? "second" : "first");
        return nullptr;
    }
    g_autoptr(Difference) difference = g_new(Difference, 1);
    *difference = (Difference){
        .models = {before, after},
        .own_rules = {g_ptr_array_new(), g_ptr_array_new()},
        .own_events = {g_ptr_array_new(), g_ptr_array_new()},
        .disagreements = g_array_new(false, false, sizeof(Disagreement)),
        .runs = whyseq_runs_new(),
    };
    g_array_set_clear_func(difference->disagreements, clear_disagreement);
    Comparison comparison = {difference, {first, second}, options, job};
    bool compared = compare(&comparison, error);
    whyseq_error_free(comparison.first_obstacle);
    return compared ? g_steal_pointer(&difference) : nullptr;
}
