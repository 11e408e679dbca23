#include "learn/rules/search/cases.h"

enum {
    SHORTEST_CUT = 64,
    LONGEST_CUT = 2048,
    STEPS_IN_ALL = 4 << 20,
    FEWEST_STEPS_AN_EVENT = 64 << 10,
};

static bool is_marked_blocked(const Run *run)
{
    return run->verdict == WHYSEQ_BLOCKED && run->mark;
}

static uint32_t known_length(const Run *run)
{
    return run_available_length(run) + is_marked_blocked(run);
}

/* Runs are searched side by side, so a few very long ones would slow all the rest. */
static uint32_t choose_longest(const Dataset *runs)
{
    for (uint32_t longest = SHORTEST_CUT; longest < LONGEST_CUT; longest *= 2) {
        size_t longer = 0;
        for (size_t index = 0; index < runs->count; index++)
            longer += known_length(&runs->runs[index]) > longest;
        if (longer <= runs->count / 16)
            return longest;
    }
    return LONGEST_CUT;
}

typedef struct {
    size_t steps[2];  /* Kept so far, in available and in blocked cases. */
    size_t last_seen; /* The run, from 1, that last gave a case. */
} Intake;

static Event first_misjudged(const GuardSet *guards, const Run *run)
{
    Judgement judgement;
    guard_set_predict(guards, run, 1, &judgement);
    if (judgement.step && judgement.step <= run_available_length(run))
        return run->events[judgement.step - 1];
    return is_marked_blocked(run) && judgement.step != run->mark ? run->events[run->mark - 1]
                                                                 : NO_EVENT;
}

static void add_cases(Cases *cases, const Run *run, size_t number, Event misjudged, Intake *intakes)
{
    size_t most_steps = MAX(STEPS_IN_ALL / cases->guarded_count, FEWEST_STEPS_AN_EVENT);
    for (uint32_t length = known_length(run); length > 0; length--) {
        Event event = run->events[length - 1];
        Intake *intake = &intakes[event];
        if (!cases->by_event[event] || intake->last_seen == number)
            continue;
        intake->last_seen = number;
        Case item = {.events = run->events,
                     .length = length,
                     .blocked = is_marked_blocked(run) && length == run->mark,
                     .surprising = event == misjudged};
        if (intake->steps[item.blocked] >= most_steps)
            continue;
        intake->steps[item.blocked] += case_length(cases, &item);
        g_array_append_val(cases->by_event[event], item);
    }
}

Cases *cases_collect(const Dataset *runs, const GuardSet *earlier)
{
    Cases *cases = g_new0(Cases, 1);
    cases->event_count = alphabet_size(runs->alphabet);
    cases->by_event = g_new0(GArray *, cases->event_count);
    cases->longest = choose_longest(runs);
    for (size_t index = 0; index < runs->count; index++) {
        const Run *run = &runs->runs[index];
        if (!is_marked_blocked(run) || cases->by_event[run->events[run->mark - 1]])
            continue;
        cases->by_event[run->events[run->mark - 1]] = g_array_new(false, false, sizeof(Case));
        cases->guarded_count++;
    }
    g_autofree Intake *intakes = g_new0(Intake, cases->event_count);
    for (size_t index = 0; cases->guarded_count && index < runs->count; index++)
        add_cases(cases, &runs->runs[index], index + 1,
                  earlier ? first_misjudged(earlier, &runs->runs[index]) : NO_EVENT, intakes);
    return cases;
}

void cases_free(Cases *cases)
{
    if (!cases)
        return;
    for (size_t event = 0; event < cases->event_count; event++)
        g_clear_pointer(&cases->by_event[event], g_array_unref);
    g_free(cases->by_event);
    g_free(cases);
}
