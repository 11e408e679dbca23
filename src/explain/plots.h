/* The plots of an evaluation, each a whole <svg> element. It must have a measurement. */
#pragma once

#include "model/evaluation.h"

GString *plot_comparison(const Evaluation *evaluation);
GString *plot_curves(const Evaluation *evaluation, bool of_f1);
GString *plot_heat_map(const Evaluation *evaluation, const char *learner);

static inline const Measurement *measurement_at(const Evaluation *evaluation, guint index)
{
    return &g_array_index(evaluation->measurements, Measurement, index);
}

/* The names, each once, in their order. */
GPtrArray *evaluation_learners(const Evaluation *evaluation);
/* The position of `name` among `names`, to which it is added if it is new. */
guint position_of(GPtrArray *names, const char *name);
