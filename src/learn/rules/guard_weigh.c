#include "learn/rules/guard_learn.h"

/* Tries that no guard matched. */
typedef struct {
    uint64_t available, blocked;
} Remainder;

static void keep_example(Guard *guard, const Run *run)
{
    if (guard->held++ && guard->example_length <= run->mark)
        return;
    g_free(guard->example);
    guard->example = g_memdup2(run->events, run->mark * sizeof(Event));
    guard->example_length = run->mark;
}

static void count_run(GuardSet *set, const Run *run, bool is_guessed, Remainder *remainders)
{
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
            remainders[run->events[step]].available++;
        if (guard && guard_is_firm(guard))
            return;
        guard_set_advance(set, values, run->events[step]);
    }
    if (!is_blocked)
        return;
    const Guard *guard = guard_set_match(set, values, run->events[available]);
    if (guard)
        keep_example(&set->guards[guard - set->guards], run);
    else
        remainders[run->events[available]].blocked++;
}

static float estimate(uint64_t blocked, uint64_t available, double prior_blocked)
{
    return MIN((blocked + prior_blocked) / ((double)(blocked + available) + 1.2), 0.99999);
}

static int strongest_first(const void *left_item, const void *right_item,
                           void *unused G_GNUC_UNUSED)
{
    const Guard *left = left_item, *right = right_item;
    if (guard_blocks(left) != guard_blocks(right))
        return guard_blocks(left) ? -1 : 1;
    if (left->held != right->held)
        return left->held > right->held ? -1 : 1;
    return left->event - right->event;
}

/* Returns whether any guard was added. */
static bool set_base_chances(GuardSet *set, const Remainder *remainders)
{
    size_t before = set->guard_count;
    for (size_t event = 0; event < set->event_count; event++) {
        Remainder remainder = remainders[event];
        set->base_chances[event] = MIN(estimate(remainder.blocked, remainder.available, 0.1), 0.5F);
        if (remainder.blocked <= remainder.available)
            continue;
        set->guards = g_renew(Guard, set->guards, set->guard_count + 1);
        set->guards[set->guard_count++] = (Guard){event}; /* With no chance yet, it comes last. */
    }
    return set->guard_count > before;
}

static bool weigh_once(GuardSet *set, const Dataset *runs, size_t first_guessed)
{
    g_autofree Remainder *remainders = g_new0(Remainder, set->event_count);
    set->blocked_runs = 0;
    for (size_t index = 0; index < set->guard_count; index++)
        set->guards[index].held = set->guards[index].exceptions = 0;
    for (size_t index = 0; index < runs->count; index++)
        count_run(set, &runs->runs[index], index >= first_guessed, remainders);
    size_t kept = 0;
    for (size_t index = 0; index < set->guard_count; index++) {
        Guard guard = set->guards[index];
        guard.chance = estimate(guard.held, guard.exceptions, 0.6);
        if (guard.held)
            set->guards[kept++] = guard;
        else
            g_free(guard.example);
    }
    set->guard_count = kept;
    bool added = set_base_chances(set, remainders);
    g_qsort_with_data(set->guards, (int)set->guard_count, sizeof(Guard), strongest_first, NULL);
    guard_set_index(set);
    return added;
}

void guard_set_weigh(GuardSet *set, const Dataset *runs, size_t first_guessed)
{
    /* New chances change which guard a step falls to, and which steps count. A guard that a pass
     * adds needs another to get its chance. */
    enum {
        PASSES = 3
    };
    bool added = false;
    for (unsigned pass = 0; pass < PASSES || added; pass++)
        added = weigh_once(set, runs, first_guessed);
}
