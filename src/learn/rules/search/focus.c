#include "learn/rules/search/focus.h"

#include <math.h>

enum {
    CANDIDATES = 40,  /* Events that a guard brings into its focus. */
    MOST_SHARERS = 8, /* Guards in a focus of a large alphabet. */
    RECENT_STEPS = 3,
};

/* How often an event came before the last try of a case, by whether that try was blocked. */
typedef struct {
    Event event;
    uint32_t earlier[2], recent[2];
    uint32_t by_surprise[2]; /* As `earlier`, by whether the case is surprising. */
    uint32_t last_case;
    double relevance;
} Candidate;

static double entropy(double available, double blocked)
{
    double tried = available + blocked;
    return (available ? available * log(tried / available) : 0) +
           (blocked ? blocked * log(tried / blocked) : 0);
}

static double information(const uint32_t part[2], const uint32_t whole[2])
{
    return entropy(whole[0], whole[1]) - entropy(part[0], part[1]) -
           entropy(whole[0] - part[0], whole[1] - part[1]);
}

static int by_relevance(const void *left_item, const void *right_item)
{
    const Candidate *left = left_item, *right = right_item;
    if (left->relevance != right->relevance)
        return left->relevance > right->relevance ? -1 : 1;
    return left->event - right->event;
}

/* `places` holds each event's position in `candidates`, from 1. */
static void tally_case(const Cases *cases, const Case *item, uint32_t number, GArray *candidates,
                       uint32_t *places)
{
    uint32_t last = case_length(cases, item) - 1;
    for (uint32_t distance = 1; distance <= last; distance++) {
        Event event = case_event(cases, item, last - distance);
        if (!places[event])
            places[event] = g_array_append_vals(candidates, &(Candidate){event}, 1)->len;
        Candidate *candidate = &g_array_index(candidates, Candidate, places[event] - 1);
        if (candidate->last_case == number)
            continue;
        candidate->last_case = number;
        candidate->earlier[item->blocked]++;
        candidate->by_surprise[item->surprising]++;
        candidate->recent[item->blocked] += distance <= RECENT_STEPS;
    }
}

/* The events that come before `guarded`, the most telling first. Leaves `places` all zero. */
static GArray *rank_candidates(const Cases *cases, Event guarded, uint32_t *places)
{
    GArray *candidates = g_array_new(false, false, sizeof(Candidate));
    const GArray *items = cases->by_event[guarded];
    uint32_t whole[2] = {}, by_surprise[2] = {};
    for (uint32_t index = 0; index < items->len; index++) {
        const Case *item = &g_array_index(items, Case, index);
        whole[item->blocked]++;
        by_surprise[item->surprising]++;
        tally_case(cases, item, index + 1, candidates, places);
    }
    for (uint32_t index = 0; index < candidates->len; index++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, index);
        places[candidate->event] = 0;
        /* A frequent event can matter together with others though it tells nothing alone. */
        candidate->relevance = information(candidate->earlier, whole) +
                               information(candidate->recent, whole) +
                               2 * information(candidate->by_surprise, by_surprise) +
                               sqrt(candidate->earlier[0] + candidate->earlier[1]);
    }
    g_array_sort(candidates, by_relevance);
    return candidates;
}

/* The event's number in the focus, which gains it if there is room; else FOCUS_EVENTS. */
static unsigned include(Focus *focus, Event event)
{
    unsigned place = 0;
    while (place < focus->event_count && focus->events[place] != event)
        place++;
    if (place == focus->event_count && place < FOCUS_EVENTS)
        focus->events[focus->event_count++] = event;
    return place;
}

static void join(Focus *focus, Event guarded, const GArray *candidates, unsigned wanted)
{
    focus->guarded |= only(include(focus, guarded));
    for (unsigned index = 0; index < MIN(wanted, candidates->len); index++)
        include(focus, g_array_index(candidates, Candidate, index).event);
}

static bool has_room(const Focus *focus)
{
    return focus->event_count + CANDIDATES / 4 < FOCUS_EVENTS &&
           __builtin_popcountll(focus->guarded) < MOST_SHARERS;
}

/* Guards with the same most telling event are likely to share registers, so they share a focus. */
static void choose_many(const Cases *cases, GArray *focuses)
{
    g_autofree uint32_t *places = g_new0(uint32_t, cases->event_count);
    g_autofree uint32_t *focus_by_leader = g_new0(uint32_t, cases->event_count);
    for (size_t event = 0; event < cases->event_count; event++) {
        if (!cases->by_event[event])
            continue;
        g_autoptr(GArray) candidates = rank_candidates(cases, event, places);
        Event leader = candidates->len ? g_array_index(candidates, Candidate, 0).event : event;
        uint32_t *number = &focus_by_leader[leader];
        bool shares = *number && has_room(&g_array_index(focuses, Focus, *number - 1));
        if (!shares)
            *number = g_array_set_size(focuses, focuses->len + 1)->len;
        join(&g_array_index(focuses, Focus, *number - 1), event, candidates,
             shares ? CANDIDATES / 4 : CANDIDATES);
    }
}

GArray *focuses_choose(const Cases *cases)
{
    GArray *focuses = g_array_new(false, true, sizeof(Focus));
    if (cases->event_count > FOCUS_EVENTS) {
        choose_many(cases, focuses);
    } else if (cases->guarded_count) {
        Focus focus = {.event_count = cases->event_count};
        for (size_t event = 0; event < cases->event_count; event++) {
            focus.events[event] = event;
            focus.guarded |= cases->by_event[event] ? only(event) : 0;
        }
        g_array_append_val(focuses, focus);
    }
    return focuses;
}
