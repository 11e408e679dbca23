#include "explain/traffic.h"

constexpr int SHORTEST_WALK = 4;
constexpr int LONGEST_WALK = 32;

float *estimate_traffic(const Dfa *dfa, const whyseq_model *trained)
{
    double steps = 0, runs = 0;
    for (uint32_t event = 0; event < dfa->event_count; event++)
        steps += trained->tallies[event].tried + 1.0;
    for (int verdict = 0; verdict < WHYSEQ_VERDICT_COUNT; verdict++)
        runs += trained->run_counts[verdict];
    int length = CLAMP(steps / MAX(runs, 1), SHORTEST_WALK, LONGEST_WALK);

    float *traffic = g_new0(float, (size_t)dfa->state_count * dfa->event_count + 1);
    g_autofree double *chances = g_new0(double, dfa->state_count);
    chances[dfa->start] = 1;
    for (int step = 0; step < length; step++) {
        double *after = g_new0(double, dfa->state_count);
        for (size_t state = 0; state < dfa->state_count; state++)
            for (uint32_t event = 0; chances[state] && event < dfa->event_count; event++) {
                double flow = chances[state] * (trained->tallies[event].tried + 1.0) / steps;
                traffic[state * dfa->event_count + event] += flow;
                after[dfa_step(dfa, state, event)] += flow;
            }
        g_free(chances);
        chances = after;
    }
    return traffic;
}

/* A picture that shows no bad state would not say what goes wrong. */
static GArray *shortest_bad_run(const Dfa *dfa)
{
    GArray *events = dfa_shortest_run(dfa, WHYSEQ_BLOCKED);
    return events ? events : dfa_shortest_run(dfa, WHYSEQ_FAIL);
}

bool *choose_busiest_states(const Dfa *dfa, const float *traffic, uint32_t most)
{
    bool *chosen = g_new0(bool, dfa->state_count);
    /* From the chosen states. An edge that no run took still counts for a little. */
    g_autofree double *inflow = g_new0(double, dfa->state_count);
    g_autoptr(GArray) path = shortest_bad_run(dfa);
    size_t state = dfa->start;
    for (uint32_t count = 0; count < MIN(most, dfa->state_count); count++) {
        chosen[state] = true;
        for (uint32_t event = 0; event < dfa->event_count; event++)
            inflow[dfa_step(dfa, state, event)] +=
                traffic[state * dfa->event_count + event] + 1e-30;
        if (path && count < path->len) {
            state = dfa_step(dfa, state, g_array_index(path, Event, count));
            continue;
        }
        for (size_t other = 0; other < dfa->state_count; other++)
            if (!chosen[other] && (chosen[state] || inflow[other] > inflow[state]))
                state = other;
    }
    return chosen;
}
