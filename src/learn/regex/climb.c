#include "learn/regex/climb.h"

#include <math.h>

#include "automata/state_set.h"

constexpr int FRONTIER_SIZE = 32;
/* How many events a gap tries to exclude. */
constexpr int MOST_SUSPECTS = 16;
/* Longer expressions are first cut down by the cheap rewrites alone. */
constexpr int LONGEST_REFINED = 10;
/* Of a longer run only a stretch is the seed. With no mark, probes of a few events find where. */
constexpr int LONGEST_SEED = 48;
constexpr int STRETCH_LENGTH = 24;
constexpr int PROBE_LENGTH = 3;
constexpr int MOST_PROBES = 256;

typedef struct {
    const Quest *quest;
    Bits *matched;
    uint64_t work;
    Event suspects[MOST_SUSPECTS];
    unsigned suspect_count;
    StateSet seen; /* Hashes. */
    /* Figure 2's stack, bounded, and taken worthiest first. */
    Candidate frontier[FRONTIER_SIZE];
    unsigned frontier_size;
    Candidate parent, best;
} Climber;

/* In runs: what an expression must earn to pay for its length. */
static double cost_of(const Expression *expression)
{
    double cost = 0;
    for (unsigned index = 0; index < expression->length; index++) {
        const Item *item = &expression->items[index];
        cost += 0.25 * item_event_count(item) + (item->kind == ITEM_EVENT ? 0 : 0.05);
    }
    return cost;
}

void candidate_measure(Candidate *candidate, const Quest *quest, Bits *matched)
{
    corpus_match(quest->corpus, &candidate->expression, matched);
    MatchCounts counts = corpus_count(quest->corpus, matched, quest->covered);
    candidate->objective = (double)counts.bad * counts.bad / MAX(counts.bad + counts.good, 1);
    double cost = cost_of(&candidate->expression);
    candidate->worth = quest->options->prune ? counts.bad - quest->penalty * counts.good - cost
                                             : candidate->objective - 1e-6 * cost;
}

static uint64_t work_of(const Expression *expression, const Corpus *corpus)
{
    return (expression->length + 4) * (corpus->block_count + 8);
}

static void push(Climber *climber, const Candidate *candidate)
{
    Candidate *slot = &climber->frontier[climber->frontier_size];
    if (climber->frontier_size < FRONTIER_SIZE) {
        climber->frontier_size++;
    } else {
        slot = climber->frontier;
        for (unsigned index = 1; index < FRONTIER_SIZE; index++)
            slot = climber->frontier[index].worth < slot->worth ? &climber->frontier[index] : slot;
        if (candidate->worth <= slot->worth)
            return;
    }
    *slot = *candidate;
}

static Candidate pop(Climber *climber)
{
    Candidate *top = climber->frontier;
    for (unsigned index = 1; index < climber->frontier_size; index++)
        top = climber->frontier[index].worth > top->worth ? &climber->frontier[index] : top;
    Candidate candidate = *top;
    *top = climber->frontier[--climber->frontier_size];
    return candidate;
}

/* Tries the parent with its items from `first` up to `end` replaced by `item`, or by nothing. */
static void try_rewrite(Climber *climber, unsigned first, unsigned end, const Item *item)
{
    if (climber->work > climber->quest->work_limit)
        return;
    Candidate candidate = climber->parent;
    expression_splice(&candidate.expression, first, end, item);
    expression_simplify(&candidate.expression);
    uint64_t hash = expression_hash(&candidate.expression);
    if (!candidate.expression.length || !state_set_add_new(&climber->seen, &hash))
        return;
    candidate_measure(&candidate, climber->quest, climber->matched);
    climber->work += work_of(&candidate.expression, climber->quest->corpus);
    bool sharper = climber->quest->options->widen && candidate.worth > climber->parent.worth;
    if (candidate.objective < climber->parent.objective && !sharper)
        return;
    push(climber, &candidate);
    if (candidate.worth > climber->best.worth)
        climber->best = candidate;
}

/* Tries `gap` with each suspect excluded in turn, in place of the items from `first` up to `end`.
 */
static void try_exclusions(Climber *climber, unsigned first, unsigned end, const Item *gap,
                           Event except)
{
    for (unsigned index = 0; index < climber->suspect_count; index++) {
        Event event = climber->suspects[index];
        if (event == except || (item_accepts(gap, event) && item_event_count(gap) == MAX_EXCLUDED))
            continue;
        Item item = gap_toggle(gap, event);
        try_rewrite(climber, first, end, &item);
    }
}

/* Figure 2: an event e becomes e*, or [^x]* for some other event x. */
static void rewrite_as_in_paper(Climber *climber, unsigned index)
{
    const Item *item = &climber->parent.expression.items[index];
    if (item->kind != ITEM_EVENT)
        return;
    Item repeat = item_new(ITEM_REPEAT, item->events[0]), anything = item_new(ITEM_GAP, NO_EVENT);
    try_rewrite(climber, index, index + 1, &repeat);
    try_exclusions(climber, index, index + 1, &anything, item->events[0]);
}

/* These cross in one move the plateaus that single rewrites must walk. */
static void widen(Climber *climber, unsigned index)
{
    Item anything = item_new(ITEM_GAP, NO_EVENT);
    try_rewrite(climber, 0, index, &anything);
    try_rewrite(climber, index, index + 1, &anything);
    try_rewrite(climber, index, climber->parent.expression.length, nullptr);
}

