#include "suite/stems.h"

static bool is_wanted(const Aim *aim, uint32_t node, uint32_t level)
{
    return aim->only ? aim->only->nodes[level] == node : aim->everything || aim->cover->open[node];
}

GArray *stems_start(const Aim *aim)
{
    GArray *stems = g_array_new(false, false, sizeof(Stem));
    uint32_t first = aim->only ? aim->only->nodes[0] : 0;
    uint32_t end = aim->only ? first + 1 : aim->cover->group_count;
    for (uint32_t group = first; group < end; group++)
        if (is_wanted(aim, group, 0))
            g_array_append_vals(stems, &(Stem){group, group}, 1);
    return stems;
}

/* Whether the stem, with one more symbol, leads to a wanted target or is one. */
static bool grow(const Aim *aim, Stem stem, uint32_t symbol, Stem *grown)
{
    if (symbol == NO_INDEX)
        return false;
    *grown = (Stem){cover_child(aim->cover, stem.node, symbol), stem.group, stem.level + 1};
    return is_wanted(aim, grown->node, grown->level);
}

/* With gaps allowed every stem lives on, so the grown ones are merged in among them. */
static Stem *advance_in_order(const Aim *aim, Stems stems, uint32_t symbol, Stem *out)
{
    uint32_t kept = 0;
    for (uint32_t index = 0; index < stems.count; index++) {
        Stem grown;
        if (stems.items[index].level + 1 == aim->cover->strength)
            break;
        if (!grow(aim, stems.items[index], symbol, &grown))
            continue;
        while (kept < stems.count && stems.items[kept].node < grown.node)
            *out++ = stems.items[kept++];
        if (kept == stems.count || stems.items[kept].node != grown.node)
            *out++ = grown;
    }
    while (kept < stems.count)
        *out++ = stems.items[kept++];
    return out;
}

static Stem *advance_in_place(const Aim *aim, Stems stems, uint32_t position, uint32_t symbol,
                              Stem *out)
{
    const Cover *cover = aim->cover;
    for (uint32_t index = 0; index < stems.count; index++) {
        Stem stem = stems.items[index], grown;
        bool due = stem_is_due(cover, stem, position);
        if (!due || (cover->kind != COVER_ARRAY && stem.level == 0))
            *out++ = stem;
        if (due && stem.level + 1 < cover->strength && grow(aim, stem, symbol, &grown))
            *out++ = grown;
    }
    return out;
}

void stems_advance(const Aim *aim, Stems stems, uint32_t position, uint32_t symbol, GArray *next)
{
    uint32_t used = next->len;
    g_array_set_size(next, used + 2 * stems.count + 1);
    Stem *first = (Stem *)next->data;
    Stem *end = aim->cover->kind == COVER_ORDER
                    ? advance_in_order(aim, stems, symbol, first + used)
                    : advance_in_place(aim, stems, position, symbol, first + used);
    g_array_set_size(next, end - first);
}

void stems_step(const Aim *aim, GArray **stems, GArray **spare, uint32_t position, uint32_t symbol)
{
    GArray *next = g_array_set_size(*spare, 0);
    stems_advance(aim, stems_in(*stems), position, symbol, next);
    *spare = *stems;
    *stems = next;
}

void stems_complete(const Aim *aim, Stems stems, uint32_t position, uint32_t symbol,
                    GArray *targets)
{
    for (uint32_t index = 0; index < stems.count; index++) {
        Stem stem = stems.items[index], grown;
        if (stem.level + 1 == aim->cover->strength && stem_is_due(aim->cover, stem, position) &&
            grow(aim, stem, symbol, &grown))
            g_array_append_val(targets, grown.node);
    }
}

static void rate_gain(const Cover *cover, Stem stem, ArcRange arcs, Rating *ratings)
{
    const uint32_t *open = cover->open + cover_child(cover, stem.node, 0);
    for (uint32_t arc = arcs.first; arc < arcs.end; arc++) {
        uint32_t symbol = cover_symbol(cover, graph_arc(cover->graph, arc));
        if (symbol != NO_INDEX)
            ratings[arc - arcs.first].gain += open[symbol];
    }
}

/* `*known` moves through the stems, to tell whether a test in order already has a child. */
static void rate_promise(const Cover *cover, Stems stems, Stem stem, uint32_t *known, ArcRange arcs,
                         Rating *ratings)
{
    /* In an array this is the chance that random later steps complete a target. Elsewhere it is
     * halved for each of them, so that a sure gain comes first. */
    float discount = (cover->kind == COVER_ARRAY ? 1.0F : 0.5F) / (float)cover->symbol_count;
    float weight = 1;
    for (uint32_t level = stem.level + 1; level < cover->strength; level++)
        weight *= discount;
    for (uint32_t arc = arcs.first; arc < arcs.end; arc++) {
        uint32_t child = cover_child(cover, stem.node, graph_arc(cover->graph, arc)->event);
        if (cover->kind == COVER_ORDER) {
            while (*known < stems.count && stems.items[*known].node < child)
                ++*known;
            if (*known < stems.count && stems.items[*known].node == child)
                continue;
        }
        ratings[arc - arcs.first].promise += weight * (float)cover->open[child];
    }
}

void stems_rate(const Cover *cover, Stems stems, uint32_t position, ArcRange arcs, Rating *ratings)
{
    memset(ratings, 0, (arcs.end - arcs.first) * sizeof *ratings);
    uint32_t known = 0;
    for (uint32_t index = 0; index < stems.count; index++) {
        Stem stem = stems.items[index];
        if (!cover->open[stem.node] || !stem_is_due(cover, stem, position))
            continue;
        if (stem.level + 1 == cover->strength)
            rate_gain(cover, stem, arcs, ratings);
        else
            rate_promise(cover, stems, stem, &known, arcs, ratings);
    }
}
