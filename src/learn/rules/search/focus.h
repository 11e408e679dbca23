/* Dividing the search: a focus is a few guarded events and the events that may bear on them. */
#pragma once

#include "learn/rules/search/cases.h"

constexpr int FOCUS_EVENTS = 64;

/* A set of up to 64 events, guards or registers, by their numbers within a focus. */
typedef uint64_t Members;
constexpr uint64_t ALL_MEMBERS = UINT64_MAX;

static inline Members only(unsigned member)
{
    return (Members)1 << member;
}

#define FOR_EACH_MEMBER(member, members)                                                           \
    for (Members member##_left = (members), member;                                                \
         member##_left && ((member) = __builtin_ctzll(member##_left), true);                       \
         member##_left &= member##_left - 1)

typedef struct {
    Event events[FOCUS_EVENTS];
    unsigned event_count;
    Members guarded; /* Those of `events` whose guards are to be found. */
} Focus;

/* Focuses that between them guard every event that has cases. A small alphabet gives one. */
GArray *focuses_choose(const Cases *cases);
