#include "whyseq/suite.h"

#include "formats/format.h"
#include "formats/graph_format.h"
#include "suite/generate.h"

const whyseq_option *whyseq_generate_options(void)
{
    return generate_options;
}

whyseq_suite *whyseq_generate(const whyseq_suite_sources *sources, const whyseq_settings *settings,
                              const whyseq_control *control, whyseq_error **error)
{
    g_auto(Job) job = job_begin(control);
    return generate_suite(sources ? sources : &(whyseq_suite_sources){}, settings, &job, error);
}

void whyseq_suite_free(whyseq_suite *suite)
{
    suite_free(suite);
}

const whyseq_runs *whyseq_suite_tests(const whyseq_suite *suite)
{
    return suite->tests;
}

whyseq_coverage whyseq_suite_coverage(const whyseq_suite *suite)
{
    return suite->coverage;
}

whyseq_gap whyseq_suite_gap(const whyseq_suite *suite, size_t index)
{
    return g_array_index(suite->gaps, whyseq_gap, index);
}

bool whyseq_suite_write(const whyseq_suite *suite, const char *format, FILE *stream,
                        whyseq_error **error)
{
    if (g_strcmp0(format, "altwalker") != 0)
        return whyseq_runs_write(suite->tests, format, stream, error);
    g_autoptr(GString) text = g_string_new(nullptr);
    for (size_t index = 0; index < suite->paths->len; index++) {
        graph_append_steps(suite->graph, suite->paths->pdata[index], text);
        if (!write_text(text, stream, error))
            return false;
    }
    return true;
}

void whyseq_suite_write_report(const whyseq_suite *suite, bool as_json, FILE *stream)
{
    if (as_json)
        suite_write_json_report(suite, stream);
    else
        suite_write_text_report(suite, stream);
}
