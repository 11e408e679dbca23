/* A message has a head, such as "locator.click: Timeout 700ms exceeded", and then a call log of
 * what the action tried, an empty line, and the test's source. */
#include "formats/playwright_errors.h"

#include <glib.h>

#define SIGNS(...) ((const char *const[]){__VA_ARGS__, nullptr})

/* The second is how versions before 1.40 open the log. */
static const char *const *const log_openers = SIGNS("Call log:", "=== logs ===");

static const char *const *const unavailable = SIGNS(
    "waiting for locator", "waiting for getBy", "waiting for frameLocator", "waiting for selector",
    "waiting for element to be", "element is not enabled", "element is not visible",
    "element is not editable", "element is not stable", "intercepts pointer events",
    "element is outside of the viewport", "did not find some options");

/* The action began, or the wait was for the control to go away. */
static const char *const *const available =
    SIGNS("- performing ", "  performing ", " action done", " to be hidden", " to be detached");

/* An action that is forced does not wait. */
static const char *const *const refused_at_once =
    SIGNS(": Element is not visible", ": Element is outside of the viewport");

static char *find_sign(const char *text, const char *const *signs)
{
    char *found = nullptr;
    for (; *signs && !found; signs++)
        found = strstr(text, *signs);
    return found;
}

/* The last line that tells anything counts. */
static bool ends_waiting(char *log)
{
    bool waiting = false;
    strsep(&log, "\n");
    for (const char *line; (line = strsep(&log, "\n")) && *line && *line != '\r';)
        if (!strstr(line, "resolved to")) /* It quotes the page, which may say anything. */
            waiting = !find_sign(line, available) && (waiting || find_sign(line, unavailable));
    return waiting;
}

bool playwright_was_blocked(const char *message, bool test_timed_out)
{
    g_autoptr(GString) copy = g_string_new(message);
    g_string_replace(copy, "\u00a0", " ", 0); /* As a web page that showed the report has it. */
    char *head = copy->str, *log = find_sign(head, log_openers);
    if (!log)
        return false;
    *log++ = '\0';
    if (strstr(head, "expect") || strstr(log, "- Expect ") || strstr(log, "- expect."))
        return false;
    /* Otherwise the action broke off for another cause: a crash, or a selector that fits twice. */
    bool gave_up = test_timed_out || strcasestr(head, "timeout");
    return find_sign(head, refused_at_once) || (gave_up && ends_waiting(log));
}
