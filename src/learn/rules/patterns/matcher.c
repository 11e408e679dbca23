#include "learn/rules/patterns/matcher.h"

#include "automata/state_set.h"

/* Conditions share a word if they have the same counter. One that can be lowered behaves
 * differently for each top, so that is part of its key. */
typedef struct {
    Counter counter;
    uint16_t top;
} CounterKey;

typedef struct {
    StateSet keys;
    uint16_t *tops;
    uint32_t (*words)[MAX_CONDITIONS]; /* The counter of each pattern's conditions. */
    GArray *phrases, *actions;
} Plan;

static void plan_clear(Plan *plan)
{
    state_set_clear(&plan->keys);
    g_free(plan->tops);
    g_free(plan->words);
    g_array_unref(plan->phrases);
    g_array_unref(plan->actions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

static void plan_action(Plan *plan, Phrase phrase, Action action)
{
    g_array_append_val(plan->phrases, phrase);
    g_array_append_val(plan->actions, action);
}

static bool plan_counters(Plan *plan, const Pattern *patterns, size_t count, whyseq_error **error)
{
    for (size_t pattern = 0; pattern < count; pattern++)
        for (unsigned index = 0; index < patterns[pattern].condition_count; index++) {
            const Condition *condition = &patterns[pattern].conditions[index];
            uint16_t top = condition_top(condition);
            CounterKey key = {condition->counter,
                              counter_has(&condition->counter, TRIGGER_LOWER) ? top : 0};
            uint32_t number = state_set_add(&plan->keys, &key, error);
            if (number == NO_STATE)
                return false;
            plan->tops[number] = MAX(plan->tops[number], top);
            plan->words[pattern][index] = WORD_FIRST_COUNTER + number;
        }
    return true;
}

static Arrival arrival_of(const Pattern *pattern, const uint32_t *counter_words, uint32_t count)
{
    Arrival arrival = {.count = count};
    for (unsigned index = 0; index < MAX_CONDITIONS; index++) {
        const Condition *condition = &pattern->conditions[index];
        bool used = index < pattern->condition_count;
        arrival.ranges[index].counter = used ? counter_words[index] : WORD_ZERO;
        arrival.ranges[index].low = condition->below ? 0 : condition->level;
        arrival.ranges[index].span = condition->below ? condition->level - 1 : MAX_COUNTER;
    }
    return arrival;
}

static void plan_updates(Plan *plan)
{
    static const int16_t changes[TRIGGER_COUNT] = {1, -1, -MAX_COUNTER};
    for (Trigger trigger = 0; trigger < TRIGGER_COUNT; trigger++)
        for (uint32_t number = 0; number < plan->keys.count; number++) {
            const CounterKey *key = state_set_at(&plan->keys, number);
            Update update = {WORD_FIRST_COUNTER + number, changes[trigger], plan->tops[number]};
            if (counter_has(&key->counter, trigger))
                plan_action(plan, key->counter.triggers[trigger], (Action){.update = update});
        }
}

static NodeActions *divide_actions(const PhraseIndex *index, uint32_t first_arrival,
                                   uint32_t first_update)
{
    NodeActions *nodes = g_new(NodeActions, index->node_count);
    for (uint32_t node = 0; node < index->node_count; node++) {
        uint32_t start = index->starts[node];
        nodes[node] = (NodeActions){start, start, start, index->starts[node + 1]};
        for (uint32_t place = start; place < nodes[node].end; place++) {
            nodes[node].arrivals += index->items[place] < first_arrival;
            nodes[node].updates += index->items[place] < first_update;
        }
    }
    return nodes;
}

Matcher *matcher_new(const Pattern *patterns, size_t count, size_t event_count,
                     whyseq_error **error)
{
    g_auto(Plan) plan = {
        .keys = {.state_size = sizeof(CounterKey)},
        .tops = g_new0(uint16_t, count *MAX_CONDITIONS),
        .words = g_malloc0_n(count, sizeof *plan.words),
        .phrases = g_array_new(FALSE, FALSE, sizeof(Phrase)),
        .actions = g_array_new(FALSE, FALSE, sizeof(Action)),
    };
    if (!plan_counters(&plan, patterns, count, error))
        return nullptr;
    uint32_t first_count = WORD_FIRST_COUNTER + plan.keys.count;
    for (size_t index = 0; index < count; index++) {
        const Phrase *phrase = &patterns[index].phrase;
        if (patterns[index].broken)
            plan_action(
                &plan, phrase_part(phrase, 0, phrase->length - 1),
                (Action){.departure = {first_count + index, phrase->events[phrase->length - 1]}});
    }
    uint32_t first_arrival = plan.actions->len;
    for (size_t index = 0; index < count; index++)
        if (!patterns[index].broken)
            plan_action(&plan, patterns[index].phrase,
                        (Action){.arrival = arrival_of(&patterns[index], plan.words[index],
                                                       first_count + index)});
    uint32_t first_update = plan.actions->len;
    plan_updates(&plan);

    PhraseIndex *index =
        phrase_index_new((const Phrase *)plan.phrases->data, plan.phrases->len, event_count, error);
    if (!index)
        return nullptr;
    Matcher *matcher = g_new(Matcher, 1);
    *matcher = (Matcher){.index = index,
                         .actions = g_array_steal(plan.actions, nullptr),
                         .nodes = divide_actions(index, first_arrival, first_update),
                         .first_count = first_count,
                         .word_count = first_count + count};
    return matcher;
}

void matcher_free(Matcher *matcher)
{
    if (!matcher)
        return;
    phrase_index_free(matcher->index);
    g_free(matcher->actions);
    g_free(matcher->nodes);
    g_free(matcher);
}

void matcher_start(const Matcher *matcher, uint32_t *state)
{
    memset(state, 0, matcher->word_count * sizeof *state);
    state[WORD_NODE] = matcher->index->start;
}

static inline bool arrival_matches(const Arrival *arrival, const uint32_t *state)
{
    bool matches = true;
    for (unsigned index = 0; index < MAX_CONDITIONS; index++)
        matches &= state[arrival->ranges[index].counter] - arrival->ranges[index].low <=
                   arrival->ranges[index].span;
    return matches;
}

void matcher_advance(const Matcher *matcher, uint32_t *restrict state, const Event *events,
                     size_t length)
{
    const Action *actions = matcher->actions;
    const uint32_t *items = matcher->index->items;
    uint32_t node = state[WORD_NODE];
    NodeActions lists = matcher->nodes[node];
    for (size_t step = 0; step < length; step++) {
        for (uint32_t place = lists.departures; place < lists.arrivals; place++) {
            const Departure *departure = &actions[items[place]].departure;
            state[departure->count] += departure->expected != events[step];
        }
        node = phrase_index_step(matcher->index, node, events[step]);
        lists = matcher->nodes[node];
        for (uint32_t place = lists.arrivals; place < lists.updates; place++) {
            const Arrival *arrival = &actions[items[place]].arrival;
            state[arrival->count] += arrival_matches(arrival, state);
        }
        for (uint32_t place = lists.updates; place < lists.end; place++) {
            const Update *update = &actions[items[place]].update;
            int32_t value = MAX((int32_t)state[update->counter] + update->change, 0);
            state[update->counter] = MIN(value, update->top);
        }
    }
    state[WORD_NODE] = node;
}

void matcher_finish(const Matcher *matcher, uint32_t *state)
{
    matcher_advance(matcher, state, &(Event){BOUNDARY}, 1);
}

const uint32_t *matcher_count(const Matcher *matcher, uint32_t *state, const Run *run)
{
    matcher_start(matcher, state);
    matcher_advance(matcher, state, run->events, run->length);
    matcher_finish(matcher, state);
    return state + matcher->first_count;
}
