/* Times as event logs spell them. They serve only to put events in order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define NO_SUCH_DATE INT64_MIN

typedef struct {
    /* If the date is read day first, and month first. They differ only for one like 01/02/2024,
     * and one is NO_SUCH_DATE for one like 30/12/2024. */
    int64_t seconds[2];
    double fraction;
    bool is_number; /* A bare number, in any unit. */
} Timestamp;

/* Reads a number, or a date, a time of day or both: ISO 8601, 30.12.2010 14:32, 12/30/10 2:32 PM,
 * 30 Dec 2010 and the like. A time with no offset is taken as UTC. */
bool timestamp_parse(const char *text, Timestamp *timestamp);
