#include "learn/lstar/session.h"

/* How many counterexamples in a row may teach nothing. Recorded runs can contradict each other. */
constexpr int PATIENCE = 10000;

const whyseq_option lstar_options[] = {
    {"teacher", WHYSEQ_OPTION_TEXT, "LEARNER", "svm", "The learner whose model answers the queries",
     offsetof(LstarOptions, teacher)},
    {"method", WHYSEQ_OPTION_CHOICE, "tree|table", "tree",
     "A discrimination tree, or Angluin's observation table", offsetof(LstarOptions, method)},
    {"repair", WHYSEQ_OPTION_FLAG, nullptr, "true",
     "Also try an early hypothesis whose edges are corrected by the recorded runs",
     offsetof(LstarOptions, repair)},
    {"states", WHYSEQ_OPTION_INTEGER, "N", nullptr,
     "The most states (300 from a model, 10000 from a live system)", offsetof(LstarOptions, states),
     1, 1e6},
    {"queries", WHYSEQ_OPTION_INTEGER, "N", nullptr,
     "The most queries (50000 to a model, 10 million to a live system)",
     offsetof(LstarOptions, queries), 1, 1e9},
    {"steps", WHYSEQ_OPTION_INTEGER, "N", nullptr,
     "The most events in all queries (10 million to a model, a billion to a live system)",
     offsetof(LstarOptions, steps), 1, 1e15},
    {"tests", WHYSEQ_OPTION_INTEGER, "N", nullptr,
     "The random tests that a live system's automaton must pass (300 an edge, at least 20000)",
     offsetof(LstarOptions, tests), 1, 1e9},
    {},
};

Session *session_new(Oracle *oracle, size_t event_count, const LstarOptions *options,
                     const Job *job)
{
    Session *session = g_new0(Session, 1);
    session->counter = oracle_counter(oracle, options->queries, options->steps, job);
    session->cache = oracle_cache(&session->counter.oracle);
    session->questions = questions_new(&session->cache.oracle);
    session->hypothesis = hypothesis_new(event_count, options->states);
    session->method = options->method == LSTAR_TABLE
                          ? observation_table_new(&session->hypothesis, &session->questions)
                          : discrimination_tree_new(&session->hypothesis, &session->questions);
    return session;
}

void session_free(Session *session)
{
    session->method->free(session->method);
    hypothesis_clear(&session->hypothesis);
    questions_clear(&session->questions);
    oracle_cache_clear(&session->cache);
    g_free(session);
}

static bool close_hypothesis(Session *session)
{
    const Dfa *dfa = &session->hypothesis.dfa;
    uint32_t state_count = dfa->state_count;
    bool closed = session->method->close(session->method);
    if (session->observe && dfa->state_count > state_count)
        session->observe(session->observer, dfa);
    return closed;
}

/* One counterexample often shows several states, so it is used until it is judged rightly. */
static bool use_counterexample(Session *session, const Query *found)
{
    const Dfa *dfa = &session->hypothesis.dfa;
    Run record = {found->events, found->length, found->step, found->verdict};
    if (!oracle_cache_teach(&session->cache, &record, false, &session->questions.error))
        return false;
    g_autoptr(GArray) word = word_new(nullptr, found->events, found->length);
    whyseq_verdict verdict = questions_ask_one(&session->questions, word, nullptr, 0);
    if (!verdict)
        return false;
    for (uint32_t before = 0; before < dfa->state_count;) {
        if (dfa->verdicts[dfa_walk(dfa, 0, word_events(word), word->len)] == verdict)
            break;
        before = dfa->state_count;
        if (!session->method->refine(session->method, word, verdict) || !close_hypothesis(session))
            return false;
    }
    return true;
}

/* Why the learning stopped, or null if the examiner is content. */
static const char *examine_and_refine(Session *session, Examiner *examiner)
{
    const Dfa *dfa = &session->hypothesis.dfa;
    bool going = close_hypothesis(session);
    for (int fruitless = 0; going;) {
        if (fruitless == PATIENCE)
            return "the counterexamples contradict earlier answers";
        if (job_should_stop(session->counter.job))
            return "it was told to stop";
        Query found = {};
        session->rounds += !fruitless;
        if (!examiner->find_counterexample(examiner, dfa, &found))
            return session->counter.spent;
        uint32_t before = dfa->state_count;
        going = use_counterexample(session, &found);
        fruitless = dfa->state_count > before ? 0 : fruitless + 1;
    }
    if (session->counter.spent)
        return session->counter.spent;
    return "it reached the limit of states or of the table's size";
}

bool session_learn(Session *session, Examiner *examiner, whyseq_oracle_report *report,
                   whyseq_error **error)
{
    const char *why = examine_and_refine(session, examiner);
    *report = (whyseq_oracle_report){.states = session->hypothesis.dfa.state_count,
                                     .queries = session->counter.queries,
                                     .steps = session->counter.steps,
                                     .rounds = session->rounds,
                                     .converged = !why,
                                     .why = why ? why : "no counterexample was left"};
    return !session->questions.error ||
           fail_with(error, g_steal_pointer(&session->questions.error));
}
