/* The run file, Abbadingo, StaMinA and the GUI paper's lines, and telling them apart. */
#include "support/read_cases.h"

static void test_run_file(void)
{
    ASSERT_READS(
        {"# a comment\n#\n\n#submit a\n", "#submit a\n"},
        {"Passed: a\nt-1 FAILED: a !b\npass:\n", "pass: a\nt-1 fail: a !b\npass:\n"},
        {"'my test' ok: 'save as' 'a' ns::f f:12", "'my test' pass: 'save as' a ns::f f:12\n"},
        {"\ufeff  pass:\ta   b \r\n \r\n", "pass: a b\n"},
        {"cafe\u0301 pass: cre\u0300me", "caf\u00e9 pass: cr\u00e8me\n"});
}

static void test_near_verdicts_are_errors(void)
{
    ASSERT_READS({"pas: a", .error = "text:1: 'pas:' is not a verdict"},
                 {"pass: a\npass:a", .error = "text:2: 'pass:a' looks like a mistyped verdict"},
                 {"pass : a", .error = "a colon stands alone"},
                 {"my test fail: a", .error = "first or second word"},
                 {"pass a\nfail b", .error = "mistyped verdict"},
                 {"pass: !a", .error = "a passing run cannot have a marked step"},
                 {"fail: caf\xe9", .error = "--encoding"});
}

static void test_labelled_lines(void)
{
    ASSERT_READS({"3 2\n1 2 0 1\n0 0\n-1 1 1\n", "pass: 0 1\nfail:\n1\n"},
                 {"+ 0 1\n- 1\n? 0\n", "pass: 0 1\nfail: 1\n0\n"},
                 {"1 0 3 2 4 F 3\nopen save T 2\n", "blocked: 1 0 3 !2 4\npass: open save\n"});
}

static void test_a_bad_line_is_no_reason_to_fall_back(void)
{
    ASSERT_READS({"3 2\n1 1 0\n0 1 1\n", .error = "promises 3 runs but 2"},
                 {"2 2\n1 1 0\n0 2 1\n", .error = "text:3: the line gives its length as 2"},
                 {"Results\n3 2\n1 1 0\n0 1 1\n0 2 1 1\n", .error = "before a title"},
                 {"t1;a b\nt2;c\nt3;d\n", .error = "--header"},
                 {"+ a\n- b\nc d\n", .error = "text:3: a StaMinA line"},
                 {"a T 1\nb F 0\nc d\n", .error = "text:3: this does not end in"},
                 {"a T 1\nb c F 2\n", .error = "does not fit 2 events"},
                 {"pass: a\nb c F 1\n", .error = "text:2: this ends in 'F 1'"});
}

static void test_a_verdict_inside_another_format_is_text(void)
{
    ASSERT_READS(
        {"{'id':'login failed: timeout','events':['a']}", "'login failed: timeout' unknown: a\n"},
        {"id,verdict,events\nlogin failed: timeout,pass,a", "'login failed: timeout' pass: a\n"},
        {"id,events\n+ t,a T 1\n", "'+ t' unknown: a T 1\n"},
        {"pass: a,event,id\n", "pass: a,event,id\n"},
        {"{'events':['traceEvents','rootDir']}", "traceEvents rootDir\n"},
        {"a", .settings = "from=xls", .error = "there is no format 'xls'"});
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/plain/run-file", test_run_file);
    g_test_add_func("/plain/near-verdicts", test_near_verdicts_are_errors);
    g_test_add_func("/plain/labelled-lines", test_labelled_lines);
    g_test_add_func("/plain/no-fallback", test_a_bad_line_is_no_reason_to_fall_back);
    g_test_add_func("/plain/verdict-as-text", test_a_verdict_inside_another_format_is_text);
    return g_test_run();
}
