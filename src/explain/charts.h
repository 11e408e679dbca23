/* Plots of shares from 0 to 1, each a whole <svg> element. NaN is left out. */
#pragma once

#include <glib.h>

#define CHART_RED "#c62828"
#define CHART_BLUE "#2563b0"
#define CHART_GREY "#8793a3"

typedef struct {
    const char *label;
    double share;
    const char *colour;
    const char *note; /* Follows the percentage. May be null. */
} Bar;

GString *chart_bars(const char *title, const Bar *bars, size_t count);

typedef struct {
    double x, share, spread;
} Point;

typedef struct {
    const char *label;
    GArray *points; /* Point, from left to right. */
    bool is_reference;
} Curve;

GString *chart_curves(const char *title, const char *x_title, const Curve *curves, size_t count);

typedef struct {
    const char *title;
    const GPtrArray *rows, *columns; /* Their labels. */
    const double *shares;            /* Row by row. */
} HeatMap;

GString *chart_heat_map(const HeatMap *map);
