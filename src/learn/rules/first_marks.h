/* A first guess at the blocked steps of runs that do not mark them. */
#pragma once

#include "base/job.h"
#include "base/random.h"
#include "runs/dataset.h"

/* Marks the runs from `first_guessed` on, which are all blocked. */
void guess_marks(Dataset *runs, size_t first_guessed, Random *random, const Job *job);

/* Draws a run's blocked step in one pass, in proportion to the chance of stopping at each. */
typedef struct {
    double reached; /* Starts at 1. */
    double stopped;
    uint32_t mark;
} MarkDraw;

static inline void mark_draw_add(MarkDraw *draw, uint32_t step, double chance, Random *random)
{
    double stops_here = draw->reached * chance;
    draw->stopped += stops_here;
    draw->reached -= stops_here;
    if (random_real(random) * draw->stopped <= stops_here)
        draw->mark = step;
}
