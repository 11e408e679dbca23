/* Dijkstra's search over pairs of a position in the old test and a state of the world. */
#include "suite/repair.h"

#include "base/random.h"

/* Edits tried for one test and number of losses, counted by the world's step cost. */
constexpr int REPAIR_WORK = 400000;
/* Edits are sought at most this many steps before the furthest step reached. */
constexpr int EDIT_WINDOW = 64;

/* In order of preference. */
typedef enum {
    EDIT_KEEP,
    EDIT_DELETE,
    EDIT_INSERT,
    EDIT_REPLACE,
} EditKind;

/* An edited prefix. */
typedef struct {
    uint32_t previous, arc; /* No arc after a deletion. */
    uint32_t position;      /* How much of the old test it accounts for. */
    uint32_t length, vertex;
    uint32_t lost, edits;
} Prefix;

/* The arcs that are still to be tried from a prefix, all at one cost. */
typedef struct {
    Prefix result; /* But for its arc, length and vertex. */
    EditKind kind;
    ArcRange arcs;
} Edit;

typedef struct {
    const World *world;
    const Event *events;
    uint32_t length;
    float risk;
    GArray *prefixes, *states;
    GSequence *queue;
    GHashTable *visited;
    uint32_t *tried; /* Edits at each position, since the losses last rose. */
    uint32_t allowance, lost, furthest;
} Mending;

static int compare_edits(const void *left_edit, const void *right_edit,
                         [[maybe_unused]] void *unused)
{
    const Edit *left = left_edit, *right = right_edit;
    const uint32_t keys[][2] = {{left->result.lost, right->result.lost},
                                {left->result.edits, right->result.edits},
                                {right->result.position, left->result.position},
                                {left->kind, right->kind},
                                {left->result.previous, right->result.previous}};
    for (size_t key = 0; key < G_N_ELEMENTS(keys); key++)
        if (keys[key][0] != keys[key][1])
            return keys[key][0] < keys[key][1] ? -1 : 1;
    return 0;
}

static const Prefix *prefix_at(const Mending *mending, uint32_t number)
{
    return &g_array_index(mending->prefixes, Prefix, number);
}

static void *state_at(const Mending *mending, uint32_t number)
{
    return mending->states->data + number * mending->world->state_size;
}

static void offer(Mending *mending, uint32_t from, EditKind kind, ArcRange arcs, uint32_t losses)
{
    Edit edit = {*prefix_at(mending, from), kind, arcs};
    edit.result.previous = from;
    edit.result.position += kind != EDIT_INSERT;
    edit.result.lost += losses;
    edit.result.edits += kind != EDIT_KEEP;
    if (arcs.first < arcs.end)
        g_sequence_insert_sorted(mending->queue, g_memdup2(&edit, sizeof edit), compare_edits,
                                 nullptr);
}

static void offer_edits(Mending *mending, uint32_t from)
{
    const Prefix *prefix = prefix_at(mending, from);
    const Graph *graph = mending->world->graph;
    bool exact = world_is_exact(mending->world);
    ArcRange all = graph_arcs_from(graph, prefix->vertex);
    /* In an array a deletion moves every later event. */
    offer(mending, from, EDIT_DELETE, (ArcRange){0, 1}, exact ? mending->length : 1);
    if (prefix->length == mending->world->length)
        return;
    offer(mending, from, EDIT_KEEP,
          graph_arcs_on(graph, prefix->vertex, mending->events[prefix->position]), 0);
    offer(mending, from, EDIT_REPLACE, all, 1);
    if (!exact)
        offer(mending, from, EDIT_INSERT, all, 0);
}

static bool may_try(Mending *mending, const Edit *edit)
{
    if (edit->result.lost > mending->lost) {
        mending->lost = edit->result.lost;
        memset(mending->tried, 0, (mending->length + 1) * sizeof *mending->tried);
    }
    uint32_t position = edit->result.position;
    return position + EDIT_WINDOW >= mending->furthest &&
           (edit->kind == EDIT_KEEP || edit->kind == EDIT_DELETE ||
            mending->tried[position]++ < mending->allowance);
}

