#include "learn/edsm/choices.h"

/* What promoting costs on top of its prior once all evidence is in. Without it the last, light blue
 * nodes would each become a state, since no merge of theirs can gain much. */
constexpr double LATE_PROMOTION_BITS = 6.0;
/* Enough to win a tie: most events leave most states of a program alone. */
constexpr float LOOP_BITS = 0.01F;

Hypothesis hypothesis_after(const Hypothesis *from, Decision decision, const Tally *tally,
                            const Evidence *evidence, uint32_t event_count)
{
    Hypothesis after = *from;
    after.decision = decision;
    if (decision.target > from->states) {
        double lateness = CLAMP(from->gain / (evidence->total + 1), 0, 1);
        after.merit -= (float)(LATE_PROMOTION_BITS * lateness * lateness);
        after.states++;
        return after;
    }
    after.gain += tally->bits;
    after.merit += (float)tally_merit(tally, evidence);
    if (decision.edge - decision.target * event_count < event_count)
        after.merit += LOOP_BITS;
    return after;
}

bool hypothesis_extend(Merger *merger, const Hypothesis *from, Decision decision,
                       Hypothesis *extended)
{
    Tally tally = {.refused = decision.target >= merger->tree.first_plain};
    if (decision.target <= from->states)
        tally = merger_try(merger, decision);
    if (!tally.refused)
        *extended =
            hypothesis_after(from, decision, &tally, merger->evidence, merger->tree.event_count);
    return !tally.refused;
}

void list_choices(Merger *merger, const Hypothesis *from, uint32_t edge, GArray *choices)
{
    Hypothesis choice;
    for (uint32_t target = ROOT; target <= from->states + 1; target++)
        if (hypothesis_extend(merger, from, (Decision){edge, target}, &choice))
            g_array_append_val(choices, choice);
}

Guide guide_new(const Dfa *dfa, const PrefixTree *tree)
{
    Guide guide = {dfa, g_new(uint32_t, tree->first_plain + 1)};
    guide.state_of[ROOT] = dfa->start;
    return guide;
}

void guide_clear(Guide *guide)
{
    g_free(guide->state_of);
}

Decision guide_suggest(Guide *guide, const Merger *merger, uint32_t edge)
{
    uint32_t event_count = merger->tree.event_count;
    uint32_t state = dfa_step(guide->dfa, guide->state_of[edge / event_count], edge % event_count);
    guide->state_of[merger->last_state + 1] = state;
    uint32_t target = ROOT;
    while (guide->state_of[target] != state)
        target++;
    return (Decision){edge, target};
}
