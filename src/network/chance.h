/* Three scales for how likely a step is to go wrong. */
#pragma once

#include <glib.h>
#include <math.h>

/* Nothing is surer than this, which keeps every conversion finite. */
constexpr float SUREST_LOGIT = 25.0F;

static inline float chance_of_logit(float logit)
{
    return 1 / (1 + expf(-CLAMP(logit, -SUREST_LOGIT, SUREST_LOGIT)));
}

/* The negative logarithm of the chance that the step goes well. The hazards of steps add up. */
static inline float hazard_of_logit(float logit)
{
    return log1pf(expf(CLAMP(logit, -SUREST_LOGIT, SUREST_LOGIT)));
}

static inline float logit_of_chance(float chance)
{
    chance = CLAMP(chance, 1e-5F, 1 - 1e-5F);
    return logf(chance / (1 - chance));
}
