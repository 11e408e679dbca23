/* Shortest runs that show something about automata. */
#include "automata/dfa.h"
#include "automata/trail.h"

GArray *trail_events(const TrailStep *trail, uint32_t node)
{
    uint32_t length = 0;
    for (uint32_t at = node; at; at = trail[at].parent)
        length++;
    GArray *events = g_array_sized_new(false, false, sizeof(Event), length + 1);
    g_array_set_size(events, length);
    for (uint32_t at = node; at; at = trail[at].parent)
        g_array_index(events, Event, --length) = trail[at].event;
    return events;
}

GArray *dfa_shortest_run(const Dfa *dfa, whyseq_verdict verdict)
{
    g_autofree TrailStep *trail = g_new(TrailStep, dfa->state_count);
    g_autofree uint32_t *states = g_new(uint32_t, dfa->state_count);
    g_autofree bool *seen = g_new0(bool, dfa->state_count);
    uint32_t count = 1;
    states[0] = dfa->start;
    seen[dfa->start] = true;
    for (uint32_t node = 0; node < count; node++) {
        if (dfa->verdicts[states[node]] == verdict)
            return trail_events(trail, node);
        for (uint32_t event = 0; event < dfa->event_count; event++) {
            uint32_t target = dfa_step(dfa, states[node], event);
            if (seen[target])
                continue;
            seen[target] = true;
            states[count] = target;
            trail[count++] = (TrailStep){node, event};
        }
    }
    return nullptr;
}

static uint32_t find_leader(uint32_t *leaders, uint32_t state)
{
    while (leaders[state] != state)
        state = leaders[state] = leaders[leaders[state]];
    return state;
}

/* Returns false if the two were in one set already. */
static bool unite(uint32_t *leaders, uint32_t first, uint32_t second)
{
    first = find_leader(leaders, first);
    second = find_leader(leaders, second);
    leaders[MAX(first, second)] = MIN(first, second);
    return first != second;
}

/* Hopcroft and Karp's test. A pair is skipped when earlier pairs imply it; in breadth-first order
 * one of those then shows a difference at least as soon, so the witness is still a shortest one. */
GArray *dfa_shortest_difference(const Dfa *left, const Dfa *right)
{
    uint32_t total = left->state_count + right->state_count;
    g_autofree TrailStep *trail = g_new(TrailStep, total);
    g_autofree uint32_t *lefts = g_new(uint32_t, total);
    g_autofree uint32_t *rights = g_new(uint32_t, total);
    g_autofree uint32_t *leaders = g_new(uint32_t, total);
    for (uint32_t state = 0; state < total; state++)
        leaders[state] = state;
    uint32_t count = 1;
    lefts[0] = left->start;
    rights[0] = right->start;
    if (left->verdicts[left->start] != right->verdicts[right->start])
        return trail_events(trail, 0);
    unite(leaders, left->start, left->state_count + right->start);
    for (uint32_t node = 0; node < count; node++)
        for (uint32_t event = 0; event < left->event_count; event++) {
            lefts[count] = dfa_step(left, lefts[node], event);
            rights[count] = dfa_step(right, rights[node], event);
            trail[count] = (TrailStep){node, event};
            if (left->verdicts[lefts[count]] != right->verdicts[rights[count]])
                return trail_events(trail, count);
            count += unite(leaders, lefts[count], left->state_count + rights[count]);
        }
    return nullptr;
}

bool dfa_equivalent(const Dfa *left, const Dfa *right)
{
    g_autoptr(GArray) difference = dfa_shortest_difference(left, right);
    return !difference;
}
