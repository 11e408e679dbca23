#include "suite/cover.h"

#include <math.h>

#include "base/random.h"

constexpr double MAX_NODES = 150e6;
constexpr int MAX_RANDOM_TESTS = 100'000'000;

bool criterion_parse(const char *text, Criterion *criterion, whyseq_error **error)
{
    static const char *const names[] = {[COVER_EVENTS] = "events",      [COVER_EDGES] = "edges",
                                        [COVER_ADJACENT] = "adjacent:", [COVER_ORDER] = "order:",
                                        [COVER_ARRAY] = "array:",       [COVER_RANDOM] = "random:"};
    for (CoverKind kind = 0; kind < G_N_ELEMENTS(names); kind++) {
        *criterion = (Criterion){kind, .strength = 1};
        if (kind <= COVER_EDGES && g_str_equal(text, names[kind]))
            return true;
        if (kind <= COVER_EDGES || !g_str_has_prefix(text, names[kind]))
            continue;
        guint64 number, most = kind == COVER_RANDOM ? MAX_RANDOM_TESTS : MAX_STRENGTH;
        if (!g_ascii_string_to_unsigned(text + strlen(names[kind]), 10, 1, most, &number, nullptr))
            return fail(error, WHYSEQ_ERROR_USAGE,
                        "--cover %s: give a whole number from 1 to %u after the colon", text,
                        (unsigned)most);
        *(kind == COVER_RANDOM ? &criterion->test_count : &criterion->strength) = number;
        return true;
    }
    return fail(error, WHYSEQ_ERROR_USAGE,
                "--cover %s: use events, edges, adjacent:T, order:T, array:T or random:N", text);
}

static double choose(uint32_t from, uint32_t count)
{
    double ways = 1;
    for (uint32_t taken = 0; taken < count; taken++)
        ways = ways * (from - taken) / (taken + 1);
    return ways;
}

/* Every rising choice of positions, in dictionary order. */
static void list_positions(Cover *cover, uint32_t length)
{
    uint32_t strength = cover->strength, *row = cover->positions;
    for (uint32_t level = 0; level < strength; level++)
        row[level] = level;
    for (uint32_t group = 1; group < cover->group_count; group++) {
        row = memcpy(row + strength, row, strength * sizeof *row);
        uint32_t level = strength - 1;
        while (row[level] == length - strength + level)
            level--;
        for (row[level++]++; level < strength; level++)
            row[level] = row[level - 1] + 1;
    }
}

Cover *cover_new(const Graph *graph, Criterion criterion, uint32_t length, whyseq_error **error)
{
    g_autoptr(Cover) cover = g_new(Cover, 1);
    *cover = (Cover){graph, criterion.kind, criterion.strength};
    cover->symbol_count =
        cover->kind == COVER_EDGES ? graph->edges->len : alphabet_size(graph->alphabet);
    double groups = cover->kind == COVER_ARRAY ? choose(length, cover->strength) : 1;
    double inner = 0, targets = groups;
    for (uint32_t level = 0; level < cover->strength; level++) {
        inner += targets;
        targets *= cover->symbol_count;
    }
    if (inner + targets > MAX_NODES) {
        fail(error, WHYSEQ_ERROR_LIMIT,
             "%u events give more than 150 million combinations to cover; lower the number after "
             "the colon%s, or use fewer events",
             cover->symbol_count, cover->kind == COVER_ARRAY ? " or --length" : "");
        return nullptr;
    }
    cover->group_count = (uint32_t)round(groups);
    cover->first_target = (uint32_t)round(inner);
    cover->node_count = (uint32_t)round(inner + targets);
    cover->open = allocate_large(cover->node_count, sizeof *cover->open, "the targets", error);
    if (!cover->open)
        return nullptr;
    if (cover->kind == COVER_ARRAY) {
        cover->positions = g_new(uint32_t, (size_t)cover->group_count * cover->strength);
        list_positions(cover, length);
    }
    return g_steal_pointer(&cover);
}

void cover_free(Cover *cover)
{
    if (!cover)
        return;
    g_free(cover->positions);
    g_free(cover->open);
    g_free(cover);
}

static uint32_t parent_of(const Cover *cover, uint32_t node)
{
    return (node - cover->group_count) / cover->symbol_count;
}

void cover_set_open(Cover *cover, uint32_t target, bool open)
{
    uint32_t change = open - cover->open[target], node = target;
    if (!change)
        return;
    for (; node >= cover->group_count; node = parent_of(cover, node))
        cover->open[node] += change;
    cover->open[node] += change;
}

/* Opens the tuples that continue `node` from `vertex`. Recurses as deep as the strength. */
static void open_walks(Cover *cover, uint32_t node, uint32_t vertex, GHashTable *visited)
{
    if (node >= cover->first_target) {
        cover_set_open(cover, node, true);
        return;
    }
    if (!g_hash_table_add(visited, GSIZE_TO_POINTER(mix_bits((uint64_t)node << 32 | vertex))))
        return;
    ArcRange arcs = graph_arcs_from(cover->graph, vertex);
    for (uint32_t index = arcs.first; index < arcs.end; index++) {
        const Arc *arc = graph_arc(cover->graph, index);
        open_walks(cover, cover_child(cover, node, arc->event), arc->to, visited);
    }
}

void cover_open_all(Cover *cover)
{
    if (cover->kind == COVER_ADJACENT && cover->strength > 1) {
        g_autoptr(GHashTable) visited = g_hash_table_new(nullptr, nullptr);
        for (uint32_t vertex = 0; vertex < cover->graph->vertices->len; vertex++)
            open_walks(cover, 0, vertex, visited);
    } else if (cover->kind != COVER_RANDOM) {
        for (uint32_t target = cover->first_target; target < cover->node_count; target++)
            cover_set_open(cover, target, true);
    }
}

size_t cover_open_count(const Cover *cover)
{
    size_t count = 0;
    for (uint32_t group = 0; group < cover->group_count; group++)
        count += cover->open[group];
    return count;
}

GArray *cover_list_open(const Cover *cover)
{
    GArray *targets = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t target = cover->first_target; target < cover->node_count; target++)
        if (cover->open[target])
            g_array_append_val(targets, target);
    return targets;
}

Target cover_target(const Cover *cover, uint32_t target)
{
    Target parts = {};
    parts.nodes[cover->strength] = target;
    for (uint32_t level = cover->strength; level-- > 0;) {
        uint32_t symbol = (parts.nodes[level + 1] - cover->group_count) % cover->symbol_count;
        parts.nodes[level] = parent_of(cover, parts.nodes[level + 1]);
        parts.symbols[level] = symbol;
        parts.events[level] =
            cover->kind == COVER_EDGES ? graph_edge(cover->graph, symbol)->event : symbol;
    }
    return parts;
}

void cover_append_target(const Cover *cover, uint32_t target, GString *text)
{
    Target parts = cover_target(cover, target);
    if (cover->kind == COVER_EDGES) {
        g_string_append(text, graph_edge(cover->graph, parts.symbols[0])->label);
        return;
    }
    for (uint32_t level = 0; level < cover->strength; level++) {
        if (level)
            g_string_append(text, cover->kind == COVER_ORDER ? " ... " : " ");
        g_string_append(text, alphabet_word(cover->graph->alphabet, parts.events[level]));
        if (cover->kind == COVER_ARRAY)
            g_string_append_printf(text, "@%u",
                                   cover->positions[parts.nodes[0] * cover->strength + level] + 1);
    }
}
