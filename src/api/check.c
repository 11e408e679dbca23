#include "whyseq/check.h"

#include "explain/check.h"

static const whyseq_option options[] = {
    {"states", WHYSEQ_OPTION_INTEGER, "N", "1000000", "Give up a search after N states",
     offsetof(CheckOptions, states), 1, 1e9},
    {"rules-only", WHYSEQ_OPTION_FLAG, nullptr, "false",
     "Of a model that combines rules with other parts, examine the rules alone",
     offsetof(CheckOptions, rules_only)},
    {nullptr},
};

const whyseq_option *whyseq_check_options(void)
{
    return options;
}

whyseq_runs *whyseq_check(const whyseq_model *model, const char *pattern,
                          const whyseq_settings *settings, const whyseq_control *control,
                          whyseq_error **error)
{
    CheckOptions chosen;
    if (!whyseq_settings_read(settings, options, &chosen, error))
        return nullptr;
    g_auto(Job) job = job_begin(control);
    return check_pattern(model, pattern, &chosen, &job, error);
}

whyseq_difference *whyseq_diff(const whyseq_model *before, const whyseq_model *after,
                               const whyseq_settings *settings, const whyseq_control *control,
                               whyseq_error **error)
{
    CheckOptions chosen;
    if (!whyseq_settings_read(settings, options, &chosen, error))
        return nullptr;
    g_auto(Job) job = job_begin(control);
    return difference_new(before, after, &chosen, &job, error);
}

void whyseq_difference_free(whyseq_difference *difference)
{
    difference_free(difference);
}

const whyseq_runs *whyseq_difference_runs(const whyseq_difference *difference)
{
    return difference->runs;
}

void whyseq_difference_write(const whyseq_difference *difference, bool as_json, FILE *stream)
{
    (as_json ? difference_write_json : difference_write_text)(difference, stream);
}
