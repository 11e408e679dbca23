/* The columns that are put together from pieces, against printf. */
#include "formats/predictions.h"
#include "support/fixtures.h"

static void assert_line(const PredictionWriter *writer, uint64_t line, float score, int own_length)
{
    g_autofree char *reason = g_strnfill(own_length, 'r');
    g_autoptr(GString) reasons =
        g_string_append(g_string_sized_new(own_length + PIECE_PADDING), reason);
    Findings findings = {&(Judgement){WHYSEQ_BLOCKED, score, 7, NO_RULE}, &(Span){0, own_length},
                         reasons};
    g_autoptr(GString) text = g_string_new(nullptr);
    prediction_writer_append(writer, &(Dataset){.runs = &(Run){.line = line}, .count = 1},
                             &findings, text);
    g_autofree char *expected =
        g_strdup_printf("%" G_GUINT64_FORMAT "\tblocked\t%.4f\t7\t%s\n", line, score, reason);
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_columns_agree_with_printf(void)
{
    g_autoptr(Explanation) explanation = explanation_new();
    g_autoptr(PredictionWriter) writer =
        prediction_writer_new(&(whyseq_model){.explanation = explanation}, false, false);
    for (int parts = 0; parts <= 10000; parts++)
        assert_line(writer, 1 + parts, (float)parts / 10000, parts % 1000);
    for (uint64_t line = 10; line < UINT64_MAX / 10; line *= 10) {
        assert_line(writer, line - 1, 0.99996F, 0);
        assert_line(writer, line, 0.00004F, 0);
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/predictions/columns", test_columns_agree_with_printf);
    return g_test_run();
}
