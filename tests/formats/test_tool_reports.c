/* What Playwright, AltWalker, GraphWalker, GUITAR and tracers write. */
#include "formats/playwright_errors.h"
#include "support/read_cases.h"
#include "support/round_trip.h"

#define REPORT(results)                                                                            \
    "{'suites':[{'title':'f','specs':[{'title':'t','tests':[{'results':[" results "]}]}]}]}"
#define WAITED "'locator.click: Timeout 5ms exceeded.\\nCall log:\\n  - waiting for locator(x)\\n'"
#define BLOCKING "'error':{'message':" WAITED "}"
#define WRONG "'error':{'message':'Error: expect(received).toBe(expected)'}"

static void test_playwright_attempts(void)
{
    ASSERT_READS(
        {REPORT("{'status':'failed','steps':[{'title':'a'," WRONG "}]},"
                "{'status':'passed','steps':[{'title':'a'},{'title':'b'}]},{'status':'skipped'}"),
         "'f > t' pass: a b\n"},
        {REPORT("{'status':'skipped'}"), ""}, {REPORT("{'status':'passed'}"), ""},
        {REPORT("{'status':'timedOut','error':{'message':'Test timeout of 9ms exceeded.'},"
                "'errors':[{'message':'Test timeout of 9ms exceeded.'},{'message':" WAITED "}],"
                "'steps':[{'title':'a','duration':3},{'title':'b','duration':-1}]}"),
         "'f > t' blocked: a !b\n"},
        {REPORT("{'status':'green'}"), .error = "must be passed, failed"},
        {REPORT("\n{'status':'passed','steps':[\n{}]}"), .error = "text:3: the step has no"},
        {"{'config':{'rootDir':'/'}}", .error = "--reporter=json"});
}

static void test_playwright_steps(void)
{
    ASSERT_READS(
        {REPORT("{'status':'failed'," BLOCKING ",'steps':[{'title':'outer'," BLOCKING
                ",'steps':[{'title':'a'},{'title':'b'," BLOCKING "}]}]}"),
         "'f > t' blocked: a !b\n"},
        {REPORT("{'status':'failed'," BLOCKING ",'steps':[{'title':'outer'," BLOCKING
                ",'steps':[{'title':'a'}]}]}"),
         "'f > t' blocked: a !outer\n"},
        /* The test caught the first step's error. */
        {REPORT("{'status':'passed','steps':[{'title':'a'," BLOCKING "}]}"), "'f > t' pass: a\n"},
        {REPORT("{'status':'failed'," WRONG ",'steps':[{'title':'a'," BLOCKING "},{'title':'b'}]}"),
         "'f > t' fail: a b\n"},
        /* A soft assertion lets the test go on. */
        {REPORT("{'status':'failed'," WRONG ",'steps':[{'title':'a'," WRONG
                "},{'title':'b'," BLOCKING "}]}"),
         "'f > t' fail: !a b\n"});
}

static bool is_blocked(const char *head, const char *log)
{
    g_autofree char *message =
        g_strdup_printf("%s\nCall log:\n  - waiting for getByRole('link')%s\n", head, log);
    return playwright_was_blocked(message, false);
}

static void test_playwright_messages(void)
{
    const char *timeout = "TimeoutError: locator.click: Timeout 700ms exceeded.";
    g_assert_true(is_blocked(timeout, ""));
    g_assert_true(is_blocked(timeout, "\n  - navigated to \"/home\""));
    g_assert_true(
        is_blocked(timeout, "\n  - performing click action\n  - <p> intercepts pointer events"));
    g_assert_true(is_blocked("Error: locator.click: Element is not visible", ""));
    g_assert_false(
        is_blocked(timeout, "\n  - performing click action\n\n1 | // element is not enabled"));
    g_assert_false(is_blocked(timeout, " to be hidden"));
    g_assert_false(is_blocked("Error: locator.click: Error: strict mode violation", ""));
    g_assert_false(is_blocked("Error: expect(locator).toBeEnabled() failed\nTimeout: 5ms", ""));
    g_assert_false(is_blocked("Error: my message\nTimeout: 5ms", "\n  - Expect \"toBeVisible\""));
}

#define STEP(id, name, status)                                                                     \
    "{'modelName':'M','id':'" id "','name':'" name "','status':" status "}"
#define ELEMENT(name) "{'currentElementName':'" name "'}\n"

