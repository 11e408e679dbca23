/* L* taught by a live system: the known runs examine each hypothesis, and then tests do. */
#include "learn/lstar/examiners.h"
#include "learn/lstar/lstar.h"
#include "learn/lstar/session.h"
#include "model/automaton_model.h"

constexpr int LIVE_STATES = 10000;
constexpr int LIVE_QUERIES = 10'000'000;
constexpr int LIVE_STEPS = 1'000'000'000;

/* The hypothesis with each event renumbered as `map` says. */
static Dfa *reorder_events(const Dfa *hypothesis, const Event *map, whyseq_error **error)
{
    Dfa *dfa = dfa_new(hypothesis->state_count, hypothesis->event_count, error);
    for (uint32_t state = 0; dfa && state < dfa->state_count; state++) {
        dfa->verdicts[state] = hypothesis->verdicts[state];
        for (uint32_t event = 0; event < dfa->event_count; event++)
            dfa->next[(size_t)state * dfa->event_count + map[event]] =
                dfa_step(hypothesis, state, event);
    }
    return dfa;
}

static whyseq_model *wrap_hypothesis(const Lesson *lesson, const Session *session,
                                     whyseq_oracle_report *report, whyseq_error **error)
{
    size_t event_count = alphabet_size(lesson->alphabet);
    g_autoptr(whyseq_model) trained = g_new0(whyseq_model, 1);
    trained->alphabet = alphabet_sorted(lesson->alphabet);
    trained->settings = settings_copy(lesson->settings);
    trained->seed = lesson->job->seed;
    memcpy(trained->run_counts, session->counter.verdict_counts, sizeof trained->run_counts);
    g_autofree Event *map = alphabet_map(lesson->alphabet, trained->alphabet);
    trained->tallies = g_new0(EventTally, event_count + 1);
    for (size_t event = 0; event < event_count; event++)
        trained->tallies[map[event]] = session->counter.tallies[event];

    g_autoptr(Dfa) dfa = reorder_events(&session->hypothesis.dfa, map, error);
    g_autofree char *note = g_strdup_printf("L* put %" G_GUINT64_FORMAT " queries to the system, "
                                            "and stopped because %s.",
                                            report->queries, report->why);
    Dataset no_runs = {trained->alphabet};
    trained->model =
        dfa ? automaton_model_new(&lstar_learner, dfa, &no_runs, note, error) : nullptr;
    if (!trained->model)
        return nullptr;
    trained->explanation = model_explain(trained->model);
    return g_steal_pointer(&trained);
}

static bool recall_known_runs(Session *session, const Dataset *known, whyseq_error **error)
{
    for (size_t index = 0; known && index < known->count; index++) {
        const Run *run = &known->runs[index];
        if (!oracle_cache_teach(&session->cache, run, false, error))
            return false;
        if (run->verdict)
            oracle_counter_tally(&session->counter,
                                 &(Query){run->events, run->length, run->verdict, run->mark});
    }
    return true;
}

whyseq_model *lstar_take_lesson(const Lesson *lesson, whyseq_oracle_report *report,
                                whyseq_error **error)
{
    LstarOptions options = {.states = LIVE_STATES, .queries = LIVE_QUERIES, .steps = LIVE_STEPS};
    if (!whyseq_settings_read(lesson->settings, lstar_options, &options, error))
        return nullptr;
    size_t event_count = alphabet_size(lesson->alphabet);
    g_autofree EventTally *tallies = g_new0(EventTally, event_count + 1);
    g_autoptr(Session) session = session_new(lesson->oracle, event_count, &options, lesson->job);
    session->counter.tallies = tallies;
    g_auto(ConformanceExaminer) tester = conformance_examiner(
        &session->hypothesis, &session->questions, options.tests, lesson->job->seed);
    RecordExaminer records =
        record_examiner(lesson->known, lesson->examiner ? lesson->examiner : &tester.examiner);
    if (!recall_known_runs(session, lesson->known, error) ||
        !session_learn(session, &records.examiner, report, error))
        return nullptr;
    if (!report->states) {
        fail(error, WHYSEQ_ERROR_LIMIT, "L* has no automaton yet because %s: allow it more",
             report->why);
        return nullptr;
    }
    return wrap_hypothesis(lesson, session, report, error);
}
