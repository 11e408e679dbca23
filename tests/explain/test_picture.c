/* Drawing stops when the caller cancels. */
#include "support/fixtures.h"
#include "whyseq/explain.h"

static char *explain_cancelled(const char *settings_text, whyseq_error **error)
{
    g_autoptr(Dataset) runs = toy_runs("reqs", 100, 6, 1);
    g_autoptr(whyseq_model) model = learn_model(runs, "rules", nullptr);
    g_autoptr(whyseq_settings) settings = settings_from_text(settings_text);
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    whyseq_explain(model, settings, &(whyseq_control){.should_stop = stop_at_once}, stream, error);
    fclose(stream);
    return text;
}

static void test_svg_fails(void)
{
    g_autoptr(whyseq_error) error = nullptr;
    g_autofree char *text = explain_cancelled("to=svg", &error);
    assert_error_says(error, "interrupted");
    g_assert_cmpstr(text, ==, "");
}

static void test_html_goes_without(void)
{
    g_autoptr(whyseq_error) error = nullptr;
    g_autofree char *text = explain_cancelled("to=html", &error);
    assert_no_error(error);
    g_assert_nonnull(strstr(text, "No picture: interrupted"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/picture/svg-fails", test_svg_fails);
    g_test_add_func("/picture/html-goes-without", test_html_goes_without);
    return g_test_run();
}
