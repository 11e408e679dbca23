/* Choosing the next step of a test. */
#pragma once

#include "base/random.h"
#include "suite/stems.h"
#include "suite/world.h"

/* Where a test stands. */
typedef struct {
    uint32_t length;
    uint32_t vertex;
    const void *state;
    Stems stems;
} Spot;

/* The step towards a single target that the model refused: of those nearest to the target, the
 * one that most refusals agree on. */
typedef struct {
    uint32_t votes; /* 0 if there was no refusal. */
    uint32_t level;
    Event event;
    Judgement judgement;
} Obstacle;

/* For one thread. */
typedef struct {
    const World *world;
    Aim aim;
    float caution; /* The highest risk of a step that it takes. */
    Random random;
    Obstacle obstacle;
    Rating *ratings;
} Scout;

Scout scout_new(const World *world, const Cover *cover, float caution, Random random);
void scout_clear(Scout *scout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scout, scout_clear)

typedef struct {
    uint32_t arc; /* NO_INDEX if there is none. */
    Rating rating;
    float risk;
} Move;

static inline bool scout_accepts(const Scout *scout, Judgement judgement)
{
    return judgement.verdict == WHYSEQ_PASS && judgement.score <= scout->caution;
}

/* The acceptable step that does most for the aim. One that does nothing is chosen, at random, only
 * if `idle_allowed`. */
Move scout_choose(Scout *scout, const Spot *spot, bool idle_allowed);
