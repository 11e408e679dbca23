#include "formats/columns.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, nullptr})

/* The likeliest first. */
static const char *const *const usual_names[ROLE_COUNT] = {
    [ROLE_EVENTS] = NAMES("events", "sequence", "eventsequence", "steps", "actions", "activities"),
    [ROLE_EVENT] = NAMES("event", "eventname", "conceptname", "activity", "activityname", "action",
                         "eventtype", "eventid", "stepname"),
    [ROLE_ID] = NAMES("caseconceptname", "caseid", "case", "runid", "run", "testid", "testcaseid",
                      "testcase", "test", "sessionid", "session", "blockid", "traceid", "trace",
                      "id", "testname", "name"),
    [ROLE_VERDICT] = NAMES("verdict", "result", "outcome", "label", "status"),
    [ROLE_TIME] = NAMES("timetimestamp", "timestamp", "datetime", "time", "starttime",
                        "starttimestamp", "completetimestamp", "eventtime", "ts", "date", "step",
                        "stepnumber", "stepno", "seq"),
    [ROLE_DATE] = NAMES("date", "startdate", "day"),
};

/* These hold events only where no other column does. */
static const char *const *const last_resorts[] = {
    [ROLE_EVENTS] = NAMES("trace", "path"),
    [ROLE_EVENT] = NAMES("step"),
};

static inline Word from_next_letter(Word name)
{
    for (; name.length && (uint8_t)*name.text < 0x80 && !g_ascii_isalnum(*name.text); name.length--)
        name.text++;
    return name;
}

static inline bool same_letters(Word left, Word right)
{
    for (;; left.text++, left.length--, right.text++, right.length--) {
        left = from_next_letter(left);
        right = from_next_letter(right);
        if (!left.length || !right.length)
            return !left.length && !right.length;
        if (lower_case(*left.text) != lower_case(*right.text))
            return false;
    }
}

static bool same_name(Word left, Word right)
{
    if (word_is_ascii(right))
        return same_letters(left, right);
    g_autofree char *left_folded = word_folded(left), *right_folded = word_folded(right);
    return same_letters(WORD_OF(left_folded), WORD_OF(right_folded));
}

static bool is_taken(const Columns *columns, int column)
{
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (columns->of[role] == column)
            return true;
    return false;
}

/* The free column with the first of the wanted names. */
static int find_column(const Columns *columns, const char *const *wanted)
{
    for (; *wanted; wanted++)
        for (int column = 0; column < (int)columns->count; column++)
            if (!is_taken(columns, column) && same_name(columns->names[column], WORD_OF(*wanted)))
                return column;
    return NO_COLUMN;
}

static bool has(const Columns *columns, Role role)
{
    return columns->of[role] != NO_COLUMN;
}

static bool is_refused(const char *option)
{
    return g_strcmp0(option, "none") == 0;
}

static void find_events(Columns *columns)
{
    int *of = columns->of;
    bool by_event = columns->needs == NEEDS_EVENTS;
    of[ROLE_EVENTS] = find_column(columns, usual_names[ROLE_EVENTS]);
    int event = by_event ? find_column(columns, usual_names[ROLE_EVENT]) : NO_COLUMN;
    if (has(columns, ROLE_EVENTS))
        columns->rival = event;
    else
        of[ROLE_EVENT] = event;
    if (!columns_suffice(columns) && by_event)
        of[ROLE_EVENT] = find_column(columns, last_resorts[ROLE_EVENT]);
    if (!columns_suffice(columns))
        of[ROLE_EVENTS] = find_column(columns, last_resorts[ROLE_EVENTS]);
}

/* The options for ids and verdicts serve both the runs and the table of --verdicts, so one of the
 * two may lack the column. */
static bool may_be_absent(const Columns *columns, Role role)
{
    if (columns->needs == NEEDS_ID_AND_VERDICT)
        return role == ROLE_ID;
    return role == ROLE_VERDICT && columns->options->verdicts_path;
}

Columns columns_find(const Word *names, size_t count, const ReadOptions *options, TableNeeds needs)
{
    const char *const *named = options->columns;
    Columns columns = {
        .names = names, .count = count, .options = options, .needs = needs, .rival = NO_COLUMN};
    for (Role role = 0; role < ROLE_COUNT; role++)
        columns.of[role] = NO_COLUMN;
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (named[role] && (role != ROLE_EVENT || !named[ROLE_EVENTS]))
            columns.of[role] = find_column(&columns, NAMES(named[role]));
    if (needs != NEEDS_ID_AND_VERDICT && !named[ROLE_EVENTS] && !named[ROLE_EVENT])
        find_events(&columns);
    Role last = has(&columns, ROLE_EVENT) ? ROLE_DATE : ROLE_VERDICT;
    for (Role role = ROLE_ID; role <= last; role++)
        if (!named[role] ||
            (!has(&columns, role) && role == ROLE_ID && may_be_absent(&columns, role)))
            columns.of[role] = find_column(&columns, usual_names[role]);
    for (Role role = 0; role < ROLE_COUNT; role++)
        columns.found += has(&columns, role);
    return columns;
}

bool columns_suffice(const Columns *columns)
{
    if (columns->needs == NEEDS_ID_AND_VERDICT)
        return has(columns, ROLE_ID) && has(columns, ROLE_VERDICT);
    return has(columns, ROLE_EVENTS) ||
           (columns->needs == NEEDS_EVENTS && has(columns, ROLE_EVENT));
}

bool columns_check(const Columns *columns, whyseq_error **error)
{
    const Word *names = columns->names;
    if (columns->rival != NO_COLUMN)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "'%.*s' could hold a run a row, or '%.*s' an event a row; say which with "
                    "--events-column or --event-column",
                    WORD_SHOWN(names[columns->of[ROLE_EVENTS]]), WORD_SHOWN(names[columns->rival]));
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const char *wanted = columns->options->columns[role];
        int chosen = columns->of[role];
        if (chosen == NO_COLUMN && wanted && !is_refused(wanted) && !may_be_absent(columns, role))
            return fail(error, WHYSEQ_ERROR_INPUT, "there is no column '%s'; check its spelling",
                        wanted);
        for (int column = 0; chosen != NO_COLUMN && column < (int)columns->count; column++)
            if (column != chosen && same_name(names[column], names[chosen]))
                return fail(error, WHYSEQ_ERROR_INPUT, "two columns are called '%.*s'; rename one",
                            WORD_SHOWN(names[chosen]));
    }
    return true;
}
