/* Newton's method on the logistic loss. A weak pull towards slope 1 and intercept 0 keeps the fit
 * finite when the classes are separated, and is all there is when nothing was held out. */
#include "model/calibration.h"

#include <math.h>

constexpr double PULL = 0.5;
constexpr double LEAST_SLOPE = 0.01;

typedef struct {
    double loss;
    double by_slope, by_intercept;                            /* Its gradient, */
    double slope_slope, slope_intercept, intercept_intercept; /* and second derivatives. */
} Fit;

float calibration_chance(Calibration calibration, double decision)
{
    return (float)(1 / (1 + exp(-calibration.slope * decision - calibration.intercept)));
}

static Fit measure(const Decisions *decisions, Calibration at)
{
    double excess = at.slope - 1;
    Fit fit = {.loss = PULL / 2 * (excess * excess + at.intercept * at.intercept),
               .by_slope = PULL * excess,
               .by_intercept = PULL * at.intercept,
               .slope_slope = PULL,
               .intercept_intercept = PULL};
    for (size_t index = 0; index < decisions->count; index++) {
        double decision = decisions->values[index], weight = decisions->weights[index];
        if (isnan(decision))
            continue;
        double logit = at.slope * decision + at.intercept;
        double bad = verdict_is_bad(decisions->runs[index].verdict);
        double chance = calibration_chance(at, decision), curve = weight * chance * (1 - chance);
        fit.loss += weight * (MAX(logit, 0) + log1p(exp(-fabs(logit))) - bad * logit);
        fit.by_slope += weight * (chance - bad) * decision;
        fit.by_intercept += weight * (chance - bad);
        fit.slope_slope += curve * decision * decision;
        fit.slope_intercept += curve * decision;
        fit.intercept_intercept += curve;
    }
    return fit;
}

static Calibration newton_step(Calibration from, const Fit *fit, double share)
{
    double determinant =
        fit->slope_slope * fit->intercept_intercept - fit->slope_intercept * fit->slope_intercept;
    double step =
        (fit->slope_intercept * fit->by_intercept - fit->intercept_intercept * fit->by_slope) /
        determinant;
    step = MAX(step, LEAST_SLOPE - from.slope);
    double shift = -(fit->by_intercept + fit->slope_intercept * step) / fit->intercept_intercept;
    return (Calibration){from.slope + share * step, from.intercept + share * shift};
}

Calibration calibration_fit(const Decisions *decisions, double *loss)
{
    Calibration best = {1, 0};
    Fit fit = measure(decisions, best);
    double share = 1;
    for (int attempt = 0; attempt < 50; attempt++) {
        Calibration next = newton_step(best, &fit, share);
        Fit next_fit = measure(decisions, next);
        if (fabs(next_fit.loss - fit.loss) < 1e-7 * fit.loss)
            break;
        share = next_fit.loss < fit.loss ? 1 : share / 2;
        if (next_fit.loss < fit.loss) {
            best = next;
            fit = next_fit;
        }
    }
    if (loss)
        *loss = fit.loss;
    return best;
}
