/* Errors that name their place. */
#include "formats/input.h"
#include "support/fixtures.h"

static void test_first_error_keeps_its_place(void)
{
    g_autoptr(Input) input = input_from_bytes("text", "", 0);
    g_autoptr(whyseq_error) error = nullptr;
    fail_at(&error, input, 1, "first");
    fail_at(&error, input, 2, "second");
    g_assert_cmpstr(whyseq_error_message(error), ==, "text:1: first");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/input/first-error-keeps-its-place", test_first_error_keeps_its_place);
    return g_test_run();
}
