#include "model/automaton_model.h"

#include "automata/trail.h"
#include "automata/walks.h"
#include "runs/spelling.h"

static_assert(SUSPECTED_EVENTS == WALKED_AT_ONCE);

/* A state's score starts as if it had seen this many runs, of which this share disagreed. */
constexpr double PRIOR_RUNS = 2.0;
constexpr double PRIOR_DOUBT = 0.05;

/* A failing state that a run can leave is a rule, named by a shortest run that ends in it. One that
 * it cannot leave is better explained by the events before that step. */
constexpr int LONGEST_EXAMPLE = 24;

typedef struct {
    Model model;
    Dfa *dfa;
    uint32_t *bad_runs, *passing_runs; /* For each state: the training runs that ended there. */
    Judgement *endings; /* For each state: that of a run which ends there, but for the step. */
    TrailStep *trail;
    bool *doomed; /* For each state: whether no continuation passes. */
    bool any_doomed;
    WalkTable *walks; /* Weighted as lay_out_walks says. */
    char *note;
} AutomatonModel;

void automaton_model_free(Model *model)
{
    AutomatonModel *automaton = (AutomatonModel *)model;
    dfa_free(automaton->dfa);
    g_free(automaton->bad_runs);
    g_free(automaton->passing_runs);
    g_free(automaton->endings);
    g_free(automaton->trail);
    g_free(automaton->doomed);
    walk_table_free(automaton->walks);
    g_free(automaton->note);
    g_free(automaton);
}

/* Searches backwards from the passing states. */
static bool find_doomed(AutomatonModel *automaton, whyseq_error **error)
{
    const Dfa *dfa = automaton->dfa;
    size_t edge_count = (size_t)dfa->state_count * dfa->event_count;
    /* The edges into each state form a list; edges count from 1, so that 0 ends it. */
    g_autofree size_t *earlier = allocate_large(edge_count + 1, sizeof *earlier, "edges", error);
    if (!earlier)
        return false;
    g_autofree size_t *last = g_new0(size_t, dfa->state_count);
    for (size_t edge = 1; edge <= edge_count; edge++) {
        earlier[edge] = last[dfa->next[edge - 1]];
        last[dfa->next[edge - 1]] = edge;
    }
    automaton->doomed = g_new(bool, dfa->state_count);
    g_autofree uint32_t *queue = g_new(uint32_t, dfa->state_count);
    size_t queued = 0;
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        automaton->doomed[state] = verdict_is_bad(dfa->verdicts[state]);
        if (!automaton->doomed[state])
            queue[queued++] = state;
    }
    for (size_t done = 0; done < queued; done++) {
        for (size_t edge = last[queue[done]]; edge; edge = earlier[edge]) {
            uint32_t source = (uint32_t)((edge - 1) / dfa->event_count);
            if (automaton->doomed[source])
                queue[queued++] = source;
            automaton->doomed[source] = false;
        }
    }
    return true;
}

/* A state weighs 1 unless it is doomed, plus 1 << 32 unless it is blocked. So the two halves of a
 * run's sum count its steps before each. */
static bool lay_out_walks(AutomatonModel *automaton, whyseq_error **error)
{
    const Dfa *dfa = automaton->dfa;
    automaton->any_doomed = memchr(automaton->doomed, true, dfa->state_count);
    g_autofree uint64_t *weights =
        automaton->any_doomed ? g_new(uint64_t, dfa->state_count) : nullptr;
    for (uint32_t state = 0; weights && state < dfa->state_count; state++)
        weights[state] =
            (uint64_t)(dfa->verdicts[state] != WHYSEQ_BLOCKED) << 32 | !automaton->doomed[state];
    automaton->walks = walk_table_new(dfa, weights, error);
    return automaton->walks;
}

/* Follows the first edges that reach each state, which in a minimal automaton are shortest. */
static void find_examples(AutomatonModel *automaton)
{
    const Dfa *dfa = automaton->dfa;
    automaton->trail = g_new0(TrailStep, dfa->state_count);
    g_autofree uint32_t *rank = g_new0(uint32_t, dfa->state_count); /* Depth + 1, or 0. */
    rank[0] = 1;
    int32_t rule_count = 0;
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        if (!rank[state] || rank[state] > LONGEST_EXAMPLE + 1)
            continue;
        if (verdict_is_bad(dfa->verdicts[state]) && !automaton->doomed[state])
            automaton->endings[state].rule = rule_count++;
        for (uint32_t event = 0; event < dfa->event_count; event++) {
            uint32_t next = dfa_step(dfa, state, event);
            if (!rank[next]) {
                rank[next] = rank[state] + 1;
                automaton->trail[next] = (TrailStep){state, event};
            }
        }
    }
}

