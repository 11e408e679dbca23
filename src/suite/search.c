#include "suite/search.h"

#include "base/compare.h"

/* Breaks ties between ranks at random. */
constexpr float RANK_NOISE = 0.1F;

/* How a spot was reached. Kept for every depth. */
typedef struct {
    uint32_t previous, arc;
} Footprint;

typedef struct {
    uint32_t footprint;
    uint32_t vertex;
    uint32_t state; /* Its position among the layer's states. */
    uint32_t first_stem, stem_count;
    uint32_t level; /* Of its longest stem. */
    uint32_t lead;  /* Its best arc, or NO_INDEX. */
    float risk;     /* Summed over its steps. */
    float rank;     /* The lowest are expanded. */
} Node;

/* The spots at one depth. */
typedef struct {
    uint32_t length;
    GArray *nodes, *states, *stems;
} Layer;

typedef struct {
    Scout *scout;
    SearchScope *scope;
    GArray *footprints;
    GHashTable *visited;
    Layer current, next;
    bool found; /* The last footprint then completes a target. */
} Search;

static Layer layer_new(const World *world, uint32_t length)
{
    return (Layer){length, g_array_new(false, false, sizeof(Node)),
                   g_array_new(false, false, world->state_size),
                   g_array_new(false, false, sizeof(Stem))};
}

static void layer_clear(Layer *layer)
{
    g_array_unref(layer->nodes);
    g_array_unref(layer->states);
    g_array_unref(layer->stems);
}

static void *state_at(const Layer *layer, uint32_t index)
{
    return layer->states->data + (size_t)index * g_array_get_element_size(layer->states);
}

static Spot spot_of(const Layer *layer, const Node *node)
{
    return (Spot){layer->length,
                  node->vertex,
                  state_at(layer, node->state),
                  {&g_array_index(layer->stems, Stem, node->first_stem), node->stem_count}};
}

static uint32_t leave_footprint(Search *search, uint32_t previous, uint32_t arc)
{
    g_array_append_vals(search->footprints, &(Footprint){previous, arc}, 1);
    return search->footprints->len - 1;
}

static bool visit(Search *search, const Spot *spot)
{
    uint64_t hash = world_hash(search->scout->world, spot->state, spot->vertex);
    for (uint32_t index = 0; index < spot->stems.count; index++)
        hash = mix_bits(hash + spot->stems.items[index].node + 1);
    if (search->scout->aim.cover->kind == COVER_ARRAY)
        hash = mix_bits(hash + spot->length);
    return g_hash_table_add(search->visited, GSIZE_TO_POINTER(hash));
}

static uint32_t distance_of(const Search *search, const Node *node)
{
    return search->scope->distances ? search->scope->distances[node->level][node->vertex] : 0;
}

/* Whether the graph lets the node match its next symbol in time. */
static bool has_time(const Search *search, const Node *node)
{
    const Aim *aim = &search->scout->aim;
    uint32_t strength = aim->cover->strength;
    uint64_t earliest = (uint64_t)search->next.length + distance_of(search, node);
    if (aim->only && aim->cover->kind == COVER_ARRAY)
        return earliest <= aim->cover->positions[aim->only->nodes[0] * strength + node->level];
    return earliest + strength - node->level <= search->scout->world->length;
}

/* Adds a node, whose state and stems are the last of the next layer, unless it was visited. */
static bool settle(Search *search, Node node, Footprint footprint)
{
    Spot spot = spot_of(&search->next, &node);
    if (!visit(search, &spot))
        return false;
    node.footprint = leave_footprint(search, footprint.previous, footprint.arc);
    Move lead = scout_choose(search->scout, &spot, false);
    if (lead.arc != NO_INDEX && lead.rating.gain) {
        leave_footprint(search, node.footprint, lead.arc);
        search->found = true;
    }
    node.lead = lead.arc;
    node.rank = node.risk + lead.risk + (float)distance_of(search, &node) +
                RANK_NOISE * (float)random_real(&search->scout->random);
    /* Only in order does a match outlast any step that follows. */
    if (search->scout->aim.cover->kind == COVER_ORDER)
        node.rank -= (float)node.level * (float)search->scout->world->length;
    g_array_append_val(search->next.nodes, node);
    return true;
}

