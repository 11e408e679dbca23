#include "suite/world.h"

#include <math.h>

#include "base/random.h"

enum {
    STATE_ALIGNMENT = 16,
    WHOLE_RUN_COST = 400,
};

/* The state for a model with no stepper. */
typedef struct {
    uint32_t length;
    Event events[];
} History;

static void attach_model(World *world)
{
    const whyseq_model *trained = world->trained;
    world->model_events = trained_event_map(trained, world->graph->alphabet);
    size_t size = model_state_size(trained->model);
    world->stepwise = size > 0;
    world->step_cost = world->stepwise ? 2 + size / 16 : WHOLE_RUN_COST;
    if (!world->stepwise)
        size = sizeof(History) + world->length * sizeof(Event);
    world->state_size = (size + STATE_ALIGNMENT - 1) / STATE_ALIGNMENT * STATE_ALIGNMENT;
}

World *world_new(const Graph *graph, const whyseq_model *trained, uint32_t length, bool exact)
{
    World *world = g_new(World, 1);
    *world = (World){graph, trained, length, .state_size = STATE_ALIGNMENT, .step_cost = 1};
    if (trained)
        attach_model(world);
    if (exact)
        world->longest_walks = graph_longest_walks(graph);
    return world;
}

void world_free(World *world)
{
    if (!world)
        return;
    g_free(world->model_events);
    g_free(world->longest_walks);
    g_free(world);
}

void *world_start(const World *world)
{
    void *state = g_malloc0(world->state_size);
    if (world->stepwise)
        world->trained->model->learner->stepper->start(world->trained->model, state);
    return state;
}

void world_advance(const World *world, void *state, Event event)
{
    if (!world->trained || world->model_events[event] == NO_EVENT)
        return;
    const Model *model = world->trained->model;
    History *history = state;
    if (world->stepwise)
        model->learner->stepper->advance(model, state, world->model_events[event]);
    else
        history->events[history->length++] = world->model_events[event];
}

static Judgement predict_one(const World *world, const Event *events, uint32_t length)
{
    const Model *model = world->trained->model;
    Judgement judgement;
    model->learner->predict(model, &(Run){.events = events, .length = length}, 1, &judgement);
    return judgement;
}

static Judgement judge_after(const World *world, const History *history, Event event)
{
    g_autofree Event *events = g_new(Event, history->length + 1);
    memcpy(events, history->events, history->length * sizeof *events);
    events[history->length] = event;
    Judgement judgement = predict_one(world, events, history->length + 1);
    /* A failure at no particular step does not stop a test, and later steps may undo it. */
    if (judgement.verdict == WHYSEQ_FAIL && !judgement.step)
        return (Judgement){WHYSEQ_PASS, .rule = NO_RULE};
    return judgement;
}

Judgement world_judge(const World *world, const void *state, Event event)
{
    if (!world->trained)
        return (Judgement){WHYSEQ_PASS, .rule = NO_RULE};
    Event known = world->model_events[event];
    if (known == NO_EVENT)
        return (Judgement){WHYSEQ_UNKNOWN, 1, .rule = NO_RULE};
    const Model *model = world->trained->model;
    Judgement judgement = world->stepwise ? model->learner->stepper->judge(model, state, known)
                                          : judge_after(world, state, known);
    if (isnan(judgement.score))
        judgement.score = judgement.verdict != WHYSEQ_PASS;
    return judgement;
}

Judgement world_judge_test(const World *world, const Event *events, uint32_t length)
{
    if (!world->trained)
        return (Judgement){WHYSEQ_PASS, .rule = NO_RULE};
    g_autofree Event *known = g_new(Event, length + 1);
    for (uint32_t index = 0; index < length; index++) {
        known[index] = world->model_events[events[index]];
        if (known[index] == NO_EVENT)
            return (Judgement){WHYSEQ_UNKNOWN, NAN, index + 1, NO_RULE};
    }
    return predict_one(world, known, length);
}

uint64_t world_hash(const World *world, const void *state, uint32_t vertex)
{
    /* Each word is mixed alone, with its place, so that none waits for the one before. */
    uint64_t hash = mix_bits(vertex + 1);
    Random salts = {hash};
    for (size_t offset = 0; offset < world->state_size; offset += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)state + offset, sizeof word);
        hash += mix_bits(word ^ random_next(&salts));
    }
    return hash;
}

Event *path_events(const Graph *graph, const GArray *path)
{
    Event *events = g_new(Event, path->len + 1);
    for (uint32_t index = 0; index < path->len; index++)
        events[index] = graph_arc(graph, g_array_index(path, uint32_t, index))->event;
    return events;
}

bool path_runs(const World *world, const GArray *path)
{
    g_autofree Event *events = path_events(world->graph, path);
    whyseq_verdict verdict = world_judge_test(world, events, path->len).verdict;
    return verdict == WHYSEQ_PASS || verdict == WHYSEQ_FAIL;
}