static void test_walks(void)
{
    const char *failing = "[" STEP("1", "e_Go", "true") "," STEP("2", "v_Home", "false") "]";
    ASSERT_READS(
        {failing, "text fail: !e_Go\n"},
        {failing, "text fail: e_Go !v_Home\n", .settings = "vertices=true"},
        {"[" STEP("v0", "Home", "true") "," STEP("e0", "go", "false") "]", "text fail: !go\n"},
        {"[" STEP("1", "e_A", "true") "]\n[{'name':'e_B'}]\n", "pass: e_A\ne_B\n"},
        {"[" STEP("1", "e_A", "1") "]", .error = "true or false"},
        {"[" STEP("1", "e_A", "true"), .error = "cut short"},
        {ELEMENT("v_A") ELEMENT("") ELEMENT("v_B") ELEMENT("v_Shared") ELEMENT("go") ELEMENT("C"),
         "text unknown: go\n"},
        {ELEMENT("start") ELEMENT("s") ELEMENT("q0"), "text unknown: s\n"},
        {"{'CurrentElementName':'e_A'}{}", "text unknown: e_A\n"},
        {ELEMENT("e_A") "{'result':'nok'}", .error = "text:2: there is no"});
}

static void test_guitar(void)
{
    ASSERT_READS({"\n<?xml version='1.0'?><TestCase><Step><EventId> e&amp;1 </EventId>"
                  "<Parameter>x</Parameter></Step><Step><EventId>e2</EventId></Step></TestCase>",
                  "text unknown: e&1 e2\n"},
                 {"<?xml version='1.0'?><EFG/>", .error = "not <EFG>"},
                 {"\n<TestCase>\n<Step>", .error = "text:3: this is not valid XML"});
}

static void test_chrome_traces(void)
{
    ASSERT_READS(
        {"[{'ph':'X','name':'inner','ts':1,'dur':1},{'ph':'X','name':'outer','ts':1,'dur':5},"
         "{'ph':'B','name':'first','ts':'0.5'},{'ph':'E','ts':9},{'ph':'B','name':'linux:schedule',"
         "'ts':2},",
         "text unknown: first outer inner\n"},
        {"{'a':{'b':[]},'traceEvents':[{'ph':'i','name':'x','ts':1},{'ph':'b','name':'y','ts':1},{}"
         "],'c':1}",
         "text unknown: x y\n"},
        {"{'traceEvents':[{'ph':'B','name':'a','ts':1}", .error = "cut short"},
        {"{'traceEvents':[]}\n{'traceEvents':[]}", .error = "text:2: more follows"},
        {"[\n{'ph':'B','name':'a'}]", .error = "text:2: the trace event needs"});
}

static void test_a_long_trace_is_read_in_parts(void)
{
    enum {
        EVENTS = 20000
    };
    g_autoptr(GString) text = g_string_new("[\n");
    for (int step = EVENTS; step > 0; step--)
        g_string_append_printf(text, "{\"ph\":\"B\",\"name\":\"\\u0066%d\",\"ts\":%d},\n", step % 7,
                               step);
    g_autoptr(Input) whole = input_from_file(text->str, text->len);
    g_autoptr(Dataset) runs = try_runs_from_input(whole, nullptr, nullptr);
    g_assert_cmpuint(whyseq_runs_length(runs, 0), ==, EVENTS);
    for (size_t step = 1; step <= EVENTS; step++)
        g_assert_cmpint(whyseq_runs_event(runs, 0, step)[1], ==, '0' + (int)(step % 7));

    g_autoptr(Input) cut = input_from_file(text->str, text->len - 5);
    g_autoptr(whyseq_error) error = nullptr;
    g_assert_null(try_runs_from_input(cut, nullptr, &error));
    assert_error_says(error, ":20001: the JSON is cut short");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/tools/playwright/attempts", test_playwright_attempts);
    g_test_add_func("/tools/playwright/steps", test_playwright_steps);
    g_test_add_func("/tools/playwright/messages", test_playwright_messages);
    g_test_add_func("/tools/walks", test_walks);
    g_test_add_func("/tools/guitar", test_guitar);
    g_test_add_func("/tools/chrome", test_chrome_traces);
    g_test_add_func("/tools/long-trace", test_a_long_trace_is_read_in_parts);
    return g_test_run();
}