/* Takes an arc from a node of the current layer, if that matches at least `least_level` symbols. */
static void try_arc(Search *search, const Node *parent, uint32_t arc_number, uint32_t least_level)
{
    const Scout *scout = search->scout;
    const Arc *arc = graph_arc(scout->world->graph, arc_number);
    Layer *next = &search->next;
    Spot from = spot_of(&search->current, parent);
    Node node = {.vertex = arc->to, .state = next->states->len, .first_stem = next->stems->len};
    stems_advance(&scout->aim, from.stems, from.length, cover_symbol(scout->aim.cover, arc),
                  next->stems);
    node.stem_count = next->stems->len - node.first_stem;
    if (node.stem_count)
        node.level = g_array_index(next->stems, Stem, next->stems->len - 1).level;
    if (node.stem_count && node.level >= least_level && has_time(search, &node) &&
        world_has_room(scout->world, arc, next->length)) {
        Judgement judgement = world_judge(scout->world, from.state, arc->event);
        if (scout_accepts(scout, judgement)) {
            node.risk = parent->risk + judgement.score;
            g_array_append_vals(next->states, from.state, 1);
            world_advance(scout->world, state_at(next, node.state), arc->event);
            if (settle(search, node, (Footprint){parent->footprint, arc_number}))
                return;
        }
    }
    g_array_set_size(next->states, node.state);
    g_array_set_size(next->stems, node.first_stem);
}

static void expand(Search *search, const Node *node, bool fully)
{
    if (node->lead != NO_INDEX)
        try_arc(search, node, node->lead, fully ? 0 : node->level + 1);
    if (!fully) {
        search->scope->narrowed = true;
        return;
    }
    ArcRange arcs = graph_arcs_from(search->scout->world->graph, node->vertex);
    uint32_t count = arcs.end - arcs.first, turn = random_below(&search->scout->random, count);
    for (uint32_t index = 0; index < count && !search->found; index++)
        try_arc(search, node, arcs.first + (turn + index) % count, 0);
}

static int compare_ranks(const void *left, const void *right)
{
    return COMPARE(((const Node *)left)->rank, ((const Node *)right)->rank);
}

static void descend(Search *search)
{
    Layer spent = search->current;
    search->current = search->next;
    search->next = spent;
    search->next.length = search->current.length + 1;
    g_array_set_size(spent.nodes, 0);
    g_array_set_size(spent.states, 0);
    g_array_set_size(spent.stems, 0);
    GArray *nodes = search->current.nodes;
    g_array_sort(nodes, compare_ranks);
    for (uint32_t index = 0; index < nodes->len && !search->found; index++)
        expand(search, &g_array_index(nodes, Node, index), index < search->scope->width);
}

static void append_trail(const Search *search, GArray *path)
{
    const Footprint *footprints = (const Footprint *)search->footprints->data;
    uint32_t last = search->footprints->len - 1, end = path->len;
    for (uint32_t at = last; at; at = footprints[at].previous)
        end++;
    g_array_set_size(path, end);
    for (uint32_t at = last; at; at = footprints[at].previous)
        g_array_index(path, uint32_t, --end) = footprints[at].arc;
}

bool search_onward(Scout *scout, const Spot *spot, SearchScope *scope, GArray *path)
{
    if (!spot->stems.count || spot->length >= scout->world->length)
        return false;
    g_autoptr(GArray) footprints = g_array_new(false, false, sizeof(Footprint));
    g_autoptr(GHashTable) visited = g_hash_table_new(nullptr, nullptr);
    Search search = {.scout = scout,
                     .scope = scope,
                     .footprints = footprints,
                     .visited = visited,
                     .current = layer_new(scout->world, 0),
                     .next = layer_new(scout->world, spot->length)};
    g_array_append_vals(search.next.states, spot->state, 1);
    g_array_append_vals(search.next.stems, spot->stems.items, spot->stems.count);
    Node root = {.vertex = spot->vertex,
                 .stem_count = spot->stems.count,
                 .level = spot->stems.items[spot->stems.count - 1].level};
    settle(&search, root, (Footprint){});
    while (!search.found && search.next.nodes->len)
        descend(&search);
    if (search.found)
        append_trail(&search, path);
    layer_clear(&search.current);
    layer_clear(&search.next);
    return search.found;
}
