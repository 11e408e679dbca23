/* Times as event logs spell them. They serve only to put events in order. */
#pragma once

#include "formats/text.h"

constexpr int64_t NO_SUCH_DATE = INT64_MIN;
constexpr int SECONDS_IN_DAY = 86400;

enum {
    DAY_FIRST,
    MONTH_FIRST,
    DATE_READINGS,
};

typedef struct {
    /* The readings differ only for a date like 01/02/2024, and one is NO_SUCH_DATE for a date like
     * 30/12/2024. */
    int64_t seconds[DATE_READINGS];
    double fraction;
} Timestamp;

typedef enum {
    NOT_A_TIME,
    TIME_NUMBER, /* In any unit. */
    TIME_OF_DAY,
    TIME_DATED,
} TimeKind;

/* Reads a number, or a date, a time of day or both: ISO 8601, 30.12.2010 14:32, 12/30/10 2:32 PM,
 * 30 Dec 2010 and the like. A time with no offset is taken as UTC. */
TimeKind timestamp_parse(Word text, Timestamp *timestamp);
