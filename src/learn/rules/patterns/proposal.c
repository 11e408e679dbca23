/* Drawing the sites and counters that one pass of mine_conditions tries. */
#include <math.h>

#include "learn/rules/patterns/mining.h"

/* An occurrence of an event. Each sampled run gives one for each event that it has, so rare events
 * are drawn as often as frequent ones. */
typedef struct {
    const Run *run;
    uint32_t index;
} Spot;

typedef struct {
    GArray *spots[2]; /* In good and in bad rows. */
    const Pattern *parents;
    size_t parent_count;
    Random *random;
} Source;

static bool one_in(const Source *source, uint32_t chances)
{
    return random_below(source->random, chances) == 0;
}

static void gather_spots(const Source *source, const RowTable *table, const Sample *sample)
{
    g_autofree uint32_t *last_pick = g_new0(uint32_t, table->event_count);
    for (uint32_t pick = 0; pick < sample->count; pick++) {
        const Row *row = &table->rows[sample->picks[pick].row];
        uint32_t index = random_below(source->random, row->run.length);
        for (uint32_t left = row->run.length; left > 0; left--) {
            index = (index ? index : row->run.length) - 1;
            if (last_pick[row->run.events[index]] == pick + 1)
                continue;
            last_pick[row->run.events[index]] = pick + 1;
            g_array_append_vals(source->spots[row->bad], &(Spot){&row->run, index}, 1);
        }
    }
}

static const Spot *draw_spot(const Source *source)
{
    bool bad = source->spots[true]->len && !(source->spots[false]->len && one_in(source, 3));
    return &g_array_index(source->spots[bad], Spot,
                          random_below(source->random, source->spots[bad]->len));
}

static Phrase phrase_in(const Run *run, uint32_t start, uint32_t length)
{
    Phrase phrase = {.length = MIN(length, run->length - start)};
    memcpy(phrase.events, run->events + start, phrase.length * sizeof(Event));
    return phrase;
}

static const Pattern *draw_parent(const Source *source)
{
    return &source->parents[random_below(source->random, source->parent_count)];
}

/* Most often a single event. */
static Phrase draw_phrase(const Source *source)
{
    if (source->parent_count && one_in(source, 5)) {
        const Phrase *phrase = &draw_parent(source)->phrase;
        if (phrase->events[phrase->length - 1] != BOUNDARY)
            return *phrase;
    }
    const Spot *spot = draw_spot(source);
    uint32_t length = one_in(source, 3) ? 2 + random_below(source->random, 3) : 1;
    uint32_t before = random_below(source->random, length);
    return phrase_in(spot->run, spot->index - MIN(before, spot->index), length);
}

/* The phrase with one more event at either end, as some sampled run has it. */
static Phrase lengthen(const Source *source, const Phrase *phrase)
{
    enum {
        TRIES = 4,
        STEPS_SEARCHED = 1000
    };
    bool forward = one_in(source, 2);
    for (int attempt = 0; attempt < TRIES && phrase->length < MAX_PHRASE; attempt++) {
        const Run *run = draw_spot(source)->run;
        if (run->length <= phrase->length)
            continue;
        uint32_t starts = run->length - phrase->length;
        uint32_t start = random_below(source->random, starts);
        for (uint32_t left = MIN(starts, STEPS_SEARCHED); left > 0; left--) {
            start = (start ? start : starts) - 1;
            const Event *events = run->events + start + !forward;
            if (events[0] == phrase->events[0] &&
                memcmp(events, phrase->events, phrase->length * sizeof(Event)) == 0)
                return phrase_in(run, start, phrase->length + 1);
        }
    }
    return draw_phrase(source);
}

static Phrase vary_phrase(const Source *source, const Phrase *phrase)
{
    if (phrase->length == 0 || one_in(source, 2))
        return draw_phrase(source);
    if (phrase->length > 1 && one_in(source, 2)) {
        Phrase shorter = phrase_part(phrase, one_in(source, 2), phrase->length - 1);
        if (shorter.length > 1 || shorter.events[0] != BOUNDARY)
            return shorter;
    }
    return lengthen(source, phrase);
}

