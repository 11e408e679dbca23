/* A run with its own small numbering of events, so that work follows the run, not the alphabet. */
#pragma once

#include "runs/run.h"

enum {
    LANES = 16, /* Rows are padded to whole vectors of this many numbers. */
    ABSENT = 0, /* The slot that stands for every event that the run lacks. */
};

static inline size_t whole_vectors(size_t count)
{
    return (count + LANES - 1) / LANES * LANES;
}

/* Where an event occurs. Steps count from 1, and all is 0 for an absent event. */
typedef struct {
    int32_t count, first, last;
} Occurrences;

typedef struct {
    const Run *run;
    const bool *paired; /* For each event, whether pair features are wanted for it. */
    size_t window;

    uint16_t *slots;          /* For each event. */
    Occurrences *occurrences; /* For each event. */
    Event *events;            /* For each slot but ABSENT. The paired events come first. */
    size_t slot_count, pair_slot_count;
    size_t stride; /* Of a table of pairs. */

    int32_t *table; /* What the last extractor wrote. */
    int32_t *scratch;
    size_t capacity; /* Of each of the two. */
} Profile;

Profile *profile_new(size_t event_count, const bool *paired, size_t window);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* Replaces the profile's run, in one pass over the new one. */
void profile_read(Profile *profile, const Run *run);

static inline Occurrences profile_occurrences(const Profile *profile, size_t slot)
{
    return slot == ABSENT ? (Occurrences){} : profile->occurrences[profile->events[slot]];
}

/* The slot of the event at `index`, from 0. */
static inline size_t profile_slot_at(const Profile *profile, size_t index)
{
    return profile->slots[profile->run->events[index]];
}

/* `count` zeros, at most one more row than a table of pairs has. */
int32_t *profile_scratch(const Profile *profile, size_t count);
