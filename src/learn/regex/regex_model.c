/* Matching runs. A state is a word for each rule, with a bit for each place that it has reached. */
#include "learn/regex/regex_model.h"

#include "base/vector.h"

RegexModel *regex_model_new(const Alphabet *alphabet, size_t rule_count)
{
    RegexModel *model = g_new0(RegexModel, 1);
    model->base = (Model){&regex_learner, alphabet};
    model->rules = g_new0(RegexRule, rule_count);
    model->rule_count = rule_count;
    return model;
}

void regex_model_free(Model *base)
{
    RegexModel *model = (RegexModel *)base;
    for (size_t rule = 0; rule < model->rule_count; rule++)
        g_free(model->rules[rule].summary.example);
    g_free(model->rules);
    g_free(model->stars);
    g_free(model);
}

bool regex_model_index(RegexModel *model, whyseq_error **error)
{
    size_t count = model->rule_count, event_count = alphabet_size(model->base.alphabet);
    model->stars =
        allocate_large((event_count + 2) * count + 1, sizeof(uint64_t), "the expressions", error);
    if (!model->stars)
        return false;
    model->ends = model->stars + count;
    model->accepting = model->ends + count;
    for (size_t rule = 0; rule < count; rule++) {
        const Expression *expression = &model->rules[rule].expression;
        uint64_t bit = 1;
        for (unsigned index = 0; index < expression->length; index++, bit <<= 1) {
            const Item *item = &expression->items[index];
            model->stars[rule] |= item->kind == ITEM_EVENT ? 0 : bit;
            for (size_t event = 0; event < event_count; event++)
                model->accepting[event * count + rule] |= item_accepts(item, event) ? bit : 0;
        }
        model->ends[rule] = bit;
    }
    return true;
}

/* A star may be skipped, and an addition skips a whole row of them. */
ALWAYS_INLINE uint64_t skip_stars(uint64_t places, uint64_t stars)
{
    return places | (((places & stars) + stars) ^ stars);
}

ALWAYS_INLINE uint64_t take(uint64_t places, uint64_t accepting, uint64_t stars)
{
    uint64_t taken = places & accepting;
    return skip_stars((taken & stars) | (taken & ~stars) << 1, stars);
}

static size_t state_size(const Model *base)
{
    return MAX(((const RegexModel *)base)->rule_count, 1) * sizeof(uint64_t);
}

static void start(const Model *base, void *state)
{
    const RegexModel *model = (const RegexModel *)base;
    uint64_t *places = memset(state, 0, state_size(base));
    for (size_t rule = 0; rule < model->rule_count; rule++)
        places[rule] = skip_stars(1, model->stars[rule]);
}

static Judgement fired(const RegexModel *model, size_t rule, uint32_t step)
{
    const RuleSummary *summary = &model->rules[rule].summary;
    double chance = (summary->held + 1.0) / ((double)summary->held + summary->exceptions + 2);
    return (Judgement){summary->verdict, MAX(chance, 0.51), step, rule};
}

static Judgement judge(const Model *base, const void *state, Event event)
{
    const RegexModel *model = (const RegexModel *)base;
    const uint64_t *places = state, *accepting = model->accepting + event * model->rule_count;
    for (size_t rule = 0; rule < model->rule_count; rule++)
        if (take(places[rule], accepting[rule], model->stars[rule]) & model->ends[rule])
            return fired(model, rule, 0);
    return (Judgement){WHYSEQ_PASS, 0, 0, NO_RULE};
}

/* Returns whether an expression has matched. */
ALWAYS_INLINE bool take_all(const RegexModel *model, uint64_t *restrict places, Event event)
{
    const uint64_t *accepting = model->accepting + event * model->rule_count;
    uint64_t ended = 0;
#pragma omp simd reduction(| : ended)
    for (size_t rule = 0; rule < model->rule_count; rule++) {
        places[rule] = take(places[rule], accepting[rule], model->stars[rule]);
        ended |= places[rule] & model->ends[rule];
    }
    return ended;
}

static void advance(const Model *base, void *state, Event event)
{
    take_all((const RegexModel *)base, state, event);
}

const Stepper regex_stepper = {state_size, start, judge, advance};

VECTORISED static Judgement judge_run(const RegexModel *model, const Run *run, uint64_t *places)
{
    start(&model->base, places);
    for (uint32_t step = 0; step < run->length; step++)
        if (take_all(model, places, run->events[step])) {
            size_t rule = 0;
            while (!(places[rule] & model->ends[rule]))
                rule++;
            return fired(model, rule, step + 1);
        }
    return (Judgement){WHYSEQ_PASS, model->miss_chance, 0, NO_RULE};
}

void regex_model_predict(const Model *base, const Run *runs, size_t count, Judgement *judgements)
{
    g_autofree uint64_t *places = g_malloc(state_size(base));
    for (size_t index = 0; index < count; index++)
        judgements[index] = judge_run((const RegexModel *)base, &runs[index], places);
}
