/* The interface of every kind of feature. */
#pragma once

#include "features/profile.h"

/* What an extractor has a column for, and where in its table that column's value goes. */
typedef enum {
    PER_EVENT,    /* table[slot] */
    PER_PAIR,     /* table[first slot * stride + second slot], for different paired events */
    PER_POSITION, /* table[position], below the window */
} Shape;

typedef struct Extractor Extractor;
struct Extractor {
    const char *name;
    Shape shape;
    /* The table starts as zeros. A table of pairs also has the values for ABSENT. */
    void (*extract)(const Profile *profile, int32_t *table);
    const Extractor *prefix; /* The extractor whose columns its vector starts with, or null. */
};

extern const Extractor basic_extractor, pairwise_extractor, full_pairwise_extractor,
    repeats_extractor, x0_extractor, x1_extractor, x2_extractor, x3_extractor, x4_extractor;

/* Fills the profile's table. */
void extractor_run(const Extractor *extractor, Profile *profile);

/* One column of an extractor: an event, two events, or a position. */
typedef struct {
    uint16_t first, second;
} Column;

/* A column's value, from the table that its extractor has just filled. */
static inline int32_t column_value(const Profile *profile, Shape shape, Column column)
{
    if (shape == PER_POSITION)
        return profile->table[column.first];
    size_t slot = profile->slots[column.first];
    if (shape == PER_EVENT)
        return profile->table[slot];
    return profile->table[slot * profile->stride + profile->slots[column.second]];
}
