#include "suite/experience.h"

#include "base/random.h"

constexpr float CAUSES_WEIGHT = 12.0F; /* Shared among an event's causes. */
constexpr float MINOR_WEIGHT = 0.2F;   /* Of the two steps before, and of an event's repeats. */

enum {
    MOST_REPEATS = 3,
    MOST_CAUSES = 12,
    FEW_SUCCESSES = 3,
    LEAST_SLOTS = 1 << 16,
    MOST_SLOTS = 1 << 23,
    SLOTS_PER_PAIR = 32,
};

typedef enum {
    FACT_RULE,
    FACT_TWO_BEFORE,
    FACT_SINCE_CHANGE,
    FACT_LAST_CAUSES,
    FACT_VOTES,
} FactKind;

static uint32_t slot_of(const Experience *experience, const Forecast *forecast, FactKind kind,
                        uint64_t fact)
{
    uint64_t step = (uint64_t)forecast->event << 8 | kind << 1 | forecast->outlook.is_bad;
    return mix_bits(fact << 24 | step) & (experience->slot_count - 1);
}

static void add_circumstance(const Experience *experience, Forecast *forecast, FactKind kind,
                             uint64_t fact, float weight)
{
    forecast->circumstances[forecast->circumstance_count++] =
        (Circumstance){slot_of(experience, forecast, kind, fact), weight};
}

/* Returns the event that last changed the prediction, if it came to one; else NO_EVENT. */
static Event add_events_since_change(const Experience *experience, const Event *events,
                                     uint32_t position, Forecast *forecast)
{
    Event event = forecast->event, cause = NO_EVENT;
    bool is_guarded = event != END_OF_RUN && experience->tallies[event].blocked;
    float repeat_weight = is_guarded || event == END_OF_RUN ? MINOR_WEIGHT : MINOR_WEIGHT / 10;
    uint32_t at = position;
    while (at > 0 && position - at < WINDOW && cause == NO_EVENT) {
        Event earlier = events[--at];
        uint64_t repeats = experience->repeats[earlier]++;
        if (repeats < MOST_REPEATS)
            add_circumstance(experience, forecast, FACT_SINCE_CHANGE, repeats << 16 | earlier,
                             repeats ? repeat_weight : 1);
        if (earlier == event || (is_guarded && panel_would_refuse(experience->panel, at, event) !=
                                                   forecast->outlook.is_bad))
            cause = earlier;
    }
    while (at < position)
        experience->repeats[events[at++]] = 0;
    return cause;
}

static bool is_among(const GArray *events, Event event)
{
    for (uint32_t index = 0; index < events->len; index++)
        if (g_array_index(events, Event, index) == event)
            return true;
    return false;
}

/* The order of an event's causes tells a flag from a count, and emptying from lowering. */
static void add_last_causes(const Experience *experience, const Event *events, uint32_t position,
                            Forecast *forecast)
{
    const GArray *causes = experience_causes(experience, forecast->event);
    uint64_t sequence = 0;
    unsigned count = 0;
    for (uint32_t back = 1; causes && back <= position && back <= WINDOW; back++) {
        Event earlier = events[position - back];
        if (!is_among(causes, earlier))
            continue;
        sequence = mix_bits(sequence + earlier + 1);
        if (++count > 1)
            add_circumstance(experience, forecast, FACT_LAST_CAUSES, sequence,
                             1 / (float)causes->len * CAUSES_WEIGHT / (float)(count - 1));
        if (count == MOST_LAST_CAUSES)
            break;
    }
}

void experience_forecast(const Experience *experience, const Event *events, uint32_t position,
                         uint32_t length, Forecast *forecast)
{
    Event event = forecast->event = position < length ? events[position] : END_OF_RUN;
    forecast->outlook = panel_judge(experience->panel, events, position, length);
    forecast->circumstance_count = 0;
    uint64_t last = position > 0 ? events[position - 1] : NO_EVENT;
    uint64_t second_last = position > 1 ? events[position - 2] : NO_EVENT;
    bool can_go_wrong = event == END_OF_RUN || experience->tallies[event].blocked;
    add_circumstance(experience, forecast, FACT_RULE, (uint32_t)forecast->outlook.rule, 1);
    add_circumstance(experience, forecast, FACT_TWO_BEFORE, second_last << 16 | last,
                     can_go_wrong ? MINOR_WEIGHT / 2 : MINOR_WEIGHT / 10);
    forecast->cause = add_events_since_change(experience, events, position, forecast);
    add_last_causes(experience, events, position, forecast);
    forecast->dispute = slot_of(experience, forecast, FACT_VOTES, forecast->outlook.votes);
}

const GArray *experience_causes(const Experience *experience, Event event)
{
    return event < experience->event_count ? experience->causes[event] : nullptr;
}

GArray *experience_starved_events(const Experience *experience)
{
    GArray *starved = g_array_new(false, false, sizeof(Event));
    for (size_t event = 0; event < experience->event_count; event++)
        if (experience->tallies[event].tried - experience->tallies[event].blocked < FEW_SUCCESSES)
            g_array_append_vals(starved, &(Event){event}, 1);
    return starved;
}

static void tally_run(Experience *experience, const Run *run)
{
    Stretch stretch = panel_stretch(experience->panel, run);
    for (uint32_t position = 0; position < stretch.length; position++) {
        experience->tallies[run->events[position]].tried++;
        experience->tallies[run->events[position]].blocked += went_wrong_at(run, stretch, position);
    }
}

static void find_causes(Experience *experience, const Run *run)
{
    Stretch stretch = panel_stretch(experience->panel, run);
    for (uint32_t position = 0; position < stretch.length; position++) {
        Forecast forecast;
        experience_forecast(experience, run->events, position, stretch.length, &forecast);
        if (forecast.cause == NO_EVENT || !experience->tallies[forecast.event].blocked)
            continue;
        GArray **causes = &experience->causes[forecast.event];
        if (!*causes)
            *causes = g_array_append_val(g_array_new(false, false, sizeof(Event)), forecast.event);
        if ((*causes)->len < MOST_CAUSES && !is_among(*causes, forecast.cause))
            g_array_append_val(*causes, forecast.cause);
    }
}

Experience *experience_new(Panel *panel, const Dataset *runs, size_t event_count)
{
    size_t wanted = CLAMP(event_count * event_count * SLOTS_PER_PAIR, LEAST_SLOTS, MOST_SLOTS);
    Experience *experience = g_new(Experience, 1);
    *experience = (Experience){.panel = panel,
                               .event_count = event_count,
                               .tallies = g_new0(EventTally, event_count),
                               .causes = g_new0(GArray *, event_count),
                               .repeats = g_new0(uint8_t, event_count),
                               .slot_count = 1U << g_bit_storage(wanted - 1)};
    for (size_t index = 0; index < runs->count; index++)
        tally_run(experience, &runs->runs[index]);
    for (size_t index = 0; index < runs->count; index++)
        find_causes(experience, &runs->runs[index]);
    return experience;
}

void experience_free(Experience *experience)
{
    if (!experience)
        return;
    for (size_t event = 0; event < experience->event_count; event++)
        g_clear_pointer(&experience->causes[event], g_array_unref);
    g_free(experience->causes);
    g_free(experience->tallies);
    g_free(experience->repeats);
    g_free(experience);
}
