#include "support/random_automata.h"

Dfa *random_target(uint32_t state_count, uint32_t event_count, uint64_t seed)
{
    Random random = random_new(seed, 0);
    g_autoptr(Dfa) dfa = dfa_new(state_count, event_count, nullptr);
    for (uint32_t edge = 0; edge < state_count * event_count; edge++)
        dfa->next[edge] = random_below(&random, state_count);
    for (uint32_t state = 0; state < state_count; state++)
        dfa->verdicts[state] = random_below(&random, 2) ? WHYSEQ_PASS : WHYSEQ_FAIL;
    return dfa_minimise(dfa, nullptr);
}

Dataset *runs_of_target(const Dfa *target, size_t count, uint32_t longest, uint64_t seed)
{
    Dataset *runs = whyseq_runs_new();
    for (uint32_t event = 0; event < target->event_count; event++) {
        g_autofree char *name = g_strdup_printf("%u", event);
        alphabet_add(runs->alphabet, name, strlen(name), nullptr);
    }
    Random random = random_new(seed, 1);
    g_autofree Event *events = g_new(Event, longest);
    for (size_t index = 0; index < count; index++) {
        Run run = {events, longest, .line = index + 1};
        while (run.length && random_below(&random, 2))
            run.length--;
        for (uint32_t step = 0; step < run.length; step++)
            events[step] = random_below(&random, target->event_count);
        run.verdict = target->verdicts[dfa_walk(target, target->start, events, run.length)];
        g_assert_true(dataset_add(runs, &run, nullptr));
    }
    return runs;
}

Dfa *automaton_of(const whyseq_model *model)
{
    return model->model->learner->automaton(model->model, WHOLE_MODEL, SIZE_MAX, nullptr);
}
