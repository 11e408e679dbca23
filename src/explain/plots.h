/* The plots of an evaluation, each a whole <svg> element. It must have a measurement. */
#pragma once

#include "model/evaluation.h"

typedef enum {
    CURVES_OF_ACCURACY,
    CURVES_OF_F1,
} CurveMeasure;

GString *plot_comparison(const Evaluation *evaluation);
GString *plot_curves(const Evaluation *evaluation, CurveMeasure measure);
GString *plot_heat_map(const Evaluation *evaluation, const char *learner);

static inline const Measurement *measurement_at(const Evaluation *evaluation, guint index)
{
    return &g_array_index(evaluation->measurements, Measurement, index);
}

/* The names, each once, in their order. */
GPtrArray *evaluation_learners(const Evaluation *evaluation);
/* The position of `name` among `names`, to which it is added if it is new. */
guint position_of(GPtrArray *names, const char *name);
