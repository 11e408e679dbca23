#include "features/profile.h"

#include <string.h>

Profile *profile_new(size_t event_count, const bool *paired, size_t window)
{
    Profile *profile = g_new(Profile, 1);
    *profile = (Profile){.paired = paired,
                         .window = window,
                         .slots = g_new0(uint16_t, event_count),
                         .occurrences = g_new0(Occurrences, event_count),
                         .events = g_new0(Event, event_count + 1)};
    return profile;
}

void profile_free(Profile *profile)
{
    if (!profile)
        return;
    g_free(profile->slots);
    g_free(profile->occurrences);
    g_free(profile->events);
    g_free(profile->table);
    g_free(profile->scratch);
    g_free(profile);
}

static void find_occurrences(Profile *profile, const Run *run)
{
    size_t slot_count = 1;
    for (uint32_t step = 1; step <= run->length; step++) {
        Event event = run->events[step - 1];
        Occurrences *occurrences = &profile->occurrences[event];
        if (occurrences->count++ == 0) {
            occurrences->first = (int32_t)step;
            profile->events[slot_count++] = event;
        }
        occurrences->last = (int32_t)step;
    }
    profile->slot_count = slot_count;
}

static void assign_slots(Profile *profile)
{
    Event *events = profile->events;
    profile->pair_slot_count = 1;
    for (size_t slot = 1; slot < profile->slot_count; slot++) {
        Event event = events[slot];
        if (profile->paired[event]) {
            events[slot] = events[profile->pair_slot_count];
            events[profile->pair_slot_count++] = event;
        }
    }
    for (size_t slot = 1; slot < profile->slot_count; slot++)
        profile->slots[events[slot]] = (uint16_t)slot;
    profile->stride = whole_vectors(profile->pair_slot_count);
}

static void reserve_tables(Profile *profile)
{
    size_t pairs = (profile->pair_slot_count + 1) * profile->stride;
    size_t needed = MAX(pairs, MAX(profile->slot_count, profile->window));
    if (needed <= profile->capacity)
        return;
    profile->capacity = needed;
    profile->table = g_renew(int32_t, profile->table, needed);
    profile->scratch = g_renew(int32_t, profile->scratch, needed);
}

void profile_read(Profile *profile, const Run *run)
{
    for (size_t slot = 1; slot < profile->slot_count; slot++) {
        profile->slots[profile->events[slot]] = ABSENT;
        profile->occurrences[profile->events[slot]] = (Occurrences){};
    }
    profile->run = run;
    find_occurrences(profile, run);
    assign_slots(profile);
    reserve_tables(profile);
}

int32_t *profile_scratch(const Profile *profile, size_t count)
{
    return memset(profile->scratch, 0, count * sizeof *profile->scratch);
}