static Counter draw_counter(const Source *source)
{
    Counter counter = {};
    bool counts_steps = one_in(source, 12);
    if (!counts_steps)
        counter.triggers[TRIGGER_RAISE] = draw_phrase(source);
    if (!one_in(source, 10))
        counter.triggers[!counts_steps && one_in(source, 2) ? TRIGGER_LOWER : TRIGGER_CLEAR] =
            draw_phrase(source);
    return counter;
}

static Counter vary_counter(const Source *source, Counter counter)
{
    Trigger trigger = random_below(source->random, TRIGGER_COUNT);
    if (trigger != TRIGGER_RAISE && counter_has(&counter, trigger) && one_in(source, 5))
        counter.triggers[trigger] = (Phrase){};
    else
        counter.triggers[trigger] = vary_phrase(source, &counter.triggers[trigger]);
    return counter;
}

/* Null if the parent that was drawn has none. */
static const Condition *draw_condition(const Source *source, const Pattern *parent)
{
    if (!parent->condition_count)
        return nullptr;
    return &parent->conditions[random_below(source->random, parent->condition_count)];
}

static Pattern draw_site(const Source *source)
{
    if (!source->parent_count || one_in(source, 2))
        return (Pattern){.phrase = draw_phrase(source)};
    const Pattern *parent = draw_parent(source);
    Pattern site = {.phrase = parent->phrase};
    if (one_in(source, 3))
        site.phrase = vary_phrase(source, &parent->phrase);
    const Condition *condition = draw_condition(source, parent);
    if (condition && one_in(source, 2))
        site.conditions[site.condition_count++] = *condition;
    return site;
}

/* Small levels, then ever wider random steps. */
static void spread_levels(const Source *source, Proposal *proposal, unsigned lane)
{
    float level = 3;
    for (unsigned rung = 0; rung < RUNGS; rung++) {
        if (rung >= 3)
            level = (level + 1) * exp2f(random_real(source->random) * 0.55F * (rung - 2.5F));
        proposal->levels[rung][lane] = rung < 3 ? rung + 1 : level;
    }
}

static void centre_levels(const Source *source, Proposal *proposal, unsigned lane, int centre)
{
    int stride = one_in(source, 2) ? 1 : 1 + random_below(source->random, 1 + centre / 4);
    int first = MAX(centre - stride * (RUNGS / 2 - 1), 1);
    for (int rung = 0; rung < RUNGS; rung++)
        proposal->levels[rung][lane] = MIN(first + rung * stride, MAX_COUNTER);
}

static void fill_lane(const Source *source, Proposal *proposal, unsigned lane)
{
    const Condition *model = nullptr;
    bool exact = true;
    if (lane < SITES && proposal->sites[lane].condition_count) {
        model = &proposal->sites[lane].conditions[0];
    } else if (source->parent_count && one_in(source, 2)) {
        model = draw_condition(source, draw_parent(source));
        exact = one_in(source, 4);
    }
    if (model)
        proposal->counters[lane] = exact ? model->counter : vary_counter(source, model->counter);
    else
        proposal->counters[lane] = draw_counter(source);
    if (model && (exact || one_in(source, 2)))
        centre_levels(source, proposal, lane, model->level);
    else
        spread_levels(source, proposal, lane);
}

static bool has_site(const Proposal *proposal, unsigned count, const Pattern *site)
{
    for (unsigned index = 0; index < count; index++)
        if (memcmp(&proposal->sites[index], site, sizeof *site) == 0)
            return true;
    return false;
}

bool propose_conditions(const RowTable *table, const Sample *sample, const Pattern *parents,
                        size_t parent_count, Random *random, Proposal *proposal)
{
    g_autoptr(GArray) good_spots = g_array_new(FALSE, FALSE, sizeof(Spot));
    g_autoptr(GArray) bad_spots = g_array_new(FALSE, FALSE, sizeof(Spot));
    Source source = {{good_spots, bad_spots}, parents, parent_count, random};
    gather_spots(&source, table, sample);
    if (!good_spots->len && !bad_spots->len)
        return false;
    proposal->sites[0] = (Pattern){.phrase = {1, {BOUNDARY}}};
    for (unsigned site = 1; site < SITES; site++) {
        int tries = 8;
        do
            proposal->sites[site] = draw_site(&source);
        while (has_site(proposal, site, &proposal->sites[site]) && --tries);
    }
    for (unsigned lane = 0; lane < LANES; lane++)
        fill_lane(&source, proposal, lane);
    return true;
}
