/* Regular expressions over events. */
#pragma once

#include "automata/dfa.h"

typedef enum {
    REGEX_EMPTY,    /* Matches the run of no events. */
    REGEX_EVENTS,   /* One of `events`. */
    REGEX_SEQUENCE, /* `left`, then `right`. */
    REGEX_EITHER,
    REGEX_STAR, /* `left`, any number of times. */
} RegexKind;

/* Immutable, and may be part of many others. Null is the expression that matches nothing. */
typedef struct Regex Regex;
struct Regex {
    RegexKind kind;
    bool matches_empty;
    uint32_t size; /* Nodes when written out, up to UINT32_MAX. Keep it small before recursing. */
    const Regex *left, *right;
    uint32_t event_count;
    Event events[]; /* In order. */
};

/* Owns expressions over one alphabet. */
typedef struct RegexPool RegexPool;

RegexPool *regex_pool_new(size_t event_count);
void regex_pool_free(RegexPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RegexPool, regex_pool_free)

const Regex *regex_empty(const RegexPool *pool);
const Regex *regex_any_event(const RegexPool *pool);
/* One of `events`, which may be in any order; or if `negated`, any other event. */
const Regex *regex_events(RegexPool *pool, const Event *events, size_t count, bool negated);
const Regex *regex_sequence(RegexPool *pool, const Regex *left, const Regex *right);
const Regex *regex_either(RegexPool *pool, const Regex *left, const Regex *right);
const Regex *regex_star(RegexPool *pool, const Regex *inner);

/* Reads an event pattern, as docs/explain.md describes them, into an expression that matches whole
 * runs. Fails with WHYSEQ_ERROR_USAGE, naming the column, also on a name not in the alphabet. */
bool regex_parse(RegexPool *pool, const char *pattern, const Alphabet *alphabet,
                 const Regex **regex, whyseq_error **error);
/* Appends an event as a pattern spells it. */
void regex_append_name(GString *text, const Alphabet *alphabet, Event event);

/* The minimal automaton in which the runs that match fail and all others pass. */
Dfa *regex_to_dfa(const Regex *regex, size_t event_count, size_t state_limit, whyseq_error **error);
/* The runs that `dfa` does not pass. Fails with WHYSEQ_ERROR_LIMIT past `size_limit` nodes. */
bool regex_from_dfa(RegexPool *pool, const Dfa *dfa, uint32_t size_limit, const Regex **regex,
                    whyseq_error **error);

/* Appends a line with which `grep -E` or `grep -P` finds the matching runs of a run file, whatever
 * their ids, verdicts and marks. Appends nothing for null. */
void regex_append_grep(GString *text, const Regex *regex, const Alphabet *alphabet);
