/* What the runs so far show about each event, and the circumstances that a step would test.
 *
 * A circumstance is an event and its predicted outcome, with one more fact: the rule that decides
 * it, the two steps before it, one event that came since the prediction last changed, or the latest
 * of the events that are known to change it. The last two put each suspected cause to the test. */
#pragma once

#include "suite/panel.h"

#define END_OF_RUN NO_EVENT

enum {
    WINDOW = 32, /* Of earlier steps. */
    MOST_LAST_CAUSES = 4,
    MOST_CIRCUMSTANCES = WINDOW + 1 + MOST_LAST_CAUSES,
};

/* For one thread, and valid until the panel learns again. */
typedef struct {
    Panel *panel;
    size_t event_count; /* Of the graph. */
    EventTally *tallies;
    GArray **causes;
    uint8_t *repeats;    /* Working space; all zeros between uses. */
    uint32_t slot_count; /* Circumstances are hashed to so many slots. */
} Experience;

Experience *experience_new(Panel *panel, const Dataset *runs, size_t event_count);
void experience_free(Experience *experience);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Experience, experience_free)

/* The Events after which the prediction for `event` was seen to change, and itself; or null. */
const GArray *experience_causes(const Experience *experience, Event event);
/* The Events that have hardly ever succeeded. */
GArray *experience_starved_events(const Experience *experience);

typedef struct {
    uint32_t slot;
    float weight;
} Circumstance;

/* A step, or the end of a run. */
typedef struct {
    Event event;
    Outlook outlook;
    Event cause;      /* Of the last change in the prediction, or NO_EVENT. */
    uint32_t dispute; /* The slot of this event's steps on which the panel splits this way. */
    uint32_t circumstance_count;
    Circumstance circumstances[MOST_CIRCUMSTANCES];
} Forecast;

/* Positions are as for panel_judge. */
void experience_forecast(const Experience *experience, const Event *events, uint32_t position,
                         uint32_t length, Forecast *forecast);
