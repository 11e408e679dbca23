/* Tables with an event a row, and their times. */
#include "base/random.h"
#include "formats/timestamp.h"
#include "support/read_cases.h"

static void test_cases(void)
{
    ASSERT_READS(
        {"case,event\nA,x\nB,y\nA,save as\n", "A unknown: x 'save as'\nB unknown: y\n"},
        {"case,event\n\u00e9,x\ne\u0301,y\n", "\u00e9 unknown: x y\n"},
        {"case,step,action\nA,10,z\nA,2,y\nA,2,x\n", "A unknown: y x z\n"},
        {"case,event,time\nA,y,2\nA,x,1\n", "A unknown: y x\n", .settings = "time-column=none"},
        {"event,time\nx,1\n", .error = "--id-column"},
        {"case,event\nA,x\n,y\n", .error = "text:3: the row's case is empty"});
}

static void test_verdicts(void)
{
    ASSERT_READS({"case,event,result\nA,x,pass\nA,y,blocked\nA,z,\n", "A blocked: x !y z\n"},
                 {"case,event,result\nA,x,fail\nA,y,fail\n", "A fail: x y\n"},
                 {"case,event,result\nA,x,\nA,y,fail\n", "A fail: x y\n"},
                 {"case,event,result\nA,x,ok\nA,y,\n", "A pass: x y\n"});
}

static void test_order(void)
{
    const char *ambiguous = "case,event,date\nA,x,01/02/2024\nA,y,02/01/2024\n";
    ASSERT_READS(
        {ambiguous, .error = "--date-order"},
        {ambiguous, "A unknown: y x\n", .settings = "date-order=dmy"},
        {ambiguous, "A unknown: x y\n", .settings = "date-order=mdy"},
        {"case,event,date\nA,x,01/02/2024\nA,y,02/01/2024\nB,z,13/01/2024\n",
         "A unknown: y x\nB unknown: z\n"},
        {"case,event,date,time\nA,y,2024-01-02,08:00\nA,x,2024-01-01,09:00\n", "A unknown: x y\n"},
        {"case,event,date,time\nA,y,081110,000001\nA,x,081109,235959\n", "A unknown: x y\n"},
        {"case,event,date,time\nA,x,2024-03-01,0.9\nA,y,2024-03-02,0.1\n", "A unknown: x y\n"},
        {"case,event,date,time\nA,y,02/01/2024,1706745600\nA,x,01/02/2024,1704153600\n",
         "A unknown: x y\n"},
        {"case,event,date,step\nA,y,02/01/2024,2\nA,x,01/02/2024,1\n", "A unknown: x y\n",
         .settings = "time-column=step"},
        {"case,event,time\nA,y,1700000000000000002\nA,x,1700000000000000001\n", "A unknown: x y\n"},
        {"case;event;time\nA;y;45352,5\nA;x;45352,25\n", "A unknown: x y\n"},
        {"case,event,time\nA,x,23:59\nA,y,00:01\n", .error = "may pass midnight"},
        {"case,event,time\nA,x,5\nA,y,2024-01-01\n", .error = "text:3: the time"},
        {"case,event,time\nA,x,2024-02-30\n", .error = "is not a time"},
        {"case,event,time\nA,x,\n", .error = "is not a time"});
}

static int64_t seconds_in(const char *text, int way)
{
    Timestamp timestamp;
    if (timestamp_parse(WORD_OF(text), &timestamp) != TIME_DATED)
        g_error("[%s] was not read as a date", text);
    return timestamp.seconds[way];
}

static void test_spellings_agree_with_glib(void)
{
    static const struct {
        const char *pattern;
        int hours_east, way;
    } spellings[] = {
        {"%Y-%m-%dT%H:%M:%SZ"},
        {"%Y-%m-%d %H:%M:%S.%f%:z", -5},
        {"%Y%m%dT%H%M%S%z", 9},
        {"%Y/%-m/%-d %-H:%M:%S"},
        {"%d.%m.%y %H:%M:%S", .way = MONTH_FIRST},
        {"%d/%m/%Y %H:%M:%S UTC"},
        {"%-m/%-d/%Y, %-I:%M:%S\u202f%p", .way = MONTH_FIRST},
        {"%a, %d %b %Y %H:%M:%S GMT%z", 3},
        {"%a %b %-d %H:%M:%S CEST %Y", 2},
        {"%B %-dth, %Y at %I:%M:%S %P"},
        {"%d/%b/%Y:%H:%M:%S %z", 1},
    };
    int64_t epoch = seconds_in("1970-01-01", DAY_FIRST);
    Random random = random_new(1, 0);
    for (size_t trial = 0; trial < 2000; trial++) {
        size_t index = trial % G_N_ELEMENTS(spellings);
        int64_t moment = random_below(&random, INT32_MAX);
        g_autoptr(GTimeZone) zone = g_time_zone_new_offset(3600 * spellings[index].hours_east);
        g_autoptr(GDateTime) universal = g_date_time_new_from_unix_utc(moment);
        g_autoptr(GDateTime) local = g_date_time_to_timezone(universal, zone);
        g_autofree char *text = g_date_time_format(local, spellings[index].pattern);
        g_assert_cmpint(seconds_in(text, spellings[index].way) - epoch, ==, moment);
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/event-log/cases", test_cases);
    g_test_add_func("/event-log/verdicts", test_verdicts);
    g_test_add_func("/event-log/order", test_order);
    g_test_add_func("/event-log/spellings", test_spellings_agree_with_glib);
    return g_test_run();
}
