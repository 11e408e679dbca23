#include "formats/timestamp.h"

#include "runs/spelling.h"

enum {
    HOUR = 3600,
    MINUTE = 60,
    MOST_DIGITS = 19,
    LONGEST_TIME = 79,
};

/* Hours east of UTC, for the names that mean one zone in test logs. */
static const struct {
    const char *name;
    int hours;
} zones[] = {
    {"Z", 0},    {"UTC", 0},  {"GMT", 0},  {"BST", 1},  {"CET", 1},  {"CEST", 2},
    {"EET", 2},  {"EEST", 3}, {"JST", 9},  {"EST", -5}, {"EDT", -4}, {"CST", -6},
    {"CDT", -5}, {"MST", -7}, {"MDT", -6}, {"PST", -8}, {"PDT", -7},
};

/* Returns how many digits there were. */
static inline int take_digits(const char **at, uint64_t *number)
{
    const char *start = *at, *next = start;
    uint64_t value = 0;
    while (*next >= '0' && *next <= '9' && next - start < MOST_DIGITS)
        value = 10 * value + (uint64_t)(*next++ - '0');
    *number = value;
    *at = next;
    return (int)(next - start);
}

static double take_fraction(const char **at)
{
    double fraction = 0, unit = 1;
    if ((**at == '.' || **at == ',') && g_ascii_isdigit((*at)[1]))
        for (++*at; g_ascii_isdigit(**at); ++*at)
            fraction += (unit /= 10) * (**at - '0');
    return fraction;
}

/* Locales put no-break spaces before AM and PM. */
static inline void skip_spaces(const char **at)
{
    while (**at == ' ' || ((uint8_t)(**at) >= 0x80 && (g_str_has_prefix(*at, "\u202f") ||
                                                       g_str_has_prefix(*at, NO_BREAK_SPACE))))
        *at = g_utf8_next_char(*at);
}

static inline bool take_word(const char **at, const char *word)
{
    skip_spaces(at);
    size_t length = 0;
    for (; word[length]; length++)
        if (lower_case((*at)[length]) != lower_case(word[length]))
            return false;
    *at += length;
    return true;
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
    *timestamp = (Timestamp){{seconds, seconds}, negative ? -fraction : fraction};
    return !*text;
}

/* Seconds east of UTC. */
static bool take_offset(const char **at, int64_t *offset)
{
    *offset = 0;
    skip_spaces(at);
    for (size_t zone = 0; g_ascii_isalpha(**at) && zone < G_N_ELEMENTS(zones); zone++)
        if (take_word(at, zones[zone].name))
            *offset = zones[zone].hours * HOUR;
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
    int digits = take_digits(at, &hour);
    if (digits == 6) { /* ISO 8601's basic form. */
        second = hour % 100;
        minute = hour / 100 % 100;
        hour /= 10000;
    } else if (digits > 2 || !take_word(at, ":") || take_digits(at, &minute) != 2 ||
               (take_word(at, ":") && take_digits(at, &second) != 2)) {
        return false;
    }
    *fraction = take_fraction(at);
    bool afternoon = take_word(at, "PM") || take_word(at, "p.m.");
    if (afternoon || take_word(at, "AM") || take_word(at, "a.m.")) {
        if (hour > 12)
            return false;
        hour = hour % 12 + (afternoon ? 12 : 0);
    }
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
    if (length == 1 && lower_case(*word) == 't')
        return true;
    unsigned month = position_among(word, length, "janfebmaraprmayjunjulaugsepoctnovdec");
    if (month && !parts->month_by_name) {
        parts->month_by_name = month;
        return true;
    }
    return position_among(word, length, "montuewedthufrisatsun") ||
           word_is((Word){word, length}, "at");
}

static bool take_part(const char **at, DateParts *parts)
{
    if (g_ascii_isalpha(**at))
        return take_letters(at, parts);
    if (!g_ascii_isdigit(**at)) {
        const char *start = *at;
        skip_spaces(at);
        if (*at > start)
            return true;
        char sign = *(*at)++;
        parts->dotted |= sign == '.';
        return sign == '-' || sign == '/' || sign == '.' || sign == ',' || sign == ':';
    }
    const char *start = *at;
    uint64_t number;
    int digits = take_digits(at, &number);
    if (!parts->has_time && (**at == ':' ? digits <= 2 : digits == 6 && parts->count == 3)) {
        *at = start;
        parts->has_time = true;
        return take_time_of_day(at, &parts->time_of_day, &parts->fraction);
    }
    if (parts->count == 0 && digits == 8) {
        *parts =
            (DateParts){{number / 10000, number / 100 % 100, number % 100}, 3, .year_first = true};
        return true;
    }
    if (parts->count == 3 || digits > 4)
        return false;
    /* The ending of 1st, 2nd, 3rd or 4th. */
    if (g_ascii_isalpha(**at) && !take_word(at, "st") && !take_word(at, "nd") &&
        !take_word(at, "rd"))
        take_word(at, "th");
    parts->year_first |= parts->count == 0 && digits == 4;
    parts->numbers[parts->count++] = number;
    return true;
}

static int64_t seconds_of(uint64_t year, uint64_t month, uint64_t day, int64_t time_of_day)
{
    if (year < 100)
        year += year < 69 ? 2000 : 1900; /* As POSIX reads two digits. */
    if (day > 31 || month > 12 || !g_date_valid_dmy((GDateDay)day, month, (GDateYear)year))
        return NO_SUCH_DATE;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, (GDateDay)day, month, (GDateYear)year);
    return (int64_t)g_date_get_julian(&date) * SECONDS_IN_DAY + time_of_day;
}

static int64_t seconds_day_first(const DateParts *parts)
{
    const uint64_t *numbers = parts->numbers;
    int64_t time = parts->time_of_day;
    if (parts->count == 2 && parts->month_by_name)
        return seconds_of(numbers[!parts->year_first], parts->month_by_name,
                          numbers[parts->year_first], time);
    if (parts->count != 3 || parts->month_by_name)
        return NO_SUCH_DATE;
    return parts->year_first ? seconds_of(numbers[0], numbers[1], numbers[2], time)
                             : seconds_of(numbers[2], numbers[1], numbers[0], time);
}

TimeKind timestamp_parse(Word text, Timestamp *timestamp)
{
    char copy[LONGEST_TIME + 1];
    if (text.length > LONGEST_TIME)
        return NOT_A_TIME;
    *(char *)mempcpy(copy, text.text, text.length) = '\0';
    if (parse_number(copy, timestamp))
        return TIME_NUMBER;
    DateParts parts = {};
    for (const char *at = copy; *at;)
        if (!take_part(&at, &parts))
            return NOT_A_TIME;
    if (parts.count == 0 && parts.has_time && !parts.month_by_name) {
        *timestamp = (Timestamp){{parts.time_of_day, parts.time_of_day}, parts.fraction};
        return TIME_OF_DAY;
    }
    int64_t day_first = seconds_day_first(&parts), month_first = day_first;
    if (parts.count == 3 && !parts.month_by_name && !parts.year_first && !parts.dotted)
        month_first =
            seconds_of(parts.numbers[2], parts.numbers[0], parts.numbers[1], parts.time_of_day);
    *timestamp = (Timestamp){{day_first, month_first}, parts.fraction};
    return day_first != NO_SUCH_DATE || month_first != NO_SUCH_DATE ? TIME_DATED : NOT_A_TIME;
}
