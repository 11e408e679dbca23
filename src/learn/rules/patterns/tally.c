#include "learn/rules/patterns/tally.h"

#include <math.h>

float log_likelihood(float good, float bad)
{
    float all = good + bad;
    return (good > 1e-3F ? good * logf(good / all) : 0) + (bad > 1e-3F ? bad * logf(bad / all) : 0);
}

float likelihood_gain(float inside_good, float inside_bad, Tally total)
{
    return log_likelihood(inside_good, inside_bad) +
           log_likelihood(total.of[false] - inside_good, total.of[true] - inside_bad) -
           log_likelihood(total.of[false], total.of[true]);
}

float outcome_log_likelihood(bool bad, float chance)
{
    return logf(fmaxf(bad ? chance : 1 - chance, 1e-6F));
}
