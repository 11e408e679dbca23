/* Platt's scaling: the chance of a bad verdict, from a decision value. */
#pragma once

#include "features/examples.h"

typedef struct {
    double slope, intercept;
} Calibration;

/* From held-out decisions, one an example; NaN where there is none. The slope is positive. */
Calibration calibration_fit(const Examples *examples, const double *decisions);
float calibration_chance(Calibration calibration, double decision);
