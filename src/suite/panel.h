/* Several models of the runs so far, and what they expect of a step.
 *
 * Two kinds of model are trained, two of each: rules, and another learner. Whichever kind better
 * foresaw the latest results leads, and the other sits in only while it is nearly as good. */
#pragma once

#include "suite/world.h"

typedef struct Panel Panel;

/* `recipe` names the other learner; with "rules" there is none. It has no members until it learns.
 * The graph and what the recipe points at must outlive it. */
Panel *panel_new(const Graph *graph, uint32_t length, const Recipe *recipe);
void panel_free(Panel *panel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Panel, panel_free)

/* Trains anew. `runs` have only grown since the last call; their alphabet starts with the graph's.
 */
bool panel_learn(Panel *panel, const Dataset *runs, whyseq_error **error);

/* Whether the end of a run is judged too: some have failed, or a member judges only whole runs. */
bool panel_judges_endings(const Panel *panel);
/* Of judging one step, as a World's step_cost. */
uint32_t panel_step_cost(const Panel *panel);

typedef struct {
    float chance;   /* That the step goes wrong. */
    float spread;   /* Between the members' chances. */
    unsigned votes; /* A bit for each member that expects it to go wrong. */
    bool is_bad;    /* By the lead member, as is the rule. */
    int32_t rule;
} Outlook;

/* Judges the step at `position`, or with `length`, the end of the run. Ask in order from 0. */
Outlook panel_judge(Panel *panel, const Event *events, uint32_t position, uint32_t length);
/* Whether the lead would have refused `event` at a position that has been judged. */
bool panel_would_refuse(const Panel *panel, uint32_t position, Event event);

/* The part of an executed run that can be set against the panel's outlooks. */
typedef struct {
    uint32_t length; /* Steps with a known outcome, all events of the graph. */
    uint32_t end;    /* One more if the run's end counts as well. */
} Stretch;

Stretch panel_stretch(const Panel *panel, const Run *run);

static inline bool went_wrong_at(const Run *run, Stretch stretch, uint32_t position)
{
    return position < stretch.length ? run->mark == position + 1 : verdict_is_bad(run->verdict);
}
