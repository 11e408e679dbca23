#include "suite/scout.h"

/* Promise varies by this share at random, so that repeated attempts at a test differ. */
constexpr float PROMISE_NOISE = 0.1F;
constexpr double TIE_BREAK = 1e-12;

Scout scout_new(const World *world, const Cover *cover, float caution, Random random)
{
    return (Scout){.world = world,
                   .aim = {cover},
                   .caution = caution,
                   .random = random,
                   .ratings = g_new(Rating, world->graph->arcs->len + 1)};
}

void scout_clear(Scout *scout)
{
    g_clear_pointer(&scout->ratings, g_free);
}

/* A majority vote among the refusals at the highest level. */
static void note_refusal(Obstacle *obstacle, uint32_t level, Event event, Judgement judgement)
{
    if (obstacle->votes && level < obstacle->level)
        return;
    bool outranks = !obstacle->votes || level > obstacle->level;
    if (!outranks && judgement.rule == obstacle->judgement.rule)
        obstacle->votes++;
    else if (outranks || --obstacle->votes == 0)
        *obstacle = (Obstacle){1, level, event, judgement};
}

/* A step that matches the next symbol of the only target. With none, `risk` says how far off. */
static Move follow_target(Scout *scout, const Spot *spot)
{
    const Cover *cover = scout->aim.cover;
    Stem stem = spot->stems.items[spot->stems.count - 1];
    Event event = scout->aim.only->events[stem.level];
    ArcRange arcs = graph_arcs_on(cover->graph, spot->vertex, event);
    bool due = stem_is_due(cover, stem, spot->length);
    for (uint32_t index = arcs.first; index < arcs.end; index++) {
        const Arc *arc = graph_arc(cover->graph, index);
        if (cover_symbol(cover, arc) != scout->aim.only->symbols[stem.level] ||
            (due && !world_has_room(scout->world, arc, spot->length + 1)))
            continue;
        Judgement judgement = world_judge(scout->world, spot->state, event);
        if (due && scout_accepts(scout, judgement))
            return (Move){index, {stem.level + 1 == cover->strength, 1}, judgement.score};
        if (due)
            note_refusal(&scout->obstacle, stem.level, event, judgement);
        return (Move){NO_INDEX, .risk = judgement.score};
    }
    return (Move){NO_INDEX, .risk = 1};
}

Move scout_choose(Scout *scout, const Spot *spot, bool idle_allowed)
{
    if (scout->aim.only)
        return follow_target(scout, spot);
    const Graph *graph = scout->world->graph;
    ArcRange arcs = graph_arcs_from(graph, spot->vertex);
    stems_rate(scout->aim.cover, spot->stems, spot->length, arcs, scout->ratings);
    Move best = {NO_INDEX};
    double best_value = -1;
    for (uint32_t index = arcs.first; index < arcs.end; index++) {
        Rating rating = scout->ratings[index - arcs.first];
        if (!rating.gain && rating.promise == 0 && !idle_allowed)
            continue;
        double value = (double)rating.gain + rating.promise;
        double spread = rating.promise * PROMISE_NOISE + TIE_BREAK;
        if (value + spread <= best_value)
            continue;
        value += spread * random_real(&scout->random);
        const Arc *arc = graph_arc(graph, index);
        if (value <= best_value || !world_has_room(scout->world, arc, spot->length + 1))
            continue;
        /* The model is slow, so it is asked last. */
        Judgement judgement = world_judge(scout->world, spot->state, arc->event);
        if (scout_accepts(scout, judgement)) {
            best = (Move){index, rating, judgement.score};
            best_value = value;
        }
    }
    return best;
}
