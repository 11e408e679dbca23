/* What a test can do: follow the graph's arcs, as far as the model predicts that it runs. */
#pragma once

#include "automata/graph.h"
#include "model/trained.h"

typedef struct {
    const Graph *graph;
    const whyseq_model *trained; /* Null allows every step. */
    uint32_t length;             /* Of the longest test. */
    /* Of a state: the stepper's, or the events so far if the model judges only whole runs.
     * States may lie side by side. */
    size_t state_size;
    uint32_t step_cost; /* Roughly, against a step with no model. Searches narrow as it grows. */
    bool stepwise;
    Event *model_events;     /* For each of the graph's events; NO_EVENT if never seen. */
    uint32_t *longest_walks; /* From each vertex; null unless the world is exact. */
} World;

World *world_new(const Graph *graph, const whyseq_model *trained, uint32_t length, bool exact);
void world_free(World *world);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

/* The state before the first step. Release it with g_free. */
void *world_start(const World *world);
void world_advance(const World *world, void *state, Event event);
/* The verdict is WHYSEQ_PASS if a test gets past this step, and WHYSEQ_UNKNOWN if the model never
 * saw the event. The score is never NaN. */
Judgement world_judge(const World *world, const void *state, Event event);
/* The model's judgement of a whole test, which may be stricter than that of its steps. */
Judgement world_judge_test(const World *world, const Event *events, uint32_t length);
uint64_t world_hash(const World *world, const void *state, uint32_t vertex);

/* Whether every test must have the full length. */
static inline bool world_is_exact(const World *world)
{
    return world->longest_walks;
}

/* The arcs of an average vertex, and at least 1. */
static inline uint32_t world_branching(const World *world)
{
    return MAX(world->graph->arcs->len / world->graph->vertices->len, 1);
}

/* Whether a test that takes `arc` as its step `step` can still reach the length that it must. */
static inline bool world_has_room(const World *world, const Arc *arc, uint32_t step)
{
    return !world_is_exact(world) || world->longest_walks[arc->to] >= world->length - step;
}

/* A test is a GArray of the numbers of its arcs. */
static inline GArray *path_new(void)
{
    return g_array_new(false, false, sizeof(uint32_t));
}

/* Release them with g_free. */
Event *path_events(const Graph *graph, const GArray *path);
/* Whether the model, if any, predicts that the whole test runs. */
bool path_runs(const World *world, const GArray *path);