/* Adds the prefix that the edit's first arc gives, unless it is refused or was seen before. */
static bool apply(Mending *mending, const Edit *edit)
{
    const World *world = mending->world;
    Prefix prefix = edit->result;
    uint32_t number = mending->prefixes->len;
    g_array_set_size(mending->states, number + 1);
    void *state =
        memcpy(state_at(mending, number), state_at(mending, prefix.previous), world->state_size);
    prefix.arc = edit->kind == EDIT_DELETE ? NO_INDEX : edit->arcs.first;
    if (prefix.arc != NO_INDEX) {
        const Arc *arc = graph_arc(world->graph, prefix.arc);
        Judgement judgement = world_judge(world, state, arc->event);
        if (judgement.verdict != WHYSEQ_PASS || judgement.score > mending->risk)
            return false;
        world_advance(world, state, arc->event);
        prefix.vertex = arc->to;
        prefix.length++;
    }
    uint64_t place = (uint64_t)prefix.position << 32 | prefix.length;
    uint64_t hash = mix_bits(world_hash(world, state, prefix.vertex) + place);
    if (!g_hash_table_add(mending->visited, GSIZE_TO_POINTER(hash)))
        return false;
    g_array_append_val(mending->prefixes, prefix);
    return true;
}

static GArray *path_to(const Mending *mending, uint32_t last)
{
    GArray *path = g_array_set_size(path_new(), prefix_at(mending, last)->length);
    for (const Prefix *at = prefix_at(mending, last); at->length;
         at = prefix_at(mending, at->previous))
        if (at->arc != NO_INDEX)
            g_array_index(path, uint32_t, at->length - 1) = at->arc;
    return path;
}

/* Finishes with the newest prefix if it is a whole test that runs, and else builds on it. */
static bool finishes(Mending *mending, Repair *repair)
{
    uint32_t newest = mending->prefixes->len - 1;
    const Prefix *prefix = prefix_at(mending, newest);
    if (prefix->position < mending->length) {
        mending->furthest = MAX(mending->furthest, prefix->position);
        offer_edits(mending, newest);
        return false;
    }
    g_autoptr(GArray) path = path_to(mending, newest);
    if (!path->len && mending->length)
        return true;
    if (!path_runs(mending->world, path))
        return false;
    *repair = (Repair){g_steal_pointer(&path), prefix->edits};
    return true;
}

static Repair search(Mending *mending)
{
    Repair repair = {};
    bool done = finishes(mending, &repair);
    while (!done && !g_sequence_is_empty(mending->queue)) {
        GSequenceIter *first = g_sequence_get_begin_iter(mending->queue);
        Edit *queued = g_sequence_get(first), edit = *queued;
        bool allowed = may_try(mending, &edit);
        if (!allowed || ++queued->arcs.first == queued->arcs.end)
            g_sequence_remove(first);
        done = allowed && apply(mending, &edit) && finishes(mending, &repair);
    }
    return repair;
}

Repair repair_test(const World *world, const Event *events, uint32_t length, float risk)
{
    g_autoptr(GArray) prefixes = g_array_new(false, false, sizeof(Prefix));
    g_autoptr(GArray) states = g_array_new(false, false, world->state_size);
    g_autoptr(GSequence) queue = g_sequence_new(g_free);
    g_autoptr(GHashTable) visited = g_hash_table_new(nullptr, nullptr);
    g_autofree uint32_t *tried = g_new0(uint32_t, length + 1);
    g_autofree void *start = world_start(world);
    g_array_append_vals(states, start, 1);
    g_array_append_vals(prefixes, &(Prefix){.vertex = world->graph->start}, 1);
    uint32_t allowance =
        MAX(REPAIR_WORK / world->step_cost / (length + 1), 4 * world_branching(world));
    Mending mending = {.world = world,
                       .events = events,
                       .length = length,
                       .risk = risk,
                       .prefixes = prefixes,
                       .states = states,
                       .queue = queue,
                       .visited = visited,
                       .tried = tried,
                       .allowance = allowance};
    return search(&mending);
}
