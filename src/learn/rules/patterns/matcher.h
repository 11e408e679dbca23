/* Counts the steps that each of many patterns matches, in one pass over a run. */
#pragma once

#include "learn/rules/patterns/index.h"

/* A state is an array of words: the node of the phrase index, a word that stays 0, the counters,
 * and then one count a pattern. The tables below name words by their position in it. */
enum {
    WORD_NODE,
    WORD_ZERO,
    WORD_FIRST_COUNTER,
};

/* On leaving a node by any event but `expected`, a broken pattern matches. */
typedef struct {
    uint32_t count, expected;
} Departure;

/* On reaching a node, a pattern matches if each counter less `low` is at most `span`. */
typedef struct {
    uint32_t count;
    struct {
        uint32_t counter;
        uint16_t low, span;
    } ranges[MAX_CONDITIONS];
} Arrival;

/* Then a counter changes, and is held between 0 and `top`. */
typedef struct {
    uint32_t counter;
    int16_t change, top;
} Update;

typedef union {
    Departure departure;
    Arrival arrival;
    Update update;
} Action;

/* Where a node's actions of each kind start among the items of the phrase index. */
typedef struct {
    uint32_t departures, arrivals, updates, end;
} NodeActions;

typedef struct {
    PhraseIndex *index;
    Action *actions; /* One for each phrase of the index. */
    NodeActions *nodes;
    uint32_t first_count, word_count;
} Matcher;

Matcher *matcher_new(const Pattern *patterns, size_t count, size_t event_count,
                     whyseq_error **error);
void matcher_free(Matcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matcher, matcher_free)

void matcher_start(const Matcher *matcher, uint32_t *state);
void matcher_advance(const Matcher *matcher, uint32_t *state, const Event *events, size_t length);
/* Takes the step to the end of the run. */
void matcher_finish(const Matcher *matcher, uint32_t *state);
/* All three for a whole run. Returns the counts, which are part of `state`. */
const uint32_t *matcher_count(const Matcher *matcher, uint32_t *state, const Run *run);
