/* A committee's state is each network's units in turn, then the guide's bytes. */
#include "network/committee.h"

#include "network/chance.h"

enum {
    ROWS = 64 /* Runs that are followed side by side. */
};
/* A run whose chance to pass has fallen below this is followed no further. */
static const double HOPELESS = 1e-3;

static size_t unit_count(const Committee *committee)
{
    size_t units = 0;
    for (size_t index = 0; index < committee->count; index++)
        units += committee->networks[index]->width;
    return units;
}

static size_t state_size(const Model *model)
{
    const Committee *committee = (const Committee *)model;
    return unit_count(committee) * sizeof(float) +
           (committee->guide ? model_state_size(committee->guide) : 0);
}

static void start(const Model *model, void *state)
{
    const Committee *committee = (const Committee *)model;
    for (size_t index = 0; index < committee->count; index++) {
        const Gru *network = committee->networks[index];
        state = mempcpy(state, network->blocks[BLOCK_START], network->width * sizeof(float));
    }
    if (committee->guide)
        committee->guide->learner->stepper->start(committee->guide, state);
}

static Event end_of_run(const Committee *committee)
{
    return (Event)(committee->networks[0]->event_count - 1);
}

static void judge_rows(const Committee *committee, Rows rows, float *scratch, Opinion *opinions)
{
    float logits[ROWS], share = 1 / (float)committee->count;
    for (size_t row = 0; row < rows.count; row++)
        opinions[row] = (Opinion){.rule = NO_RULE};
    for (size_t index = 0; index < committee->count; index++) {
        gru_judge(committee->networks[index], rows, scratch, logits);
        for (size_t row = 0; row < rows.count; row++)
            opinions[row].networks += share * logits[row];
        rows.states += committee->networks[index]->width;
    }
    const Model *guide = committee->guide;
    for (size_t row = 0; guide && row < rows.count; row++) {
        if (rows.events[row] == end_of_run(committee))
            continue;
        Judgement advice = guide->learner->stepper->judge(guide, rows.states + row * rows.stride,
                                                          rows.events[row]);
        opinions[row].guide = logit_of_chance(advice.score);
        opinions[row].rule = verdict_is_bad(advice.verdict) ? advice.rule : NO_RULE;
    }
}

static void advance_rows(const Committee *committee, Rows rows, float *scratch)
{
    float *states = (float *)rows.states;
    for (size_t index = 0; index < committee->count; index++) {
        gru_advance(committee->networks[index], rows, scratch, states);
        rows.states = states += committee->networks[index]->width;
    }
    const Model *guide = committee->guide;
    for (size_t row = 0; guide && row < rows.count; row++)
        guide->learner->stepper->advance(guide, states + row * rows.stride, rows.events[row]);
}

static float chance_of(const Committee *committee, Event event, Opinion opinion)
{
    bool guided = committee->guide && event != end_of_run(committee);
    return chance_of_logit(guided ? blend_opinion(committee->blends[event], opinion)
                                  : opinion.networks);
}

static Judgement judge(const Model *model, const void *state, Event event)
{
    const Committee *committee = (const Committee *)model;
    float scratch[WIDEST_GRU];
    Opinion opinion;
    judge_rows(committee, (Rows){1, state, 0, &event}, scratch, &opinion);
    float chance = chance_of(committee, event, opinion);
    return chance > 0.5F ? (Judgement){committee->meaning.step_verdict, chance, 0, opinion.rule}
                         : (Judgement){WHYSEQ_PASS, chance, 0, NO_RULE};
}

static void advance(const Model *model, void *state, Event event)
{
    float scratch[4 * WIDEST_GRU];
    advance_rows((const Committee *)model, (Rows){1, state, 0, &event}, scratch);
}

const Stepper committee_stepper = {state_size, start, judge, advance};

/* A run that is being followed. */
typedef struct {
    const Run *run;
    uint32_t position; /* Of the step to be judged; the run's length stands for its end. */
    double survival;   /* The chance that no step so far went wrong. */
    Judgement suspect; /* The step to blame, and its own chance. */
    Opinion *record;   /* Where to store the opinions, if they are wanted instead of a verdict. */
} Walker;

