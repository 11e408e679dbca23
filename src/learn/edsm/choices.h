/* The ways to decide a blue node, as every search sees them. */
#pragma once

#include "learn/edsm/merger.h"

/* A series of decisions, known by the last one. */
typedef struct {
    uint32_t parent; /* For the search to use. */
    Decision decision;
    uint32_t states;
    float gain;  /* The evidence of all its merges, in bits. */
    float merit; /* How far they are believed. Searches rank by this less the edges' bits. */
} Hypothesis;

#define NO_DECISIONS ((Hypothesis){.states = 1})

/* `tally` is what the decision gains, unless it promotes. */
Hypothesis hypothesis_after(const Hypothesis *from, Decision decision, const Tally *tally,
                            const Evidence *evidence, uint32_t event_count);
/* `merger` stands at `from`. Returns false if the decision is refused, or needs one state too many.
 */
bool hypothesis_extend(Merger *merger, const Hypothesis *from, Decision decision,
                       Hypothesis *extended);
/* Appends each Hypothesis that decides the blue node at `edge`. */
void list_choices(Merger *merger, const Hypothesis *from, uint32_t edge, GArray *choices);

/* An automaton whose decisions a search may repeat. */
typedef struct {
    const Dfa *dfa;
    uint32_t *state_of; /* For each red node, where the run that first reached it leads in `dfa`. */
} Guide;

Guide guide_new(const Dfa *dfa, const PrefixTree *tree);
void guide_clear(Guide *guide);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Guide, guide_clear)

/* What the guide does at `edge`. Must be called before any decision there, so that it knows what a
 * promoted node stands for. */
Decision guide_suggest(Guide *guide, const Merger *merger, uint32_t edge);
