/* Description lengths in nats. The search minimises those of the rules and of the verdicts given
 * the rules, so an effect or a test stays only if it explains more than it costs. */
#pragma once

#include "learn/rules/search/slices.h"

typedef struct {
    double scale;                     /* Of the prices of registers and guards. */
    double event;                     /* Of naming one event. */
    double subset[FOCUS_EVENTS + 1];  /* Of naming so many. */
    double *one_class, *both_classes; /* Logarithms of rising factorials, by count. */
} Prices;

void prices_init(Prices *prices, size_t event_count, size_t most_tries, double scale);
void prices_clear(Prices *prices);

double register_price(const Prices *prices, const DraftRegister *target);
double guard_price(const Prices *prices, const DraftGuard *guard);
double tally_price(const Prices *prices, const Tally *tally);
