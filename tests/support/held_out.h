/* The quality that `learn` reports. */
#pragma once

#include "support/fixtures.h"

/* Trains as learn_model does, and scores the runs that were held out. */
static inline whyseq_scores held_out_scores(const Dataset *runs, const char *learner,
                                            const char *settings)
{
    g_autoptr(whyseq_settings) learning = settings_from_text(settings);
    whyseq_error *error = nullptr;
    whyseq_quality quality;
    whyseq_model_free(whyseq_learn(runs, learner, learning, nullptr, &quality, &error));
    assert_no_error(error);
    return whyseq_quality_scores(&quality);
}
