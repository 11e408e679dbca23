#include "learn/rules/search/prices.h"

#include <math.h>

/* Of the Beta prior on a chance of blocking. Below 1 it expects chances near 0 or 1. */
constexpr double PRIOR = 0.3;
/* Many spellings describe the same rule, so the price of one overstates that of the rule. */
constexpr double DISCOUNT = 0.8;

void prices_init(Prices *prices, size_t event_count, size_t most_tries, double scale)
{
    *prices = (Prices){.scale = DISCOUNT * scale, .event = log(event_count)};
    for (unsigned count = 0; count < FOCUS_EVENTS; count++)
        prices->subset[count + 1] =
            prices->subset[count] + log(fmax(((double)event_count - count) / (count + 1), 1.5));
    prices->one_class = g_new0(double, most_tries + 1);
    prices->both_classes = g_new0(double, most_tries + 1);
    for (size_t count = 0; count < most_tries; count++) {
        prices->one_class[count + 1] = prices->one_class[count] + log(count + PRIOR);
        prices->both_classes[count + 1] = prices->both_classes[count] + log(count + 2 * PRIOR);
    }
}

void prices_clear(Prices *prices)
{
    g_free(prices->one_class);
    g_free(prices->both_classes);
}

static double test_price(const Prices *prices, Test test)
{
    if (test.index >= PREVIOUS)
        return 1.5 + prices->event + test.below;
    return 2.5 + 0.3 * MIN(test.level - 1, 4);
}

static double operation_price(const DraftRegister *target, Operation operation)
{
    static const double for_flags[OPERATION_COUNT] = {[OPERATION_KEEP] = 2,
                                                      [OPERATION_SET] = 0.9,
                                                      [OPERATION_CLEAR] = 0.9,
                                                      [OPERATION_TOGGLE] = 1.8};
    static const double for_counters[OPERATION_COUNT] = {
        [OPERATION_KEEP] = 2,    [OPERATION_SET] = 2.2,   [OPERATION_CLEAR] = 1.25,
        [OPERATION_RAISE] = 1.1, [OPERATION_LOWER] = 1.3, [OPERATION_RESET] = 2.2};
    return (target->top == 1 ? for_flags : for_counters)[operation];
}

double register_price(const Prices *prices, const DraftRegister *target)
{
    double price = 1.5 + prices->subset[__builtin_popcountll(target->events)];
    if (target->top > 1)
        price += 1 + 0.01 * target->top + (target->start ? 0.7 : 0);
    if (target->usual != OPERATION_KEEP)
        price += target->top == 1 ? 1 : 3;
    Test last_condition = {};
    FOR_EACH_MEMBER (event, target->events) {
        const Effect *effect = &target->effects[event];
        if (effect->operation != target->usual)
            price += operation_price(target, effect->operation);
        if (!effect_is_conditional(effect))
            continue;
        if (effect->otherwise != target->usual)
            price += operation_price(target, effect->otherwise);
        /* One mode often governs several effects. */
        bool repeats = tests_equal(effect->condition, last_condition);
        price += repeats ? 1 : 1.5 + test_price(prices, effect->condition);
        last_condition = effect->condition;
    }
    return prices->scale * price;
}

double guard_price(const Prices *prices, const DraftGuard *guard)
{
    double price = 0;
    for (const DraftRule *rule = guard->rules; rule < guard->rules + guard->rule_count; rule++)
        for (unsigned test = 0; test < rule->test_count; test++)
            price += test_price(prices, rule->tests[test]);
    return prices->scale * price;
}

static double outcomes_price(const Prices *prices, int32_t tried, int32_t blocked)
{
    return prices->both_classes[tried] - prices->one_class[blocked] -
           prices->one_class[tried - blocked];
}

/* A step or two may be wrong labels, which an intricate enough rule would always fit. */
static double doubt_price(const Prices *prices, int32_t blocked)
{
    return prices->scale * 4 * MAX(3 - blocked, 0);
}

/* Rules may only name risks: one that is safer than the remainder counts as part of it. */
double tally_price(const Prices *prices, const Tally *tally)
{
    int32_t tried = tally->tried[MAX_RULES], blocked = tally->blocked[MAX_RULES];
    double price = 0;
    for (unsigned rule = 0; rule < MAX_RULES; rule++) {
        if (!tally->tried[rule])
            continue;
        if ((int64_t)tally->blocked[rule] * tally->tried[MAX_RULES] >
            (int64_t)tally->blocked[MAX_RULES] * tally->tried[rule]) {
            price += outcomes_price(prices, tally->tried[rule], tally->blocked[rule]) +
                     doubt_price(prices, tally->blocked[rule]);
        } else {
            tried += tally->tried[rule];
            blocked += tally->blocked[rule];
        }
    }
    return price + outcomes_price(prices, tried, blocked);
}
