#include "suite/draft.h"

#include "suite/search.h"

/* Of a detour, in steps tried at each depth, counted by the world's step cost. */
constexpr int DETOUR_WORK = 20000;

typedef struct {
    Scout *scout;
    Cover *cover;
    GArray *path;
    uint32_t taken; /* The steps of the path that the fields below reflect. */
    uint32_t vertex;
    void *state;
    GArray *stems, *spare;
    GArray *closed;    /* The targets that it has covered. */
    GArray *closed_by; /* How many of them after each number of steps. */
} Draft;

static void catch_up(Draft *draft)
{
    const Aim *aim = &draft->scout->aim;
    for (; draft->taken < draft->path->len; draft->taken++) {
        const Arc *arc =
            graph_arc(draft->cover->graph, g_array_index(draft->path, uint32_t, draft->taken));
        uint32_t symbol = cover_symbol(draft->cover, arc), known = draft->closed->len;
        stems_complete(aim, stems_in(draft->stems), draft->taken, symbol, draft->closed);
        for (; known < draft->closed->len; known++)
            cover_set_open(draft->cover, g_array_index(draft->closed, uint32_t, known), false);
        g_array_append_val(draft->closed_by, known);
        stems_step(aim, &draft->stems, &draft->spare, draft->taken, symbol);
        world_advance(draft->scout->world, draft->state, arc->event);
        draft->vertex = arc->to;
    }
}

/* With no model the spots are few enough to try them all, unless they remember every step. */
static uint32_t detour_width(const World *world, const Cover *cover)
{
    if (!world->trained && cover->kind != COVER_ORDER)
        return UNLIMITED_WIDTH;
    return CLAMP(DETOUR_WORK / world->step_cost / world_branching(world), 2, 32);
}

static bool extend(Draft *draft)
{
    const World *world = draft->scout->world;
    Spot spot = {draft->taken, draft->vertex, draft->state, stems_in(draft->stems)};
    bool exact = world_is_exact(world);
    Move move = scout_choose(draft->scout, &spot, exact);
    if (move.arc != NO_INDEX && (move.rating.gain || exact || draft->cover->kind == COVER_ORDER)) {
        g_array_append_val(draft->path, move.arc);
        return true;
    }
    SearchScope scope = {detour_width(world, draft->cover)};
    return !exact && cover_open_count(draft->cover) &&
           search_onward(draft->scout, &spot, &scope, draft->path);
}

/* Cuts steps off the end while they cover nothing, or the model refuses the test as a whole. */
static bool trim(const Draft *draft)
{
    const World *world = draft->scout->world;
    GArray *path = draft->path;
    if (world_is_exact(world))
        return path->len == world->length && path_runs(world, path);
    const uint32_t *closed_by = (const uint32_t *)draft->closed_by->data;
    while (path->len &&
           (closed_by[path->len] == closed_by[path->len - 1] || !path_runs(world, path)))
        g_array_set_size(path, path->len - 1);
    return true;
}

GArray *draft_test(Scout *scout, Cover *cover, const GArray *opening, size_t *gain)
{
    Draft draft = {scout,
                   cover,
                   path_new(),
                   .vertex = cover->graph->start,
                   .state = world_start(scout->world),
                   .stems = stems_start(&scout->aim),
                   .spare = g_array_new(false, false, sizeof(Stem)),
                   .closed = g_array_new(false, false, sizeof(uint32_t)),
                   .closed_by = g_array_set_size(g_array_new(false, true, sizeof(uint32_t)), 1)};
    if (opening)
        g_array_append_vals(draft.path, opening->data, opening->len);
    do
        catch_up(&draft);
    while (draft.taken < scout->world->length && extend(&draft));
    bool usable = trim(&draft);
    *gain = usable ? g_array_index(draft.closed_by, uint32_t, draft.path->len) : 0;
    for (uint32_t index = 0; index < draft.closed->len; index++)
        cover_set_open(cover, g_array_index(draft.closed, uint32_t, index), true);
    g_free(draft.state);
    g_array_unref(draft.stems);
    g_array_unref(draft.spare);
    g_array_unref(draft.closed);
    g_array_unref(draft.closed_by);
    if (!usable)
        g_clear_pointer(&draft.path, g_array_unref);
    return draft.path;
}
