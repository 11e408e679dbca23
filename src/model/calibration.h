/* Platt's scaling: the chance of a bad verdict, from a decision value. */
#pragma once

#include "runs/run.h"

typedef struct {
    double slope, intercept;
} Calibration;

/* Held-out decisions, one a run; NaN where there is none. */
typedef struct {
    const Run *runs;
    const float *weights;
    const double *values;
    size_t count;
} Decisions;

/* The slope is positive. `loss`, unless null, receives the logistic loss that remains. */
Calibration calibration_fit(const Decisions *decisions, double *loss);
float calibration_chance(Calibration calibration, double decision);
