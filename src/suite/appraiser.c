/* A step is worth trying where the panel disagrees or is in doubt, and where the step's
 * circumstances have rarely been tested or were misjudged when they were. A circumstance is the
 * event and its predicted outcome, with one more fact: the rule that decides it, the two steps
 * before it, one event that came since the prediction last changed, or the latest of the events
 * that are known to change it. The last two put each suspected cause to the test. */
#include "suite/appraiser.h"

#include <math.h>

#include "base/random.h"

/* In units of one untested circumstance of an event that is sometimes blocked. Chosen on simulated
 * GUIs. */
#define DISAGREEMENT_WORTH 4.0F
#define DOUBT_WORTH 24.0F
#define SURPRISE_WORTH 16.0F
#define UNGUARDED_WEIGHT 0.3F
#define BLOCKED_WEIGHT 2.0F
#define RARE_SUCCESS_BOOST 3.0F
#define CAUSES_WEIGHT 12.0F /* Shared among an event's causes. */
#define MINOR_WEIGHT 0.2F   /* Of the two steps before, and of an event's repeats. */
#define DISPUTE_WEAR 0.1F

enum {
    WINDOW = 32,
    MOST_REPEATS = 3,
    MOST_CAUSES = 12,
    MOST_LAST_CAUSES = 4,
    MOST_CIRCUMSTANCES = WINDOW + 1 + MOST_LAST_CAUSES,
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

#define END_OF_RUN NO_EVENT

typedef struct {
    float trials;
    float surprise; /* The sum of the panel's squared errors in those trials. */
} Evidence;

typedef struct {
    uint32_t slot;
    float weight;
} Circumstance;

/* A step, or the end of a run. */
typedef struct {
    Event event;
    Outlook outlook;
    Event cause; /* Of the last change in the prediction, or NO_EVENT. */
    uint32_t circumstance_count;
    Circumstance circumstances[MOST_CIRCUMSTANCES];
} Forecast;

/* A slot's trials before a run was appraised. */
typedef struct {
    uint32_t slot;
    float trials;
} Undo;

struct Appraiser {
    Panel *panel;
    size_t event_count;
    EventTally *tallies;
    GArray **causes;    /* By event. */
    uint8_t *repeats;   /* By event; all zeros between uses. */
    Evidence *evidence; /* By a hash of the circumstance. */
    uint32_t slot_mask;
    Undo *undo;
    size_t undo_count;
};

static uint32_t slot_of(const Appraiser *appraiser, const Forecast *forecast, FactKind kind,
                        uint64_t fact)
{
    uint64_t step = (uint64_t)forecast->event << 8 | kind << 1 | forecast->outlook.is_bad;
    return mix_bits(fact << 24 | step) & appraiser->slot_mask;
}

static void add_circumstance(const Appraiser *appraiser, Forecast *forecast, FactKind kind,
                             uint64_t fact, float weight)
{
    forecast->circumstances[forecast->circumstance_count++] =
        (Circumstance){slot_of(appraiser, forecast, kind, fact), weight};
}

/* Returns the event that last changed the prediction, if it came to one; else NO_EVENT. */
static Event add_events_since_change(const Appraiser *appraiser, const Event *events,
                                     uint32_t position, Forecast *forecast)
{
    Event event = forecast->event, cause = NO_EVENT;
    bool is_guarded = event != END_OF_RUN && appraiser->tallies[event].blocked;
    float repeat_weight = is_guarded || event == END_OF_RUN ? MINOR_WEIGHT : MINOR_WEIGHT / 10;
    uint32_t at = position;
    while (at > 0 && position - at < WINDOW && cause == NO_EVENT) {
        Event earlier = events[--at];
        uint64_t repeats = appraiser->repeats[earlier]++;
        if (repeats < MOST_REPEATS)
            add_circumstance(appraiser, forecast, FACT_SINCE_CHANGE, repeats << 16 | earlier,
                             repeats ? repeat_weight : 1);
        if (earlier == event || (is_guarded && panel_would_refuse(appraiser->panel, at, event) !=
                                                   forecast->outlook.is_bad))
            cause = earlier;
    }
    while (at < position)
        appraiser->repeats[events[at++]] = 0;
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
static void add_last_causes(const Appraiser *appraiser, const Event *events, uint32_t position,
                            Forecast *forecast)
{
    const GArray *causes = appraiser_causes(appraiser, forecast->event);
    uint64_t sequence = 0;
    unsigned count = 0;
    for (uint32_t at = position; causes && at-- > 0 && position - at <= WINDOW;) {
        if (!is_among(causes, events[at]))
            continue;
        sequence = mix_bits(sequence + events[at] + 1);
        if (++count > 1)
            add_circumstance(appraiser, forecast, FACT_LAST_CAUSES, sequence,
                             1 / (float)causes->len * CAUSES_WEIGHT / (float)(count - 1));
        if (count == MOST_LAST_CAUSES)
            break;
    }
}

static void forecast_step(const Appraiser *appraiser, const Event *events, uint32_t position,
                          uint32_t length, Forecast *forecast)
{
    Event event = forecast->event = position < length ? events[position] : END_OF_RUN;
    forecast->outlook = panel_judge(appraiser->panel, events, position, length);
    forecast->circumstance_count = 0;
    uint64_t last = position > 0 ? events[position - 1] : NO_EVENT;
    uint64_t second_last = position > 1 ? events[position - 2] : NO_EVENT;
    bool can_go_wrong = event == END_OF_RUN || appraiser->tallies[event].blocked;
    add_circumstance(appraiser, forecast, FACT_RULE, (uint32_t)forecast->outlook.rule, 1);
    add_circumstance(appraiser, forecast, FACT_TWO_BEFORE, second_last << 16 | last,
                     can_go_wrong ? MINOR_WEIGHT / 2 : MINOR_WEIGHT / 10);
    forecast->cause = add_events_since_change(appraiser, events, position, forecast);
    add_last_causes(appraiser, events, position, forecast);
}

/* A block ends the run, so it has to be worth more than a step that leaves room for others. */
static float novelty_weight(const Appraiser *appraiser, const Forecast *forecast)
{
    if (forecast->event == END_OF_RUN)
        return 1;
    EventTally tally = appraiser->tallies[forecast->event];
    if (forecast->outlook.is_bad || tally.tried == tally.blocked)
        return BLOCKED_WEIGHT;
    return tally.blocked ? 1 : UNGUARDED_WEIGHT;
}

/* The entropy of the outcome, raised for an event that is blocked more often than not. */
static float doubt_of(const Appraiser *appraiser, const Forecast *forecast)
{
    float chance = CLAMP(forecast->outlook.chance, 1e-6F, 1 - 1e-6F);
    float doubt = -chance * log2f(chance) - (1 - chance) * log2f(1 - chance);
    if (forecast->event == END_OF_RUN)
        return doubt;
    EventTally tally = appraiser->tallies[forecast->event];
    float blocks = (float)tally.blocked, successes = (float)(tally.tried - tally.blocked);
    float rarity = MAX(blocks - successes, 0) / (blocks + 3 * successes + 1);
    return doubt * (1 + RARE_SUCCESS_BOOST * rarity);
}

/* Counts a share of a trial that is only planned. Returns the evidence from before. */
static Evidence plan_trial(Appraiser *appraiser, uint32_t slot, float share)
{
    Evidence before = appraiser->evidence[slot];
    appraiser->undo[appraiser->undo_count++] = (Undo){slot, before.trials};
    appraiser->evidence[slot].trials += share;
    return before;
}

static float take_worth(Appraiser *appraiser, const Forecast *forecast, float survival)
{
    float novelty = novelty_weight(appraiser, forecast), worth = 0;
    for (uint32_t index = 0; index < forecast->circumstance_count; index++) {
        Circumstance circumstance = forecast->circumstances[index];
        Evidence evidence = plan_trial(appraiser, circumstance.slot, survival);
        worth += circumstance.weight * (novelty + SURPRISE_WORTH * evidence.surprise) /
                 ((1 + evidence.trials) * (1 + evidence.trials));
    }
    float doubt = doubt_of(appraiser, forecast);
    uint32_t dispute = slot_of(appraiser, forecast, FACT_VOTES, forecast->outlook.votes);
    Evidence alike = plan_trial(appraiser, dispute, DISPUTE_WEAR * survival * doubt);
    return worth + (DISAGREEMENT_WORTH * forecast->outlook.spread + DOUBT_WORTH * doubt) /
                       sqrtf(1 + alike.trials);
}

/* Sums each step's worth times the chance of getting there. A step is counted at once, so that
 * repeating it within the run is worth less. */
static double appraise(Appraiser *appraiser, const Event *events, uint32_t length)
{
    uint32_t end = length + panel_judges_endings(appraiser->panel);
    double value = 0;
    float survival = 1;
    appraiser->undo_count = 0;
    for (uint32_t position = 0; position < end && survival > 1e-3F; position++) {
        Forecast forecast;
        forecast_step(appraiser, events, position, length, &forecast);
        value += survival * take_worth(appraiser, &forecast, survival);
        survival *= 1 - forecast.outlook.chance;
    }
    return value;
}

double appraiser_value(Appraiser *appraiser, const Event *events, uint32_t length)
{
    double value = appraise(appraiser, events, length);
    for (size_t index = appraiser->undo_count; index-- > 0;)
        appraiser->evidence[appraiser->undo[index].slot].trials = appraiser->undo[index].trials;
    return value;
}

void appraiser_expect(Appraiser *appraiser, const Event *events, uint32_t length)
{
    appraise(appraiser, events, length);
}

const GArray *appraiser_causes(const Appraiser *appraiser, Event event)
{
    return event < appraiser->event_count ? appraiser->causes[event] : NULL;
}

GArray *appraiser_starved_events(const Appraiser *appraiser)
{
    GArray *starved = g_array_new(false, false, sizeof(Event));
    for (size_t event = 0; event < appraiser->event_count; event++)
        if (appraiser->tallies[event].tried - appraiser->tallies[event].blocked < FEW_SUCCESSES)
            g_array_append_vals(starved, &(Event){event}, 1);
    return starved;
}

static void tally_run(Appraiser *appraiser, const Run *run)
{
    Stretch stretch = panel_stretch(appraiser->panel, run);
    for (uint32_t position = 0; position < stretch.length; position++) {
        appraiser->tallies[run->events[position]].tried++;
        appraiser->tallies[run->events[position]].blocked += went_wrong_at(run, stretch, position);
    }
}

static void find_causes(Appraiser *appraiser, const Run *run)
{
    Stretch stretch = panel_stretch(appraiser->panel, run);
    for (uint32_t position = 0; position < stretch.length; position++) {
        Forecast forecast;
        forecast_step(appraiser, run->events, position, stretch.length, &forecast);
        if (forecast.cause == NO_EVENT || !appraiser->tallies[forecast.event].blocked)
            continue;
        GArray **causes = &appraiser->causes[forecast.event];
        if (!*causes)
            *causes = g_array_append_val(g_array_new(false, false, sizeof(Event)), forecast.event);
        if ((*causes)->len < MOST_CAUSES && !is_among(*causes, forecast.cause))
            g_array_append_val(*causes, forecast.cause);
    }
}

static void review_run(Appraiser *appraiser, const Run *run)
{
    Stretch stretch = panel_stretch(appraiser->panel, run);
    for (uint32_t position = 0; position < stretch.end; position++) {
        Forecast forecast;
        forecast_step(appraiser, run->events, position, stretch.length, &forecast);
        float error = (float)went_wrong_at(run, stretch, position) - forecast.outlook.chance;
        for (uint32_t index = 0; index < forecast.circumstance_count; index++) {
            Evidence *evidence = &appraiser->evidence[forecast.circumstances[index].slot];
            evidence->trials++;
            evidence->surprise += error * error;
        }
    }
}

Appraiser *appraiser_new(Panel *panel, const Dataset *runs, size_t event_count, uint32_t length)
{
    size_t wanted = CLAMP(event_count * event_count * SLOTS_PER_PAIR, LEAST_SLOTS, MOST_SLOTS);
    size_t slots = (size_t)1 << g_bit_storage(wanted - 1);
    Appraiser *appraiser = g_new(Appraiser, 1);
    *appraiser = (Appraiser){panel,
                             event_count,
                             g_new0(EventTally, event_count),
                             g_new0(GArray *, event_count),
                             g_new0(uint8_t, event_count),
                             g_new0(Evidence, slots),
                             slots - 1,
                             g_new(Undo, (size_t)(length + 1) * (MOST_CIRCUMSTANCES + 1))};
    for (size_t index = 0; index < runs->count; index++)
        tally_run(appraiser, &runs->runs[index]);
    for (size_t index = 0; index < runs->count; index++)
        find_causes(appraiser, &runs->runs[index]);
    for (size_t index = 0; index < runs->count; index++)
        review_run(appraiser, &runs->runs[index]);
    return appraiser;
}

void appraiser_free(Appraiser *appraiser)
{
    if (!appraiser)
        return;
    for (size_t event = 0; event < appraiser->event_count; event++)
        g_clear_pointer(&appraiser->causes[event], g_array_unref);
    g_free(appraiser->causes);
    g_free(appraiser->tallies);
    g_free(appraiser->repeats);
    g_free(appraiser->evidence);
    g_free(appraiser->undo);
    g_free(appraiser);
}
