/* `check`: a search for a run that matches a pattern and that the model passes. */
#include "automata/regex.h"
#include "explain/search.h"

static Dfa *compile(const char *pattern, const Alphabet *alphabet, size_t state_limit,
                    whyseq_error **error)
{
    g_autoptr(RegexPool) pool = regex_pool_new(alphabet_size(alphabet));
    const Regex *regex;
    if (!regex_parse(pool, pattern, alphabet, &regex, error))
        return nullptr;
    Dfa *dfa = regex_to_dfa(regex, alphabet_size(alphabet), state_limit, error);
    if (!dfa)
        fail_within(error, "the pattern is too intricate: ");
    return dfa;
}

Dataset *check_pattern(const whyseq_model *trained, const char *pattern,
                       const CheckOptions *options, const Job *job, whyseq_error **error)
{
    g_autoptr(Subject) subject = subject_new(trained, options, job, error);
    if (!subject)
        return nullptr;
    /* The model passes no run with an event that it never saw tried. */
    g_autofree Event *known = trained_event_map(trained, trained->alphabet);
    g_autoptr(Dataset) result = whyseq_runs_new();
    for (size_t event = 0; event < alphabet_size(trained->alphabet); event++) {
        const char *name = alphabet_name(trained->alphabet, event);
        if (known[event] != NO_EVENT) {
            g_array_append_val(subject->events, known[event]);
            alphabet_add(result->alphabet, name, strlen(name), nullptr);
        }
    }
    g_autoptr(Dfa) target = compile(pattern, result->alphabet, subject->state_limit, error);
    if (!target)
        return nullptr;
    g_autoptr(GArray) events = nullptr;
    Search search = {
        .target = target, .judge = subject, .state_limit = options->states, .job = job};
    if (!search_run(&search, &events, error)) {
        fail_within(error, "cannot tell whether a passing run matches: ");
        return nullptr;
    }
    if (!events)
        return g_steal_pointer(&result);
    Run run = {.events = (const Event *)events->data,
               .length = events->len,
               .verdict = WHYSEQ_PASS,
               .line = 1};
    return dataset_add(result, &run, error) ? g_steal_pointer(&result) : nullptr;
}
