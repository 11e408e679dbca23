#include "api/registry.h"

extern const Learner auto_learner, rules_learner, recurrent_learner, svm_learner, net_learner,
    regex_learner, lstar_learner, edsm_learner, ensemble_learner;
extern const Format runs_format, abbadingo_format, stamina_format, gui_format, csv_format,
    tsv_format, jsonl_format, playwright_format, altwalker_format, graphwalker_format,
    guitar_format, chrome_trace_format;

static const Learner *const learners[] = {
    &auto_learner,  &rules_learner, &recurrent_learner, &svm_learner,      &net_learner,
    &regex_learner, &lstar_learner, &edsm_learner,      &ensemble_learner, nullptr,
};

/* Formats are recognised in this order. */
static const Format *const formats[] = {
    &runs_format,      &playwright_format,  &chrome_trace_format,
    &altwalker_format, &graphwalker_format, &jsonl_format,
    &guitar_format,    &abbadingo_format,   &stamina_format,
    &gui_format,       &csv_format,         &tsv_format,
    nullptr,
};

Catalog learner_catalog(void)
{
    return learners;
}

Formats format_catalog(void)
{
    return formats;
}
