/* Counting the evidence for guards, and setting their chances from it. */
#include "learn/rules/guard_index.h"
#include "learn/rules/guard_learn.h"

/* Imagined tries that temper each estimate: an untested guard is a toss-up, and an event that no
 * guard matches is presumed available. */
constexpr double PRIOR_TRIES = 1.2;
constexpr double PRIOR_BLOCKED_BY_GUARD = 0.6;
constexpr double PRIOR_BLOCKED_OTHERWISE = 0.1;

/* Tries that no guard matched. */
typedef struct {
    uint64_t available, blocked;
} Remainder;

/* One pass over the runs. */
typedef struct {
    GuardSet *set;
    Remainder *remainders; /* For each event. */
    bool *needed;          /* For each guard: it blocked a step that no later firm guard would. */
} Count;

/* Whether a firm guard that ranks lower would block this step too. */
static bool has_understudy(const GuardSet *set, const Guard *guard, const uint8_t *values)
{
    const GuardIndex *index = set->index;
    for (uint32_t place = index->first_guard[guard->event];
         place < index->first_guard[guard->event + 1]; place++) {
        const Guard *other = index->guards[place];
        if (other->chance < guard->chance && guard_is_firm(other) && guard_matches(other, values))
            return true;
    }
    return false;
}

static void count_blocked_step(const Count *count, const Run *run, const uint8_t *values)
{
    Event event = run->events[run->mark - 1];
    const Guard *matched = guard_set_match(count->set, values, event);
    if (!matched) {
        count->remainders[event].blocked++;
        return;
    }
    size_t position = matched - count->set->guards;
    count->needed[position] |= !has_understudy(count->set, matched, values);
    Guard *guard = &count->set->guards[position];
    if (guard->held++ && guard->example_length <= run->mark)
        return;
    g_free(guard->example);
    guard->example = g_memdup2(run->events, run->mark * sizeof(Event));
    guard->example_length = run->mark;
}

static void count_run(const Count *count, const Run *run, bool is_guessed)
{
    GuardSet *set = count->set;
    uint8_t values[MAX_REGISTERS];
    guard_set_start(set, values);
    bool is_blocked = run->verdict == WHYSEQ_BLOCKED && run->mark;
    set->blocked_runs += is_blocked;
    uint32_t available = run_available_length(run);
    for (uint32_t step = 0; step < available; step++) {
        const Guard *guard = guard_set_match(set, values, run->events[step]);
        if (guard)
            set->guards[guard - set->guards].exceptions += !is_guessed || guard->exceptions;
        else
            count->remainders[run->events[step]].available++;
        if (guard && guard_is_firm(guard))
            return;
        guard_set_advance(set, values, run->events[step]);
    }
    if (is_blocked)
        count_blocked_step(count, run, values);
}

static float estimate(uint64_t blocked, uint64_t available, double prior_blocked)
{
    return MIN((blocked + prior_blocked) / ((double)(blocked + available) + PRIOR_TRIES), 0.99999);
}

/* Returns whether any guard was dropped. */
static bool set_guard_chances(const Count *count)
{
    GuardSet *set = count->set;
    size_t before = set->guard_count;
    set->guard_count = 0;
    for (size_t index = 0; index < before; index++) {
        Guard guard = set->guards[index];
        guard.chance = estimate(guard.held, guard.exceptions, PRIOR_BLOCKED_BY_GUARD);
        if (count->needed[index])
            set->guards[set->guard_count++] = guard;
        else
            g_free(guard.example);
    }
    return set->guard_count < before;
}

/* Returns whether any guard was added. */
static bool set_base_chances(const Count *count)
{
    GuardSet *set = count->set;
    size_t before = set->guard_count;
    for (size_t event = 0; event < set->event_count; event++) {
        Remainder remainder = count->remainders[event];
        float chance = estimate(remainder.blocked, remainder.available, PRIOR_BLOCKED_OTHERWISE);
        set->base_chances[event] = MIN(chance, 0.5F);
        if (remainder.blocked <= remainder.available)
            continue;
        set->guards = g_renew(Guard, set->guards, set->guard_count + 1);
        set->guards[set->guard_count++] = (Guard){event}; /* With no chance yet, it comes last. */
    }
    return set->guard_count > before;
}

static int strongest_first(const void *left_item, const void *right_item,
                           [[maybe_unused]] void *unused)
{
    const Guard *left = left_item, *right = right_item;
    if (guard_blocks(left) != guard_blocks(right))
        return guard_blocks(left) ? -1 : 1;
    if (left->held != right->held)
        return left->held > right->held ? -1 : 1;
    return left->event - right->event;
}

/* Returns whether guards came or went. */
static bool weigh_once(GuardSet *set, const Dataset *runs, size_t first_guessed)
{
    g_autofree Remainder *remainders = g_new0(Remainder, set->event_count);
    g_autofree bool *needed = g_new0(bool, set->guard_count);
    Count count = {set, remainders, needed};
    set->blocked_runs = 0;
    for (size_t index = 0; index < set->guard_count; index++)
        set->guards[index].held = set->guards[index].exceptions = 0;
    for (size_t index = 0; index < runs->count; index++)
        count_run(&count, &runs->runs[index], index >= first_guessed);
    bool dropped = set_guard_chances(&count), added = set_base_chances(&count);
    g_qsort_with_data(set->guards, (int)set->guard_count, sizeof(Guard), strongest_first, nullptr);
    guard_set_index(set);
    return dropped || added;
}

void guard_set_weigh(GuardSet *set, const Dataset *runs, size_t first_guessed)
{
    /* New chances change which guard a step falls to, and which steps count. */
    enum {
        FEWEST_PASSES = 3,
        MOST_PASSES = 10
    };
    bool changed = false;
    for (unsigned pass = 0; pass < (changed ? MOST_PASSES : FEWEST_PASSES); pass++)
        changed = weigh_once(set, runs, first_guessed);
}
