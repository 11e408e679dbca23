/* A step is worth trying where the panel disagrees or is in doubt, and where the step's
 * circumstances have rarely been tested or were misjudged when they were. */
#include "suite/appraiser.h"

#include <math.h>

/* In units of one untested circumstance of an event that is sometimes blocked. Chosen on simulated
 * GUIs. */
constexpr float DISAGREEMENT_WORTH = 4.0F;
constexpr float DOUBT_WORTH = 24.0F;
constexpr float SURPRISE_WORTH = 16.0F;
constexpr float UNGUARDED_WEIGHT = 0.3F;
constexpr float BLOCKED_WEIGHT = 2.0F;
constexpr float RARE_SUCCESS_BOOST = 3.0F;
constexpr float DISPUTE_WEAR = 0.1F;

/* Steps that a run is less likely than this to reach are not appraised. */
constexpr float LEAST_SURVIVAL = 1e-3F;

typedef struct {
    float trials;
    float surprise; /* The sum of the panel's squared errors in those trials. */
} Evidence;

/* A slot's trials before a run was appraised. */
typedef struct {
    uint32_t slot;
    float trials;
} Undo;

struct Appraiser {
    const Experience *experience;
    Evidence *evidence; /* By slot. */
    Undo *undo;
    size_t undo_count;
};

/* A block ends the run, so it has to be worth more than a step that leaves room for others. */
static float novelty_weight(const Appraiser *appraiser, const Forecast *forecast)
{
    if (forecast->event == END_OF_RUN)
        return 1;
    EventTally tally = appraiser->experience->tallies[forecast->event];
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
    EventTally tally = appraiser->experience->tallies[forecast->event];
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
    Evidence alike = plan_trial(appraiser, forecast->dispute, DISPUTE_WEAR * survival * doubt);
    return worth + (DISAGREEMENT_WORTH * forecast->outlook.spread + DOUBT_WORTH * doubt) /
                       sqrtf(1 + alike.trials);
}

/* Sums each step's worth times the chance of getting there. A step is counted at once, so that
 * repeating it within the run is worth less. */
static double appraise(Appraiser *appraiser, const Event *events, uint32_t length)
{
    uint32_t end = length + panel_judges_endings(appraiser->experience->panel);
    double value = 0;
    float survival = 1;
    appraiser->undo_count = 0;
    for (uint32_t position = 0; position < end && survival > LEAST_SURVIVAL; position++) {
        Forecast forecast;
        experience_forecast(appraiser->experience, events, position, length, &forecast);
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

static void review_run(Appraiser *appraiser, const Run *run)
{
    Stretch stretch = panel_stretch(appraiser->experience->panel, run);
    for (uint32_t position = 0; position < stretch.end; position++) {
        Forecast forecast;
        experience_forecast(appraiser->experience, run->events, position, stretch.length,
                            &forecast);
        float error = (float)went_wrong_at(run, stretch, position) - forecast.outlook.chance;
        for (uint32_t index = 0; index < forecast.circumstance_count; index++) {
            Evidence *evidence = &appraiser->evidence[forecast.circumstances[index].slot];
            evidence->trials++;
            evidence->surprise += error * error;
        }
    }
}

Appraiser *appraiser_new(const Experience *experience, const Dataset *runs, uint32_t length)
{
    Appraiser *appraiser = g_new(Appraiser, 1);
    *appraiser = (Appraiser){experience, g_new0(Evidence, experience->slot_count),
                             g_new(Undo, (size_t)(length + 1) * (MOST_CIRCUMSTANCES + 1))};
    for (size_t index = 0; index < runs->count; index++)
        review_run(appraiser, &runs->runs[index]);
    return appraiser;
}

void appraiser_free(Appraiser *appraiser)
{
    if (!appraiser)
        return;
    g_free(appraiser->evidence);
    g_free(appraiser->undo);
    g_free(appraiser);
}
