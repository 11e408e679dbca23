/* The parallel edges of an automaton, merged. */
#pragma once

#include "automata/dfa.h"

/* Stands for all the states that are not drawn. */
constexpr uint32_t ELSEWHERE = UINT32_MAX;

typedef struct {
    uint32_t target;
    GArray *events;
    double traffic;
} Bundle;

/* The Bundles that leave `state`. `traffic` has a value for each edge, `drawn` for each state. */
GArray *bundle_edges(const Dfa *dfa, const float *traffic, const bool *drawn, uint32_t state);
/* The one that is large enough to go without names, as "all the rest"; or null. */
const Bundle *bundle_of_the_rest(const GArray *bundles, uint32_t state);
/* Its events in short lines, less the last of very many. */
char *bundle_names(const Bundle *bundle, const Alphabet *alphabet);
