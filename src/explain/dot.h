/* Automata in Graphviz's language. */
#pragma once

#include "model/trained.h"

typedef struct {
    const Dfa *dfa; /* Minimal. */
    const whyseq_model *trained;
    uint32_t most_states;
    size_t number; /* Tells apart the pictures of one graph. */
} Drawing;

/* What a picture holds that needs a word in its legend. */
enum {
    DREW_LOOPS_HIDDEN = 1,
    DREW_FAILING_STATES = 2,
    DREW_ESTIMATED_TRAFFIC = 4,
    DREW_COUNTED_TRAFFIC = 8,
    DREW_STEPS_INSIDE = 16,
};

/* Appends the statements for the nodes and edges, and returns DREW_ flags. */
unsigned dot_append_automaton(GString *text, const Drawing *drawing);
/* Appends `words` as a label, in quotes: centred if `width` is 0, else flush left and wrapped. */
void dot_append_label(GString *text, const char *words, size_t width);
