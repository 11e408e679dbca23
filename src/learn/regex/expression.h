/* The expressions of grammar induction: sequences of events and starred sets of events. One
 * matches a run if it matches a prefix of it. */
#pragma once

#include "automata/regex.h"

/* So that the places in an expression, its end included, are the bits of one word. */
constexpr int MAX_ITEMS = 63;
constexpr int MAX_EXCLUDED = 4;

typedef enum {
    ITEM_EVENT,  /* e */
    ITEM_REPEAT, /* e* */
    ITEM_GAP,    /* [^e f]*, or .* if it excludes nothing */
} ItemKind;

typedef struct {
    uint16_t kind;
    Event events[MAX_EXCLUDED]; /* In order, padded with NO_EVENT. */
} Item;

typedef struct {
    unsigned length;
    Item items[MAX_ITEMS];
} Expression;

/* `event` may be NO_EVENT for a gap. */
Item item_new(ItemKind kind, Event event);
unsigned item_event_count(const Item *item);
bool item_accepts(const Item *item, Event event);
/* The gap with `event` excluded if it was not, and the reverse. There must be room. */
Item gap_toggle(const Item *gap, Event event);

/* Replaces the items from `first` up to `end` by `item`, which may be null. There must be room. */
void expression_splice(Expression *expression, unsigned first, unsigned end, const Item *item);
/* Drops the stars that change nothing: those at the end, and those that a neighbour includes. */
void expression_simplify(Expression *expression);
uint64_t expression_hash(const Expression *expression);

/* Appends it as a pattern that `check` reads. */
void expression_append(GString *text, const Expression *expression, const Alphabet *alphabet);
/* The whole runs that it matches. */
const Regex *expression_to_regex(const Expression *expression, RegexPool *pool);
