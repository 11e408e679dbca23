/* Tables with a run a row. */
#include <csv.h>

#include "base/random.h"
#include "formats/csv_splitter.h"
#include "support/read_cases.h"

#define CLEAN "t1 pass: open save\nt2 blocked: open !'save as'\n"

static void test_as_people_save_them(void)
{
    ASSERT_READS(
        {"id,verdict,events\nt1,pass,open save\nt2,blocked,'open !''save as'''\n", CLEAN},
        {"id,verdict,events\nt1,pass,open save\nt2,blocked,open !'save as'", CLEAN},
        {"\ufeffID;Result;Steps\r\nt1;OK;open save\r\n;;\r\n\r\nt2;Infeasible;open !'save as'\r\n",
         CLEAN},
        {"id\tverdict\tevents\rt1\tpass\topen save\rt2\tblocked\topen !'save as'\r", CLEAN},
        {"'Nightly' runs\nExported,today\n\n Test ID , Status ,Events,\n"
         " t1 , Passed , 'open\nsave' ,\nt2,BLOCKED,open  !'save as',\n",
         CLEAN},
        {"sep=|\nevents|note|id|verdict\nopen save|a, b|t1|pass\nopen !'save as'||t2|blocked\n",
         CLEAN},
        {"id,verdict,events\nt1,pass,open save\n# joined\n\ufeffid,verdict,events\n"
         "t2,blocked,open !'save as'\n",
         CLEAN});
}

static void test_columns(void)
{
    ASSERT_READS(
        {"n,r,s\nt1,pass,a\n", "t1 pass: a\n",
         .settings = "id-column=N verdict-column=r events-column=s"},
        {"E\u0301TAPES\na b\n", "a b\n", .settings = "events-column=\u00e9tapes"},
        {"t1;a b\nt2;c\n", "t1 unknown: a b\nt2 unknown: c\n", .settings = "header=id,events"},
        {"status,events\ndone,a\n", "a\n", .settings = "verdict-column=none"},
        {"t1,a b\nt2,c\nt3,d\n", .error = "--header id,events"},
        {"id,events\nt1,a\n", .settings = "verdict-column=x", .error = "no column 'x'"},
        {"id,events,Events\nt1,a,b\n", .error = "two columns are called"},
        {"case,sequence,activity\nt1,1,a\n", .error = "say which with --events-column"});
}

static void test_labels(void)
{
    const char *binary = "label,events\n0,a\n1.0,b\nNA,c\n";
    ASSERT_READS(
        {binary, .error = "text:2: the label '0' is ambiguous: which value means failure?"},
        {binary, "pass: a\nfail: b\nc\n", .settings = "fail-value=1"},
        {binary, "blocked: a\npass: b\nc\n", .settings = "blocked-value=0"},
        {binary, "fail: a\npass: b\nc\n", .settings = "pass-value=1"},
        {"label,events\n-1,a\n", .settings = "fail-value=1", .error = "--unknown-value"},
        {"label,events\n-1,a\n", "a\n", .settings = "unknown-value=-1"},
        {"label,events\nE\u0301CHEC,a\n", "fail: a\n", .settings = "fail-value=\u00e9chec"},
        {"label,events\n\xe9"
         "chec,a\n",
         .error = "--encoding"});
}

static void test_bad_rows(void)
{
    ASSERT_READS(
        {"id,events\nt1,a,b\n", .error = "text:2: the header has 2 cells but this row has 3"},
        {"id,events\nt1,'a\nb'\nTotal\n", .error = "text:4: the header has 2 cells"},
        {"id,events\nt1,'a\nt2,b\n", .error = "text:2: a quote is misplaced or not closed"},
        {"id,events\nt1,'a\nt2,'b'\n", .error = "text:2: a quote is misplaced"},
        {"id,verdict,events\nTotal,,\n", .error = "neither events nor a verdict"},
        {"id,events\nt\xe9,a\n", .error = "--encoding"});
}

static void append_cell(void *cell, size_t length, void *text)
{
    Word word = word_trimmed((Word){length ? cell : "", length});
    g_string_append_printf(text, "[%.*s]", (int)word.length, word.text);
}

static void append_row_end([[maybe_unused]] int terminator, void *text)
{
    g_string_append_c(text, '\n');
}

static GString *random_table(Random *random)
{
    static const char *const cells[] = {"", "a", " b c ", "\"d,e\"", " \"f\"\"g\" ", "\"h\r\ni\""};
    static const char *const endings[] = {"\n", "\r\n", "\r"};
    GString *table = g_string_new(nullptr);
    while (table->len < 300000) {
        g_string_append_c(table, 'x');
        for (uint32_t column = random_below(random, 4); column > 0; column--)
            g_string_append_printf(table, ",%s", cells[random_below(random, G_N_ELEMENTS(cells))]);
        g_string_append(table, endings[random_below(random, G_N_ELEMENTS(endings))]);
    }
    return table;
}

/* From a file, so that rows straddle the windows in which it is read. */
static void test_splitter_agrees_with_libcsv(void)
{
    Random random = random_new(1, 0);
    g_autoptr(GString) table = random_table(&random), expected = g_string_new(nullptr);
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT);
    csv_parse(&parser, table->str, table->len, append_cell, append_row_end, expected);
    csv_free(&parser);

    g_autoptr(Input) input = input_from_file(table->str, table->len);
    g_autoptr(Splitter) splitter = splitter_new(input, ',');
    g_autoptr(GString) found = g_string_new(nullptr);
    for (Row row; splitter_next(splitter, &row, nullptr) && row.count; append_row_end(0, found))
        for (size_t column = 0; column < row.count; column++)
            append_cell((void *)row.cells[column].text, row.cells[column].length, found);
    g_assert_cmpstr(found->str, ==, expected->str);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/tables/as-saved", test_as_people_save_them);
    g_test_add_func("/tables/columns", test_columns);
    g_test_add_func("/tables/labels", test_labels);
    g_test_add_func("/tables/bad-rows", test_bad_rows);
    g_test_add_func("/tables/splitter", test_splitter_agrees_with_libcsv);
    return g_test_run();
}
