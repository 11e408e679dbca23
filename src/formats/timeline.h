/* The times of an event log. Their spelling must agree, and how to read a date such as 01/02/2024
 * is known only when every row has been seen. */
#pragma once

#include "formats/read_options.h"
#include "formats/timestamp.h"

typedef struct {
    bool possible[DATE_READINGS]; /* Which ways of reading dates fit every row. */
    TimeKind kind;
    /* Whether a time that is a number, such as 235959 or 0.75, starts again on each date. The first
     * row can rule that out. */
    bool numbers_restart;
} Timeline;

Timeline timeline_new(const ReadOptions *options);

/* Reads one row's time. The text of `date` is null where the table has no such column. */
bool timeline_read(Timeline *timeline, Word time, Word date, Timestamp *timestamp,
                   whyseq_error **error);

/* Puts the `rows` of one case, which are positions in `times`, in order of time; rows of the same
 * time keep their order. Sets `moved` if any had to move. Fails if the order is ambiguous. */
bool timeline_sort(const Timeline *timeline, const Timestamp *times, uint32_t *rows, size_t count,
                   bool *moved, whyseq_error **error);