/* Works out all that is not saved. */
static bool complete(AutomatonModel *automaton, whyseq_error **error)
{
    const Dfa *dfa = automaton->dfa;
    automaton->endings = g_new(Judgement, dfa->state_count);
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        double bad = automaton->bad_runs[state], passing = automaton->passing_runs[state];
        bool is_bad = verdict_is_bad(dfa->verdicts[state]);
        double doubt =
            ((is_bad ? passing : bad) + PRIOR_RUNS * PRIOR_DOUBT) / (bad + passing + PRIOR_RUNS);
        doubt = MIN(doubt, 0.49); /* A score never contradicts its verdict. */
        automaton->endings[state] =
            (Judgement){dfa->verdicts[state], (float)(is_bad ? 1 - doubt : doubt), 0, NO_RULE};
    }
    if (!find_doomed(automaton, error))
        return false;
    find_examples(automaton);
    return lay_out_walks(automaton, error);
}

static void count_runs(AutomatonModel *automaton, const Dataset *runs)
{
    const Dfa *dfa = automaton->dfa;
    automaton->bad_runs = g_new0(uint32_t, dfa->state_count);
    automaton->passing_runs = g_new0(uint32_t, dfa->state_count);
    for (const Run *run = runs->runs; run < runs->runs + runs->count; run++) {
        uint32_t *counts =
            verdict_is_bad(run->verdict) ? automaton->bad_runs : automaton->passing_runs;
        counts[dfa_walk(dfa, dfa->start, run->events, run->length)]++;
    }
}

Model *automaton_model_new(const Learner *learner, const Dfa *dfa, const Dataset *runs,
                           const char *note, whyseq_error **error)
{
    AutomatonModel *automaton = g_new0(AutomatonModel, 1);
    automaton->model = (Model){learner, runs->alphabet};
    automaton->note = g_strdup(note);
    automaton->dfa = dfa_minimise(dfa, error);
    if (automaton->dfa && dfa_count_traffic(automaton->dfa, runs->runs, runs->count, error)) {
        count_runs(automaton, runs);
        if (complete(automaton, error))
            return &automaton->model;
    }
    automaton_model_free(&automaton->model);
    return nullptr;
}

json_t *automaton_model_save(const Model *model)
{
    const AutomatonModel *automaton = (const AutomatonModel *)model;
    const Dfa *dfa = automaton->dfa;
    json_t *verdicts = json_array();
    for (uint32_t state = 0; state < dfa->state_count; state++)
        json_array_append_new(verdicts, json_string(whyseq_verdict_name(dfa->verdicts[state])));
    size_t edge_count = (size_t)dfa->state_count * dfa->event_count;
    return json_pack("{s:I, s:s, s:o, s:o, s:o, s:o, s:o}", "states", (json_int_t)dfa->state_count,
                     "note", automaton->note, "verdicts", verdicts, "next",
                     json_from_indexes(dfa->next, edge_count), "traffic",
                     json_from_floats(dfa->traffic, edge_count), "bad_runs",
                     json_from_indexes(automaton->bad_runs, dfa->state_count), "passing_runs",
                     json_from_indexes(automaton->passing_runs, dfa->state_count));
}

static bool load_traffic(Dfa *dfa, const json_t *json, whyseq_error **error)
{
    size_t edge_count = (size_t)dfa->state_count * dfa->event_count;
    dfa->traffic = field_floats(json, "traffic", edge_count, error);
    for (size_t edge = 0; dfa->traffic && edge < edge_count; edge++)
        if (dfa->traffic[edge] < 0)
            return fail_field(error, "traffic");
    return dfa->traffic;
}

static Dfa *load_dfa(const json_t *json, size_t event_count, whyseq_error **error)
{
    const json_t *verdicts = json_object_get(json, "verdicts");
    int64_t state_count = 0;
    if (!field_integer(json, "states", 1, (int64_t)json_array_size(verdicts), &state_count, error))
        return nullptr;
    size_t edge_count = (size_t)state_count * event_count;
    g_autofree uint32_t *next = field_indexes(json, "next", edge_count, state_count, error);
    g_autoptr(Dfa) dfa = next ? dfa_new(state_count, event_count, error) : nullptr;
    if (!dfa)
        return nullptr;
    memcpy(dfa->next, next, edge_count * sizeof *next);
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        const json_t *name = json_array_get(verdicts, state);
        whyseq_verdict verdict = WHYSEQ_UNKNOWN;
        if (json_is_string(name))
            verdict_parse(json_string_value(name), json_string_length(name), &verdict);
        if (!verdict || (verdict == WHYSEQ_BLOCKED && !dfa_is_sink(dfa, state))) {
            fail_field(error, "verdicts");
            return nullptr;
        }
        dfa->verdicts[state] = verdict;
    }
    return load_traffic(dfa, json, error) ? g_steal_pointer(&dfa) : nullptr;
}

static bool load_into(AutomatonModel *automaton, const json_t *json, whyseq_error **error)
{
    automaton->note = g_strdup(json_string_value(json_object_get(json, "note")));
    if (!automaton->note)
        return fail_field(error, "note");
    automaton->dfa = load_dfa(json, alphabet_size(automaton->model.alphabet), error);
    if (!automaton->dfa)
        return false;
    size_t count = automaton->dfa->state_count;
    automaton->bad_runs = field_indexes(json, "bad_runs", count, UINT32_MAX, error);
    automaton->passing_runs = field_indexes(json, "passing_runs", count, UINT32_MAX, error);
    return automaton->bad_runs && automaton->passing_runs && complete(automaton, error);
}

