#include "formats/columns.h"

#include "base/error.h"

/* The likeliest first. */
static const char *const *const usual_names[ROLE_COUNT] = {
    [ROLE_EVENTS] = (const char *const[]){"events", "sequence", "eventsequence", "steps", "actions",
                                          "activities", NULL},
    [ROLE_EVENT] =
        (const char *const[]){"event", "eventname", "conceptname", "activity", "activityname",
                              "action", "eventtype", "eventid", "stepname", "step", NULL},
    [ROLE_ID] =
        (const char *const[]){"caseconceptname", "caseid", "case", "runid", "run", "testid",
                              "testcaseid", "testcase", "test", "sessionid", "session", "blockid",
                              "traceid", "trace", "id", "testname", "name", NULL},
    [ROLE_VERDICT] = (const char *const[]){"verdict", "result", "outcome", "label", "status", NULL},
    [ROLE_TIME] =
        (const char *const[]){"timetimestamp", "timestamp", "datetime", "time", "starttime",
                              "starttimestamp", "completetimestamp", "ts", "date", NULL},
};

/* These hold the run only where no other column holds events. */
static const char *const last_resorts[] = {"trace", "path", NULL};

static bool is_ignored(char character)
{
    return character > 0 && !g_ascii_isalnum(character);
}

static bool same_name(const char *left, const char *right)
{
    for (;; left++, right++) {
        while (is_ignored(*left))
            left++;
        while (is_ignored(*right))
            right++;
        if (!*left || g_ascii_tolower(*left) != g_ascii_tolower(*right))
            return !*left && !*right;
    }
}

static void assign(Columns *columns, Role role, const char *const *wanted, const char *const *names,
                   size_t count)
{
    for (; *wanted && columns->of[role] == NO_COLUMN; wanted++)
        for (int column = 0; column < (int)count && columns->of[role] == NO_COLUMN; column++) {
            bool taken = false;
            for (Role other = 0; other < ROLE_COUNT; other++)
                taken |= columns->of[other] == column;
            if (!taken && same_name(names[column], *wanted)) {
                columns->of[role] = column;
                columns->found++;
            }
        }
}

static bool has_events(const Columns *columns, const ReadOptions *options)
{
    return columns->of[ROLE_EVENTS] != NO_COLUMN || columns->of[ROLE_EVENT] != NO_COLUMN ||
           options->columns[ROLE_EVENTS] || options->columns[ROLE_EVENT];
}

Columns columns_find(const char *const *names, size_t count, const ReadOptions *options)
{
    Columns columns = {{NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN}};
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (role != ROLE_EVENT || !options->columns[ROLE_EVENTS])
            assign(&columns, role, (const char *[]){options->columns[role], NULL}, names, count);
    for (Role role = ROLE_EVENTS; role <= ROLE_EVENT; role++)
        if (!has_events(&columns, options))
            assign(&columns, role, usual_names[role], names, count);
    if (!has_events(&columns, options))
        assign(&columns, ROLE_EVENTS, last_resorts, names, count);
    for (Role role = ROLE_ID; role < ROLE_COUNT; role++)
        if (!options->columns[role] && (role != ROLE_TIME || columns.of[ROLE_EVENT] != NO_COLUMN))
            assign(&columns, role, usual_names[role], names, count);
    return columns;
}

bool columns_check(const Columns *columns, const char *const *names, size_t count,
                   const ReadOptions *options, whyseq_error **error)
{
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const char *wanted = options->columns[role];
        int chosen = columns->of[role];
        if (chosen == NO_COLUMN && wanted && !g_str_equal(wanted, "none"))
            return fail(error, WHYSEQ_ERROR_INPUT, "there is no column '%s'", wanted);
        for (int column = 0; chosen != NO_COLUMN && column < (int)count; column++)
            if (column != chosen && same_name(names[column], names[chosen]))
                return fail(error, WHYSEQ_ERROR_INPUT, "two columns are called '%s'; rename one",
                            names[chosen]);
    }
    return true;
}
