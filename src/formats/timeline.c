#include "formats/timeline.h"

#include <stdckdint.h>

/* The finest unit in which a number may give the time of day. */
enum {
    MILLISECONDS_IN_SECOND = 1000
};

Timeline timeline_new(const ReadOptions *options)
{
    return (Timeline){.possible = {[DAY_FIRST] = options->date_order != DATES_MONTH_FIRST,
                                   [MONTH_FIRST] = options->date_order != DATES_DAY_FIRST},
                      .numbers_restart = !options->columns[ROLE_TIME]};
}

static bool parse(Word text, Timestamp *timestamp, TimeKind *kind, whyseq_error **error)
{
    *kind = timestamp_parse(text, timestamp);
    return *kind != NOT_A_TIME ||
           fail(error, WHYSEQ_ERROR_INPUT,
                "'%.*s' is not a time that whyseq reads; use a number or the form 2024-02-01 "
                "14:30:00, or keep the file's order with --time-column none",
                WORD_SHOWN(text));
}

static bool add_date(Word text, int64_t units_in_second, Timestamp *timestamp, whyseq_error **error)
{
    Timestamp date;
    TimeKind kind;
    if (!parse(text, &date, &kind, error))
        return false;
    for (int way = 0; way < DATE_READINGS; way++) {
        int64_t day = date.seconds[way];
        /* A spreadsheet counts days. */
        if (kind == TIME_NUMBER)
            day = day % INT32_MAX * SECONDS_IN_DAY;
        int64_t *time = &timestamp->seconds[way];
        if (day == NO_SUCH_DATE || ckd_add(time, *time, day * units_in_second))
            *time = NO_SUCH_DATE;
    }
    return true;
}

/* A larger number counts from an epoch, and needs no date. */
static bool could_be_time_of_day(const Timestamp *number, Word date)
{
    return number->seconds[0] < (int64_t)SECONDS_IN_DAY * MILLISECONDS_IN_SECOND && date.text &&
           timestamp_parse(date, &(Timestamp){}) != NOT_A_TIME;
}

bool timeline_read(Timeline *timeline, Word time, Word date, Timestamp *timestamp,
                   whyseq_error **error)
{
    TimeKind kind;
    if (!parse(time, timestamp, &kind, error))
        return false;
    bool is_first = timeline->kind == NOT_A_TIME;
    if (is_first)
        timeline->numbers_restart &= could_be_time_of_day(timestamp, date);
    if (kind == TIME_OF_DAY && date.text) {
        kind = TIME_DATED;
        if (!add_date(date, 1, timestamp, error))
            return false;
    } else if (kind == TIME_NUMBER && timeline->numbers_restart &&
               !add_date(date, MILLISECONDS_IN_SECOND, timestamp, error)) {
        return false;
    }
    bool agrees = is_first || timeline->kind == kind;
    timeline->kind = kind;
    for (int way = 0; way < DATE_READINGS; way++)
        timeline->possible[way] &= timestamp->seconds[way] != NO_SUCH_DATE;
    return (agrees && (timeline->possible[DAY_FIRST] || timeline->possible[MONTH_FIRST])) ||
           fail(error, WHYSEQ_ERROR_INPUT,
                "the time '%.*s' is not spelled as the earlier ones are, or as --date-order says; "
                "spell them alike",
                WORD_SHOWN(time));
}

typedef struct {
    const Timestamp *times;
    int way;
} Order;

static int compare_rows(const void *left_row, const void *right_row, void *data)
{
    const Order *order = data;
    uint32_t left_index = *(const uint32_t *)left_row, right_index = *(const uint32_t *)right_row;
    const Timestamp *left = &order->times[left_index], *right = &order->times[right_index];
    if (left->seconds[order->way] != right->seconds[order->way])
        return left->seconds[order->way] < right->seconds[order->way] ? -1 : 1;
    if (left->fraction != right->fraction)
        return left->fraction < right->fraction ? -1 : 1;
    return left_index < right_index ? -1 : 1;
}

static bool is_in_order(Order order, const uint32_t *rows, size_t count)
{
    for (size_t index = 1; index < count; index++)
        if (compare_rows(&rows[index - 1], &rows[index], &order) > 0)
            return false;
    return true;
}

bool timeline_sort(const Timeline *timeline, const Timestamp *times, uint32_t *rows, size_t count,
                   bool *moved, whyseq_error **error)
{
    Order order = {times, timeline->possible[DAY_FIRST] ? DAY_FIRST : MONTH_FIRST};
    *moved = !is_in_order(order, rows, count);
    if (*moved)
        qsort_r(rows, count, sizeof *rows, compare_rows, &order);
    if (*moved && timeline->kind == TIME_OF_DAY &&
        times[rows[count - 1]].seconds[0] - times[rows[0]].seconds[0] > SECONDS_IN_DAY / 2)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "its times have no date and may pass midnight; add a column called date, or "
                    "keep the file's order with --time-column none");
    return !timeline->possible[MONTH_FIRST] ||
           is_in_order((Order){times, MONTH_FIRST}, rows, count) ||
           fail(error, WHYSEQ_ERROR_INPUT,
                "its order depends on whether dates give the day or the month first; say which "
                "with --date-order dmy or mdy");
}