Model *automaton_model_load(const Learner *learner, const json_t *json, const Loading *loading,
                            whyseq_error **error)
{
    AutomatonModel *automaton = g_new0(AutomatonModel, 1);
    automaton->model = (Model){learner, loading->alphabet};
    if (load_into(automaton, json, error))
        return &automaton->model;
    automaton_model_free(&automaton->model);
    return nullptr;
}

/* The step at which a run was blocked, or else could no longer pass; 0 if neither happened. */
static uint32_t certain_step(const AutomatonModel *automaton, const Run *run, Arrival arrival)
{
    bool blocked = automaton->dfa->verdicts[arrival.state] == WHYSEQ_BLOCKED;
    uint32_t steps_before = (uint32_t)(arrival.sum >> (blocked ? 32 : 0));
    return (steps_before + 1) & -(uint32_t)(automaton->doomed[arrival.state] & (run->length > 0));
}

void automaton_model_predict(const Model *model, const Run *runs, size_t count,
                             Judgement *judgements)
{
    const AutomatonModel *automaton = (const AutomatonModel *)model;
    for (size_t first = 0; first < count; first += WALKED_AT_ONCE) {
        size_t walked = MIN(WALKED_AT_ONCE, count - first);
        Arrival arrivals[WALKED_AT_ONCE];
        walk_together(automaton->walks, &runs[first], walked, arrivals);
        for (size_t lane = 0; lane < walked; lane++)
            judgements[first + lane] = automaton->endings[arrivals[lane].state];
        for (size_t lane = 0; automaton->any_doomed && lane < walked; lane++)
            judgements[first + lane].step =
                certain_step(automaton, &runs[first + lane], arrivals[lane]);
    }
}

void automaton_model_find_culprit(const Model *model, Inquiry *inquiry)
{
    Run run = {inquiry->events, inquiry->earlier + inquiry->has_step};
    unsigned passing = walk_without(((const AutomatonModel *)model)->walks, &run, inquiry->earlier,
                                    inquiry->suspects);
    /* Past the last suspect no walk passes, since it omits nothing. */
    unsigned first = (unsigned)__builtin_ctz(passing | 1U << 31);
    inquiry->culprit = MIN(first, inquiry->suspect_count) | (passing ? 0 : NO_CULPRIT);
}

void automaton_model_explain(const Model *model, Explanation *explanation)
{
    const AutomatonModel *automaton = (const AutomatonModel *)model;
    explanation_add_note(explanation, "%s", automaton->note);
    double bad_total = 0;
    for (uint32_t state = 0; state < automaton->dfa->state_count; state++)
        bad_total += automaton->bad_runs[state];
    for (uint32_t state = 0; state < automaton->dfa->state_count; state++) {
        if (automaton->endings[state].rule == NO_RULE)
            continue;
        g_autoptr(GArray) events = trail_events(automaton->trail, state);
        g_autoptr(GString) sentence = g_string_new("the run ends in the same failing state as ");
        g_string_append(sentence, events->len ? "the run " : "the empty run");
        run_append_events(sentence, &(Run){(const Event *)events->data, events->len},
                          model->alphabet);
        uint32_t held = automaton->bad_runs[state];
        explanation_add_rule(explanation, &(RuleSummary){sentence->str, WHYSEQ_FAIL, NO_EVENT, held,
                                                         automaton->passing_runs[state],
                                                         held / MAX(bad_total, 1)});
    }
}

Dfa *automaton_model_automaton(const Model *model, int32_t rule, size_t state_limit,
                               whyseq_error **error)
{
    const Dfa *dfa = ((const AutomatonModel *)model)->dfa;
    if (rule != WHOLE_MODEL)
        fail(error, WHYSEQ_ERROR_UNSUPPORTED,
             "the model is one automaton, and its rules have none of their own");
    else if (dfa->state_count > state_limit)
        fail(error, WHYSEQ_ERROR_LIMIT, "the automaton has %u states, and the limit here is %zu",
             dfa->state_count, state_limit);
    else
        return dfa_minimise(dfa, error);
    return nullptr;
}

static size_t state_size(const Model *model)
{
    (void)model;
    return sizeof(uint32_t);
}

static void start_run(const Model *model, void *state)
{
    *(uint32_t *)state = ((const AutomatonModel *)model)->dfa->start;
}

static Judgement judge_event(const Model *model, const void *state, Event event)
{
    const AutomatonModel *automaton = (const AutomatonModel *)model;
    uint32_t next = dfa_step(automaton->dfa, *(const uint32_t *)state, event);
    if (automaton->doomed[next])
        return automaton->endings[next];
    return (Judgement){WHYSEQ_PASS, 0, 0, NO_RULE};
}

static void advance_run(const Model *model, void *state, Event event)
{
    *(uint32_t *)state = dfa_step(((const AutomatonModel *)model)->dfa, *(uint32_t *)state, event);
}

const Stepper automaton_model_stepper = {state_size, start_run, judge_event, advance_run};
