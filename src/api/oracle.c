#include "learn/lstar/lstar.h"

/* Puts the caller's functions behind the library's interfaces, and checks what they return. */
typedef struct {
    Oracle oracle;
    const whyseq_oracle *user;
} UserOracle;

typedef struct {
    Examiner examiner;
    const whyseq_oracle *user;
    whyseq_error *error;
} UserExaminer;

static bool check_answer(const Query *query, whyseq_error **error)
{
    if ((unsigned)query->verdict >= WHYSEQ_VERDICT_COUNT)
        return fail(error, WHYSEQ_ERROR_USAGE, "the oracle answered %d, which is not a verdict",
                    query->verdict);
    if (query->step > query->length)
        return fail(error, WHYSEQ_ERROR_USAGE, "the oracle named step %zu of a run of %zu events",
                    query->step, query->length);
    return true;
}

static bool answer(Oracle *oracle, Query *queries, size_t count, whyseq_error **error)
{
    const whyseq_oracle *user = ((UserOracle *)oracle)->user;
    if (!user->answer(user->user_data, queries, count))
        return fail(error, WHYSEQ_ERROR_SYSTEM, "the oracle could not answer a query");
    for (size_t index = 0; index < count; index++)
        if (!check_answer(&queries[index], error))
            return false;
    return true;
}

static bool find_counterexample(Examiner *examiner, const Dfa *dfa, Query *counterexample)
{
    UserExaminer *checked = (UserExaminer *)examiner;
    const whyseq_oracle *user = checked->user;
    whyseq_hypothesis hypothesis = {dfa->state_count, dfa->next, dfa->verdicts};
    if (!user->find_counterexample(user->user_data, &hypothesis, counterexample))
        return false;
    if (counterexample->length > WHYSEQ_MAX_RUN_LENGTH)
        return fail(&checked->error, WHYSEQ_ERROR_LIMIT, "a counterexample has more than %d events",
                    WHYSEQ_MAX_RUN_LENGTH);
    for (size_t index = 0; index < counterexample->length; index++)
        if (counterexample->events[index] >= user->event_count)
            return fail(&checked->error, WHYSEQ_ERROR_USAGE,
                        "a counterexample holds event %d, but the oracle has %zu events",
                        counterexample->events[index], user->event_count);
    return check_answer(counterexample, &checked->error);
}

static bool add_events(Alphabet *alphabet, const whyseq_oracle *oracle, whyseq_error **error)
{
    if (!oracle->event_count || !oracle->answer)
        return fail(error, WHYSEQ_ERROR_USAGE,
                    "an oracle needs events and a function that answers");
    for (size_t index = 0; index < oracle->event_count; index++) {
        const char *name = oracle->events[index];
        Event event = alphabet_add(alphabet, name, strlen(name), error);
        if (event == NO_EVENT)
            return false;
        if (event != index)
            return fail(error, WHYSEQ_ERROR_USAGE, "the oracle lists the event %s twice",
                        alphabet_word(alphabet, event));
    }
    return true;
}

whyseq_model *whyseq_learn_from_oracle(const whyseq_oracle *oracle, const whyseq_settings *learning,
                                       const whyseq_control *control, whyseq_oracle_report *report,
                                       whyseq_error **error)
{
    g_autoptr(Alphabet) alphabet = alphabet_new();
    if (!add_events(alphabet, oracle, error))
        return nullptr;
    g_auto(Job) job = job_begin(control);
    UserOracle teacher = {{answer}, oracle};
    UserExaminer examiner = {{find_counterexample}, oracle};
    Lesson lesson = {.alphabet = alphabet,
                     .oracle = &teacher.oracle,
                     .settings = learning,
                     .job = &job,
                     .examiner = oracle->find_counterexample ? &examiner.examiner : nullptr};
    whyseq_oracle_report unwanted;
    g_autoptr(whyseq_model) model = lstar_take_lesson(&lesson, report ? report : &unwanted, error);
    if (!examiner.error)
        return g_steal_pointer(&model);
    fail_with(error, examiner.error);
    return nullptr;
}
