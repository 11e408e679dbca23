/* A program that uses the library may have set a locale with a decimal comma. */
#include <locale.h>
#include <unistd.h>

#include "support/every_output.h"
#include "whyseq/eval.h"

static char *runs_path;

static void use_comma(bool wanted)
{
    g_assert_nonnull(setlocale(LC_NUMERIC, wanted ? "comma" : "C"));
    g_assert_cmpstr(localeconv()->decimal_point, ==, wanted ? "," : ".");
}

static void assert_same_lines(const char *text, const char *other)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1), other_lines = g_strsplit(other, "\n", -1);
    for (size_t line = 0; lines[line] || other_lines[line]; line++)
        g_assert_cmpstr(lines[line], ==, other_lines[line]);
}

static void test_learner(const void *learner)
{
    use_comma(false);
    g_autofree char *expected = learning_outputs(runs_path, learner, 1);
    use_comma(true);
    g_autofree char *found = learning_outputs(runs_path, learner, 1);
    assert_same_lines(found, expected);
}

static void test_reading(void)
{
    use_comma(true);
    g_autoptr(Dataset) runs = runs_from_text("[{\"ph\":\"B\",\"name\":\"b\",\"ts\":1.5},"
                                             "{\"ph\":\"B\",\"name\":\"a\",\"ts\":1.25}]");
    g_assert_cmpstr(whyseq_runs_event(runs, 0, 1), ==, "a");
}

static char *reports(const Dataset *runs, const whyseq_evaluation *evaluation)
{
    char *text = nullptr;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    g_assert_true(whyseq_runs_write_stats(runs, false, stream, nullptr));
    g_assert_true(whyseq_runs_write_stats(runs, true, stream, nullptr));
    for (whyseq_eval_format format = WHYSEQ_EVAL_TEXT; format <= WHYSEQ_EVAL_SVG; format++)
        whyseq_evaluation_write(evaluation, format, stream);
    fclose(stream);
    return text;
}

static void test_reports(void)
{
    use_comma(true);
    g_autoptr(Dataset) runs = toy_runs("2excl", 80, 4, 1);
    g_autoptr(whyseq_settings) settings = settings_from_text("shares=12.5,50 repeats=2");
    whyseq_error *error = nullptr;
    whyseq_evaluation *evaluation =
        whyseq_evaluate(runs, nullptr, "regex", nullptr, settings, nullptr, &error);
    assert_no_error(error);
    g_autofree char *found = reports(runs, evaluation);
    use_comma(false);
    g_autofree char *expected = reports(runs, evaluation);
    assert_same_lines(found, expected);
    whyseq_evaluation_free(evaluation);
}

static void run_shell(const char *script, const char *folder)
{
    const char *command[] = {"sh", "-c", script, "sh", folder, nullptr};
    g_assert_true(g_spawn_sync(nullptr, (char **)command, nullptr,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, nullptr, nullptr,
                               nullptr, nullptr, nullptr, nullptr));
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_autofree char *folder = g_dir_make_tmp(nullptr, nullptr);
    /* With -c, localedef only warns of the categories that are left out. */
    run_shell("printf 'LC_NUMERIC\\ndecimal_point \",\"\\nthousands_sep \".\"\\ngrouping 3\\n"
              "END LC_NUMERIC\\n' | localedef -c \"$1/comma\"",
              folder);
    g_setenv("LOCPATH", folder, true);
    g_autoptr(Dataset) runs = toy_runs("2excl", 60, 4, 1);
    runs_path = file_of_runs(runs);

    for (const char *const *learner = quick_learners; *learner; learner++) {
        g_autofree char *name = g_strconcat("/locale/", *learner, nullptr);
        g_test_add_data_func(name, *learner, test_learner);
    }
    g_test_add_func("/locale/reading", test_reading);
    g_test_add_func("/locale/reports", test_reports);
    int status = g_test_run();
    unlink(runs_path);
    run_shell("rm -r \"$1\"", folder);
    return status;
}
