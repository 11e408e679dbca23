#include "api/registry.h"

#define PLANNED __attribute__((weak))
extern const Learner auto_learner PLANNED, rules_learner PLANNED, recurrent_learner PLANNED,
    svm_learner PLANNED, net_learner PLANNED, regex_learner PLANNED, lstar_learner PLANNED,
    edsm_learner PLANNED, ensemble_learner PLANNED;
extern const Format runs_format, abbadingo_format, stamina_format, gui_format, csv_format,
    tsv_format, jsonl_format, playwright_format, altwalker_format, graphwalker_format,
    guitar_format, chrome_trace_format;

static const Learner *learners[] = {
    &auto_learner,  &rules_learner, &recurrent_learner, &svm_learner,      &net_learner,
    &regex_learner, &lstar_learner, &edsm_learner,      &ensemble_learner, NULL,
};

/* Formats are recognised in this order. */
static const Format *const formats[] = {
    &runs_format,
    &playwright_format,
    &chrome_trace_format,
    &altwalker_format,
    &graphwalker_format,
    &jsonl_format,
    &guitar_format,
    &abbadingo_format,
    &stamina_format,
    &gui_format,
    &csv_format,
    &tsv_format,
    NULL,
};

/* Leaves out the rows that are not linked in. */
static void close_gaps(const void **rows, size_t count)
{
    size_t kept = 0;
    for (size_t index = 0; index < count; index++) {
        const void *row = rows[index];
        rows[index] = NULL;
        if (row)
            rows[kept++] = row;
    }
}

__attribute__((constructor)) static void close_all_gaps(void)
{
    close_gaps((const void **)learners, G_N_ELEMENTS(learners));
}

Catalog learner_catalog(void)
{
    return learners;
}

Formats format_catalog(void)
{
    return formats;
}
