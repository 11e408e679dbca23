/* Finding rules over a pool: one at a time, by boosting, and as a short list. */
#pragma once

#include "base/job.h"
#include "learn/rules/patterns/pool.h"

/* No run is called failing on a smaller chance than this, however rare failures are. */
constexpr float LEAST_CHANCE = 0.1F;

/* What a rule is wanted for. */
typedef struct {
    bool bad;   /* The outcome that is to be commoner inside it than outside. */
    bool final; /* No clause may be a complement. */
    /* For people to read: judged by likelihood_gain, and with no double negative. */
    bool listed;
    float cost_weight;
    float dropout; /* The share of the columns that is left out, at random. */
} RuleGoal;

/* Adds the best clause to `rule` for as long as that pays. Returns the gain less the costs. */
float grow_conjunction(const Pool *pool, const Sample *sample, const RuleGoal *goal, Random *random,
                       Conjunction *rule);

/* Adds `weight` to the log odds of the rows that it covers, and `shift` to those of all rows. */
typedef struct {
    Conjunction rule;
    float weight, shift;
} Voter;

constexpr int ROUNDS_PER_STAGE = 10;

/* The pool, the rows to learn from, and the means to do it. */
typedef struct {
    Pool *pool;
    const float *weights; /* 0 for a row that is left out. */
    bool final;           /* As in RuleGoal. */
    Random *random;
    const Job *job;
} Study;

/* As many as a fixed amount of work allows. */
unsigned boost_stage_count(const RowTable *table);
/* Each stage mines patterns for the rows that are still misjudged, adds them to the pool, and then
 * appends ROUNDS_PER_STAGE Voters. It stops early when nothing is left to explain. */
bool boost_patterns(const Study *study, unsigned stages, GArray *voters, whyseq_error **error);

/* The Conjunctions of a short list that accounts for the bad rows. */
GArray *list_patterns(const Study *study);
bool list_covers(const Pool *pool, const GArray *list, size_t row);
/* The log likelihood that a list gains on the weighted rows. */
float rate_list(const Pool *pool, const float *weights, const GArray *list);
