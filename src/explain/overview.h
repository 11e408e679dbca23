/* What every form of an explanation starts from. */
#pragma once

#include "model/trained.h"

/* The most states of an automaton that is built only to be shown. */
constexpr int SHOWN_STATE_LIMIT = 100000;

typedef struct {
    const RuleSummary *summary;
    int32_t index; /* As the model numbers it. */
    size_t number; /* As the user sees it: from 1, strongest first. */
} RankedRule;

typedef struct {
    const whyseq_model *trained;
    const Job *job;
    /* The model if it is an automaton, else its readable part if that is one, else null. */
    const Model *finite;
    size_t finite_rule_count; /* Rules with an index below this have automata in `finite`. */
    RankedRule *rules;
    size_t rule_count;
    bool one_rule; /* Whether `rules` was narrowed to one. */
    uint32_t most_states;
} Overview;

Overview overview_new(const whyseq_model *trained, const Job *job);
void overview_clear(Overview *overview);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Overview, overview_clear)

bool overview_select(Overview *overview, size_t number, whyseq_error **error);

/* The member that a combining model offers for reading, or null. */
const Model *readable_part_of(const Model *model);
/* Tells the user that what follows describes `part` alone, unless that is the whole model. */
void overview_note_part(const Overview *overview, const Model *part);
/* For a model with no automaton: raises "this model has no `form`", with how to get one. */
bool fail_unreadable(const Model *model, const char *form, whyseq_error **error);

/* The share of the training runs with `verdict` that all the rules account for. */
double overview_coverage(const Overview *overview, whyseq_verdict verdict);
/* Whether `finite` is shown whole, as its rules have no automata of their own. */
bool overview_is_one_automaton(const Overview *overview);
/* Fails unless there are automata to show: one for the chosen rule, if one is chosen. Otherwise
 * notes which part they describe. */
bool overview_require_automata(const Overview *overview, const char *form, whyseq_error **error);
/* That one automaton, or null. */
Dfa *overview_automaton(const Overview *overview);
/* A rule's example as a run, marked where the rule fired. */
Run rule_example(const RuleSummary *rule);
double rule_precision(const RuleSummary *rule);
