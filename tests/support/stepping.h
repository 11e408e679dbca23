/* Checks a model's batched prediction against its stepper, and against its own saved form. */
#pragma once

#include "api/registry.h"
#include "support/fixtures.h"

/* The first step that the stepper objects to, or a pass. */
static inline Judgement step_through(const Model *model, const Run *run)
{
    const Stepper *stepper = model->learner->stepper;
    g_autofree void *state = g_malloc(model_state_size(model));
    stepper->start(model, state);
    for (uint32_t step = 1; step <= run->length; step++) {
        Judgement judgement = stepper->judge(model, state, run->events[step - 1]);
        judgement.step = step;
        if (judgement.verdict != WHYSEQ_PASS)
            return judgement;
        stepper->advance(model, state, run->events[step - 1]);
    }
    return (Judgement){WHYSEQ_PASS, .rule = NO_RULE};
}

/* For a model that learned from marked blocked runs. */
static inline void assert_judges_alike_in_every_way(const whyseq_model *trained,
                                                    const Dataset *runs)
{
    g_autofree char *text = trained_to_text(trained);
    g_autoptr(whyseq_model) loaded =
        trained_from_text(text, strlen(text), learner_catalog(), nullptr);
    g_autofree Judgement *batched = g_new(Judgement, runs->count);
    trained_judge(trained, runs, 2, batched);
    Translation translation = trained_translate(loaded, runs);
    for (size_t index = 0; index < runs->count; index++) {
        Judgement alone, stepped = step_through(loaded->model, &translation.runs[index]);
        model_predict(loaded->model, &translation.runs[index], 1, 1, &alone);
        g_assert_cmpmem(&alone, sizeof alone, &batched[index], sizeof alone);
        if (alone.verdict == WHYSEQ_FAIL)
            continue;
        g_assert_cmpint(stepped.verdict, ==, alone.verdict);
        g_assert_cmpuint(stepped.step, ==, alone.step);
        g_assert_cmpint(stepped.rule, ==, alone.rule);
    }
    g_free(translation.memory);
}