/* These give the gaps that no seed has an event for, and those that exclude several events. */
static void refine_gaps(Climber *climber, unsigned index)
{
    const Item *items = climber->parent.expression.items;
    Item anything = item_new(ITEM_GAP, NO_EVENT);
    if (items[index].kind == ITEM_GAP)
        try_exclusions(climber, index, index + 1, &items[index], NO_EVENT);
    try_rewrite(climber, index, index + 1, nullptr);
    if (items[index].kind == ITEM_EVENT && (index == 0 || items[index - 1].kind == ITEM_EVENT)) {
        try_rewrite(climber, index, index, &anything);
        try_exclusions(climber, index, index, &anything, NO_EVENT);
    }
}

static void expand(Climber *climber)
{
    bool widening = climber->quest->options->widen;
    unsigned length = climber->parent.expression.length;
    for (unsigned index = 0; index < length; index++) {
        if (!widening || length <= LONGEST_REFINED)
            rewrite_as_in_paper(climber, index);
        if (widening && (index || length < MAX_ITEMS))
            widen(climber, index);
        if (widening && length <= LONGEST_REFINED)
            refine_gaps(climber, index);
    }
}

/* .* and then the events. */
static Expression anywhere(const Event *events, unsigned count)
{
    Expression expression = {1, {item_new(ITEM_GAP, NO_EVENT)}};
    for (unsigned index = 0; index < count; index++)
        expression.items[expression.length++] = item_new(ITEM_EVENT, events[index]);
    return expression;
}

/* In a large alphabet: the events that, coming before `last`, most mark a run as good. */
static void choose_suspects(Climber *climber, Event last)
{
    const Corpus *corpus = climber->quest->corpus;
    double merits[MOST_SUSPECTS];
    for (size_t event = 0; event < corpus->event_count; event++) {
        Item anything = item_new(ITEM_GAP, NO_EVENT);
        Expression expression = {
            .length = 4,
            .items = {anything, item_new(ITEM_EVENT, event), anything, item_new(ITEM_EVENT, last)}};
        corpus_match(corpus, &expression, climber->matched);
        climber->work += work_of(&expression, corpus);
        MatchCounts counts = corpus_count(corpus, climber->matched, climber->quest->covered);
        double merit = counts.good / (counts.bad + 1.0);
        unsigned slot = MIN(climber->suspect_count, MOST_SUSPECTS - 1);
        if (climber->suspect_count < MOST_SUSPECTS)
            climber->suspect_count++;
        else if (merit <= merits[slot])
            continue;
        for (; slot && merits[slot - 1] < merit; slot--) {
            merits[slot] = merits[slot - 1];
            climber->suspects[slot] = climber->suspects[slot - 1];
        }
        merits[slot] = merit;
        climber->suspects[slot] = event;
    }
}

Candidate climb(const Expression *seed, const Quest *quest, uint64_t *work)
{
    g_autofree Bits *matched = g_new(Bits, quest->corpus->block_count);
    g_autofree Climber *climber = g_new(Climber, 1);
    *climber = (Climber){quest, matched, .seen = {sizeof(uint64_t)}, .best = {*seed}};
    choose_suspects(climber, seed->items[seed->length - 1].events[0]);
    *work += climber->work;
    climber->work = 0;
    candidate_measure(&climber->best, quest, matched);
    push(climber, &climber->best);
    int64_t stale = 0;
    while (climber->frontier_size && stale < quest->options->plateau &&
           climber->work <= quest->work_limit && !job_should_stop(quest->job)) {
        double worth = climber->best.worth;
        climber->parent = pop(climber);
        expand(climber);
        stale = climber->best.worth > worth ? 0 : stale + 1;
    }
    *work += climber->work;
    state_set_clear(&climber->seen);
    return climber->best;
}

/* Where in a long run with no mark a few consecutive events look the most guilty. */
static uint32_t likeliest_end(const Run *run, const Quest *quest, uint64_t *work)
{
    g_autofree Bits *matched = g_new(Bits, quest->corpus->block_count);
    g_auto(StateSet) probes = {PROBE_LENGTH * sizeof(Event)};
    uint32_t best_end = run->length;
    double best_worth = -INFINITY;
    for (uint32_t end = run->length; end >= PROBE_LENGTH && probes.count < MOST_PROBES; end--) {
        if (!state_set_add_new(&probes, run->events + end - PROBE_LENGTH))
            continue;
        Candidate probe = {anywhere(run->events + end - PROBE_LENGTH, PROBE_LENGTH)};
        candidate_measure(&probe, quest, matched);
        *work += work_of(&probe.expression, quest->corpus);
        if (probe.worth > best_worth) {
            best_worth = probe.worth;
            best_end = end;
        }
    }
    return CLAMP(best_end + STRETCH_LENGTH / 4, STRETCH_LENGTH, run->length);
}

Expression seed_from_run(const Run *run, const Quest *quest, uint64_t *work)
{
    uint32_t length = run->mark ? run->mark : run->length;
    if (length > LONGEST_SEED) {
        uint32_t end = run->mark ? run->mark : likeliest_end(run, quest, work);
        return anywhere(run->events + end - STRETCH_LENGTH, STRETCH_LENGTH);
    }
    Expression seed = anywhere(run->events, length);
    expression_splice(&seed, 0, 1, nullptr);
    return seed;
}
