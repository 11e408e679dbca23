/* Picking the heaviest blue nodes. */
#pragma once

#include "base/vector.h"

#include <stddef.h>
#include <stdint.h>

constexpr int MOST_BLUES = 32;

/* Start it with `most` alone. */
typedef struct {
    size_t most, count;
    uint32_t lightest;                               /* Once there are `most`. */
    uint32_t edges[MOST_BLUES], weights[MOST_BLUES]; /* Heaviest first; of equals, the earliest. */
} Heaviest;

/* A weight of 0 is never taken. */
ALWAYS_INLINE void heaviest_offer(Heaviest *heaviest, uint32_t edge, uint32_t weight)
{
    if (weight <= heaviest->lightest)
        return;
    size_t place = heaviest->count < heaviest->most ? heaviest->count++ : heaviest->most - 1;
    for (; place && heaviest->weights[place - 1] < weight; place--) {
        heaviest->edges[place] = heaviest->edges[place - 1];
        heaviest->weights[place] = heaviest->weights[place - 1];
    }
    heaviest->edges[place] = edge;
    heaviest->weights[place] = weight;
    if (heaviest->count == heaviest->most)
        heaviest->lightest = heaviest->weights[heaviest->most - 1];
}
