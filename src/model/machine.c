#include "model/machine.h"

#include "automata/machine.h"

Dfa *model_automaton(const Model *model, int32_t rule, size_t state_limit, whyseq_error **error)
{
    if (!model->learner->automaton) {
        fail(error, WHYSEQ_ERROR_UNSUPPORTED, "a model of `%s` has no automaton",
             model->learner->name);
        return nullptr;
    }
    g_autoptr(Dfa) dfa = model->learner->automaton(model, rule, state_limit, error);
    return dfa ? dfa_minimise(dfa, error) : nullptr;
}

bool model_has_automaton(const Model *model, int32_t rule)
{
    g_autoptr(whyseq_error) error = nullptr;
    g_autoptr(Dfa) dfa = model_automaton(model, rule, 1, &error);
    return dfa || whyseq_error_status(error) != WHYSEQ_ERROR_UNSUPPORTED;
}

static whyseq_verdict step_model(const void *context, void *state, Event event)
{
    const Model *model = context;
    const Stepper *stepper = model->learner->stepper;
    whyseq_verdict verdict = stepper->judge(model, state, event).verdict;
    if (verdict_is_bad(verdict))
        return verdict;
    stepper->advance(model, state, event);
    return WHYSEQ_PASS;
}

Dfa *stepper_automaton(const Model *model, size_t state_limit, whyseq_error **error)
{
    size_t size = model->learner->stepper->size(model);
    g_autofree void *start = g_malloc0(size + 1);
    model->learner->stepper->start(model, start);
    Machine machine = {model, size, alphabet_size(model->alphabet), start, step_model};
    return dfa_explore(&machine, state_limit, error);
}
