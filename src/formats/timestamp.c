#include "formats/timestamp.h"

#include <glib.h>

enum {
    DAY = 86400,
    HOUR = 3600,
    MINUTE = 60,
    MOST_DIGITS = 19
};

/* Returns how many digits there were. */
static int take_digits(const char **at, uint64_t *number)
{
    int count = 0;
    for (*number = 0; g_ascii_isdigit(**at) && count < MOST_DIGITS; count++)
        *number = 10 * *number + (uint64_t)(*(*at)++ - '0');
    return count;
}

static double take_fraction(const char **at)
{
    double fraction = 0, unit = 1;
    if ((**at == '.' || **at == ',') && g_ascii_isdigit((*at)[1]))
        for (++*at; g_ascii_isdigit(**at); ++*at)
            fraction += (unit /= 10) * (**at - '0');
    return fraction;
}

static bool take_word(const char **at, const char *word)
{
    while (**at == ' ' || g_str_has_prefix(*at, "\u202f"))
        *at = g_utf8_next_char(*at);
    bool found = g_ascii_strncasecmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

static bool parse_number(const char *text, Timestamp *timestamp)
{
    bool negative = *text == '-';
    text += negative;
    uint64_t whole;
    if (!take_digits(&text, &whole) || whole >= INT64_MAX)
        return false;
    double fraction = take_fraction(&text);
    int64_t seconds = negative ? -(int64_t)whole : (int64_t)whole;
    *timestamp = (Timestamp){{seconds, seconds}, negative ? -fraction : fraction, true};
    return !*text;
}

/* Seconds east of UTC. */
static bool take_offset(const char **at, int64_t *offset)
{
    *offset = 0;
    if (!take_word(at, "UTC") && !take_word(at, "GMT"))
        take_word(at, "Z");
    int sign = take_word(at, "+") ? 1 : -take_word(at, "-");
    uint64_t hours = 0, minutes = 0;
    if (sign == 0)
        return true;
    int digits = take_digits(at, &hours);
    if (digits == 4) {
        minutes = hours % 100;
        hours /= 100;
    } else if (take_word(at, ":") && take_digits(at, &minutes) != 2) {
        return false;
    }
    *offset = sign * (int64_t)(hours % 100 * HOUR + minutes * MINUTE);
    return digits > 0 && hours < 24 && minutes < 60;
}

static bool take_time_of_day(const char **at, int64_t *seconds, double *fraction)
{
    uint64_t hour, minute, second = 0;
    if (take_digits(at, &hour) > 2 || !take_word(at, ":") || take_digits(at, &minute) != 2 ||
        (take_word(at, ":") && take_digits(at, &second) != 2))
        return false;
    *fraction = take_fraction(at);
    bool afternoon = take_word(at, "PM") || take_word(at, "p.m.");
    if (afternoon || take_word(at, "AM") || take_word(at, "a.m."))
        hour = hour > 12 ? 99 : hour % 12 + (afternoon ? 12 : 0);
    int64_t offset;
    if (!take_offset(at, &offset))
        return false;
    *seconds = (int64_t)(hour * HOUR + minute * MINUTE + second) - offset;
    return hour <= 24 && minute < 60 && second <= 60;
}

/* The position of the three letters in a list of them, from 1; or 0. */
static unsigned position_among(const char *word, size_t length, const char *names)
{
    for (unsigned position = 0; length >= 3 && names[3 * position]; position++)
        if (g_ascii_strncasecmp(word, names + 3 * position, 3) == 0)
            return position + 1;
    return 0;
}

typedef struct {
    uint64_t numbers[3];
    unsigned count, month_by_name;
    bool year_first, dotted, has_time;
    int64_t time_of_day;
    double fraction;
} DateParts;

static bool take_letters(const char **at, DateParts *parts)
{
    const char *word = *at;
    while (g_ascii_isalpha(**at))
        ++*at;
    size_t length = (size_t)(*at - word);
    unsigned month = position_among(word, length, "janfebmaraprmayjunjulaugsepoctnovdec");
    if (month && !parts->month_by_name) {
        parts->month_by_name = month;
        return true;
    }
    return position_among(word, length, "montuewedthufrisatsun") || (length == 1 && *word == 'T');
}

static bool take_part(const char **at, DateParts *parts)
{
    if (g_ascii_isalpha(**at))
        return take_letters(at, parts);
    if (!g_ascii_isdigit(**at)) {
        parts->dotted |= **at == '.';
        return strchr(" ,./-:", *(*at)++);
    }
    const char *start = *at;
    uint64_t number;
    int digits = take_digits(at, &number);
    if (**at == ':' && digits <= 2 && !parts->has_time) {
        *at = start;
        parts->has_time = true;
        return take_time_of_day(at, &parts->time_of_day, &parts->fraction);
    }
    if (parts->count == 3 || digits > 4)
        return false;
    parts->year_first |= parts->count == 0 && digits == 4;
    parts->numbers[parts->count++] = number;
    return true;
}

static int64_t seconds_of(uint64_t year, uint64_t month, uint64_t day, int64_t time_of_day)
{
    if (year < 100)
        year += year < 69 ? 2000 : 1900;
    if (day > 31 || month > 12 || !g_date_valid_dmy((GDateDay)day, month, (GDateYear)year))
        return NO_SUCH_DATE;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, (GDateDay)day, month, (GDateYear)year);
    return (int64_t)g_date_get_julian(&date) * DAY + time_of_day;
}

bool timestamp_parse(const char *text, Timestamp *timestamp)
{
    if (parse_number(text, timestamp))
        return true;
    DateParts parts = {0};
    while (*text)
        if (!take_part(&text, &parts))
            return false;
    const uint64_t *numbers = parts.numbers;
    int64_t time = parts.time_of_day, day_first = NO_SUCH_DATE;
    if (parts.count == 0 && parts.has_time && !parts.month_by_name)
        day_first = time;
    else if (parts.count == 2 && parts.month_by_name)
        day_first = seconds_of(numbers[!parts.year_first], parts.month_by_name,
                               numbers[parts.year_first], time);
    else if (parts.count != 3 || parts.month_by_name)
        return false;
    else if (parts.year_first)
        day_first = seconds_of(numbers[0], numbers[1], numbers[2], time);
    else
        day_first = seconds_of(numbers[2], numbers[1], numbers[0], time);
    bool two_readings = parts.count == 3 && !parts.year_first && !parts.dotted;
    int64_t month_first =
        two_readings ? seconds_of(numbers[2], numbers[0], numbers[1], time) : day_first;
    *timestamp = (Timestamp){{day_first, month_first}, parts.fraction};
    return day_first != NO_SUCH_DATE || month_first != NO_SUCH_DATE;
}
