/* The options of every command that reads runs. */
#pragma once

#include "base/settings.h"

/* What a column of a table, or a key of a JSON object, can hold. */
typedef enum {
    ROLE_EVENTS, /* A whole run, spelled as in a run file. */
    ROLE_EVENT,  /* One name. */
    ROLE_ID,
    ROLE_VERDICT,
    ROLE_TIME,
    ROLE_DATE, /* Beside a column that holds only the time of day. */
    ROLE_COUNT,
} Role;

typedef enum {
    DATES_UNSTATED,
    DATES_DAY_FIRST,
    DATES_MONTH_FIRST,
} DateOrder;

typedef struct {
    const char *from;
    const char *encoding;
    const char *header;
    const char *columns[ROLE_COUNT];
    const char *const *values[WHYSEQ_VERDICT_COUNT]; /* Labels that mean each verdict. */
    const char *const *file_verdicts;
    const char *verdicts_path;
    int date_order;
    bool vertices;
} ReadOptions;

extern const whyseq_option read_options[];
