/* A list of expressions. The first to match a prefix of a run gives its verdict. */
#pragma once

#include "learn/regex/expression.h"
#include "model/learner.h"

typedef struct {
    Expression expression;
    RuleSummary summary; /* Owns its example. It has no sentence. */
} RegexRule;

typedef struct {
    Model base;
    RegexRule *rules;
    size_t rule_count;
    float miss_chance; /* That a run which nothing matches does not pass. */
    /* Words with a bit for each item of an expression: one word a rule. */
    uint64_t *stars, *ends;
    uint64_t *accepting; /* For each event, the items that take it. */
} RegexModel;

extern const Learner regex_learner;
extern const Stepper regex_stepper;

/* Its rules are zeroed, for the caller to fill in before regex_model_index. */
RegexModel *regex_model_new(const Alphabet *alphabet, size_t rule_count);
bool regex_model_index(RegexModel *model, whyseq_error **error);

void regex_model_free(Model *base);
void regex_model_predict(const Model *base, const Run *runs, size_t count, Judgement *judgements);
json_t *regex_model_save(const Model *base);
Model *regex_model_load(const json_t *json, const Loading *loading, whyseq_error **error);