static Judgement conclude(Meaning meaning, const Walker *walker, float end_chance)
{
    Judgement suspect = walker->suspect;
    float score = (float)(1 - walker->survival * (1 - end_chance));
    if (suspect.score > 0.5F ||
        (meaning.pooled && walker->survival < 0.5 && meaning.step_verdict == WHYSEQ_BLOCKED))
        return (Judgement){meaning.step_verdict, score, suspect.step, suspect.rule};
    if (meaning.judges_end && (meaning.pooled ? score : end_chance) > 0.5F)
        return (Judgement){WHYSEQ_FAIL, score, 0, NO_RULE};
    return (Judgement){WHYSEQ_PASS, MIN(score, 0.5F), 0, NO_RULE};
}

/* Takes in the opinion of the walker's step. Returns whether the run is settled. */
static bool walk(const Committee *committee, Walker *walker, Event event, Opinion opinion,
                 Judgement *judgement)
{
    if (walker->record) {
        walker->record[walker->position++] = opinion;
        return walker->position == walker->run->length;
    }
    Meaning meaning = committee->meaning;
    float chance = chance_of(committee, event, opinion);
    bool at_end = walker->position == walker->run->length;
    if (!at_end) {
        walker->position++;
        walker->survival = MAX(walker->survival * (1 - chance), 1e-30);
        if (chance > walker->suspect.score && walker->suspect.score <= 0.5F)
            walker->suspect =
                (Judgement){.score = chance, .step = walker->position, .rule = opinion.rule};
        bool over = walker->position == walker->run->length && !meaning.judges_end;
        if (!over && (walker->suspect.score <= 0.5F || walker->survival > HOPELESS))
            return false;
    }
    *judgement = conclude(meaning, walker, at_end && meaning.judges_end ? chance : 0);
    return true;
}

/* The floats from one row's state to the next: whole vectors that hold `size` bytes. */
static size_t state_stride(size_t size)
{
    size_t vector_size = LANES * sizeof(float);
    return (size + vector_size - 1) / vector_size * LANES;
}

static Event next_event(const Committee *committee, const Walker *walker)
{
    const Run *run = walker->run;
    return walker->position < run->length ? run->events[walker->position] : end_of_run(committee);
}

/* Follows the runs a step at a time, and gives a row to the next run as soon as it is free. Stores
 * either `judgements` or `record`. */
static void follow(const Committee *committee, const Run *runs, size_t count, Judgement *judgements,
                   Opinion *record)
{
    size_t size = state_size(&committee->model), height = MIN(count, ROWS);
    size_t stride = state_stride(size);
    size_t scratch_size = height * 4 * MIN(unit_count(committee), WIDEST_GRU);
    g_autoptr(AlignedFloat) scratch = aligned_floats(scratch_size + height * stride);
    float *states = scratch + scratch_size;
    Walker walkers[ROWS];
    Event events[ROWS];
    Opinion opinions[ROWS];
    Judgement unused;
    Rows rows = {0, states, stride, events};
    for (size_t next = 0; next < count || rows.count > 0;) {
        for (; next < count && rows.count < height; next++) {
            if (record && runs[next].length == 0)
                continue;
            start(&committee->model, states + rows.count * stride);
            walkers[rows.count++] = (Walker){&runs[next], .survival = 1, .record = record};
            record = record ? record + runs[next].length : nullptr;
        }
        for (size_t row = 0; row < rows.count; row++)
            events[row] = next_event(committee, &walkers[row]);
        judge_rows(committee, rows, scratch, opinions);
        for (size_t row = rows.count; row-- > 0;) {
            Judgement *judgement = record ? &unused : &judgements[walkers[row].run - runs];
            if (!walk(committee, &walkers[row], events[row], opinions[row], judgement))
                continue;
            size_t last = --rows.count;
            walkers[row] = walkers[last];
            events[row] = events[last];
            memmove(states + row * stride, states + last * stride, size);
        }
        advance_rows(committee, rows, scratch);
    }
}

void committee_predict(const Model *model, const Run *runs, size_t count, Judgement *judgements)
{
    follow((const Committee *)model, runs, count, judgements, nullptr);
}

void committee_opinions(const Committee *committee, const Run *runs, size_t count,
                        Opinion *opinions)
{
    follow(committee, runs, count, nullptr, opinions);
}

const Learner committee_learner = {.predict = committee_predict, .stepper = &committee_stepper};
