/* L* taught by a trained model, as in the thesis's Figure 4.5: a recorded run answers for itself,
 * the model answers for any other, and the recorded runs examine each hypothesis. */
#include "base/table.h"
#include "learn/lstar/examiners.h"
#include "learn/lstar/session.h"
#include "model/annealing.h"
#include "model/automaton_model.h"
#include "runs/split.h"

constexpr int MODEL_STATES = 300;
constexpr int MODEL_QUERIES = 50000;
constexpr int MODEL_STEPS = 10'000'000;

/* One fold validates the hypotheses, if there are runs enough to spare it. */
constexpr int FOLDS = 5;
constexpr int FEWEST_TO_SPLIT = 100;

constexpr int REPAIR_CHAINS = 4;

/* Keeps the hypothesis that is right on most of the validation runs. */
typedef struct {
    const Dataset *runs;
    Dfa *best;
    size_t best_right;
    size_t last_right;
    Dfa *small; /* The last hypothesis that was small enough to be repaired. */
    bool repaired;
    whyseq_error *error;
} Selection;

static void selection_clear(Selection *selection)
{
    dfa_free(selection->best);
    dfa_free(selection->small);
    whyseq_error_free(selection->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Selection, selection_clear)

static whyseq_verdict verdict_of(const Dfa *dfa, const Run *run)
{
    return dfa->verdicts[dfa_walk(dfa, dfa->start, run->events, run->length)];
}

static void keep(Selection *selection, const Dfa *hypothesis)
{
    dfa_free(selection->best);
    selection->best = dfa_minimise(hypothesis, &selection->error);
    selection->best_right = selection->last_right;
}

static void validate(void *observer, const Dfa *hypothesis)
{
    Selection *selection = observer;
    selection->last_right = 0;
    for (size_t index = 0; index < selection->runs->count; index++) {
        const Run *run = &selection->runs->runs[index];
        selection->last_right += verdict_of(hypothesis, run) == run->verdict;
    }
    if (!selection->best || selection->last_right > selection->best_right)
        keep(selection, hypothesis);
    if (hypothesis->state_count <= ANNEALED_STATES) {
        dfa_free(selection->small);
        selection->small = dfa_minimise(hypothesis, &selection->error);
    }
}

/* Far from its training runs a model draws distinctions that mean nothing, and L* follows it. The
 * recorded runs can overrule the edges of an early hypothesis. */
static void repair(Selection *selection, const Dataset *fitting, const Job *job)
{
    g_autoptr(Dfa) repaired =
        anneal_automaton(selection->small, fitting, REPAIR_CHAINS, job, &selection->error);
    size_t right_before = selection->best_right;
    if (repaired)
        validate(selection, repaired);
    selection->repaired = selection->best_right > right_before;
}

/* One of each group of identical runs, with the group's commonest verdict. */
static Dataset *majority_runs(const Dataset *runs)
{
    Dataset *distinct = dataset_view(runs);
    for (size_t first = 0, end = 0; first < runs->count; first = end) {
        size_t counts[WHYSEQ_VERDICT_COUNT] = {};
        const Run *winner = &runs->runs[first];
        end = dataset_group_end(runs, first);
        for (const Run *run = winner; run < runs->runs + end; run++)
            if (++counts[run->verdict] > counts[winner->verdict])
                winner = run;
        dataset_borrow(distinct, winner);
    }
    return distinct;
}

static bool learn_from_records(Session *session, const Dataset *runs, whyseq_oracle_report *report,
                               whyseq_error **error)
{
    size_t counts[WHYSEQ_VERDICT_COUNT] = {};
    dataset_count_verdicts(runs, counts);
    /* Where runs only ever get blocked, the steps before an available one pass. */
    bool prefixes_pass = counts[WHYSEQ_BLOCKED] && !counts[WHYSEQ_FAIL];
    g_autoptr(Dataset) distinct = majority_runs(runs);
    for (size_t index = 0; index < distinct->count; index++)
        if (!oracle_cache_teach(&session->cache, &distinct->runs[index], prefixes_pass, error))
            return false;
    RecordExaminer records = record_examiner(distinct, nullptr);
    return session_learn(session, &records.examiner, report, error);
}

/* The share of the runs on which the automaton gives the teacher's verdict. */
static double agreement(const Dfa *dfa, const ModelOracle *teacher, const Dataset *runs)
{
    g_autofree Judgement *judgements = g_new(Judgement, runs->count);
    model_predict(teacher->model, runs->runs, runs->count, teacher->threads, judgements);
    size_t agreed = 0;
    for (size_t index = 0; index < runs->count; index++)
        agreed += verdict_of(dfa, &runs->runs[index]) == judgements[index].verdict;
    return runs->count ? (double)agreed / (double)runs->count : 1;
}

static char *describe(const whyseq_oracle_report *report, const Selection *selection,
                      const ModelOracle *teacher, const Dataset *runs)
{
    g_autofree char *percent = format_percent(agreement(selection->best, teacher, runs));
    return g_strdup_printf("L* stopped at %zu states and %" G_GUINT64_FORMAT " queries because %s. "
                           "The hypothesis that validated best%s has %u states and agrees with its "
                           "teacher, %s, on %s of the training runs.",
                           report->states, report->queries, report->why,
                           selection->repaired ? ", an early one repaired to fit the recorded runs,"
                                               : "",
                           selection->best->state_count, teacher->model->learner->name, percent);
}

static Model *learn_from_teacher(const Training *training, const LstarOptions *options,
                                 const Model *model, const Dataset *fitting,
                                 const Dataset *validating, whyseq_error **error)
{
    const Dataset *runs = training->runs;
    ModelOracle teacher = oracle_from_model(model, training->job->threads);
    g_autoptr(Session) session =
        session_new(&teacher.oracle, alphabet_size(runs->alphabet), options, training->job);
    g_auto(Selection) selection = {validating};
    session->observe = validate;
    session->observer = &selection;
    whyseq_oracle_report report;
    if (!learn_from_records(session, fitting, &report, error))
        return nullptr;
    /* A hypothesis that fits and validates has earned the validation runs as well. */
    if (report.converged && selection.last_right == selection.best_right) {
        session->observe = nullptr;
        if (!learn_from_records(session, runs, &report, error))
            return nullptr;
        if (report.converged)
            keep(&selection, &session->hypothesis.dfa);
    }
    if (!report.states) /* Stopped before the first hypothesis: all runs pass. */
        selection.best = dfa_new(1, alphabet_size(runs->alphabet), &selection.error);
    else if (options->repair && selection.best_right < validating->count)
        repair(&selection, fitting, training->job);
    if (selection.error) {
        fail_with(error, g_steal_pointer(&selection.error));
        return nullptr;
    }
    g_autofree char *note = describe(&report, &selection, &teacher, runs);
    job_note(training->job, "%s", note);
    return automaton_model_new(&lstar_learner, selection.best, runs, note, error);
}

static Model *train(const Training *training, whyseq_error **error)
{
    LstarOptions options = {.states = MODEL_STATES, .queries = MODEL_QUERIES, .steps = MODEL_STEPS};
    if (!training_options(training, &lstar_learner, &options, error))
        return nullptr;
    if (g_str_has_prefix(options.teacher, lstar_learner.name)) {
        fail(error, WHYSEQ_ERROR_USAGE, "lstar cannot teach itself: try teacher=svm");
        return nullptr;
    }
    const Dataset *runs = training->runs;
    g_autofree uint8_t *folds = split_into_folds(runs, FOLDS, training->job->seed);
    g_autoptr(Dataset) outside = split_outside(runs, folds, 0);
    g_autoptr(Dataset) inside = split_inside(runs, folds, 0);
    g_autoptr(Dataset) distinct = majority_runs(runs);
    bool split = distinct->count >= FEWEST_TO_SPLIT;

    Job job = job_part(training->job, training->job->threads);
    Training teaching = *training;
    teaching.runs = split ? outside : runs;
    teaching.job = &job;
    teaching.held_out = nullptr;
    g_autoptr(Model) teacher = model_train(options.teacher, &teaching, error);
    if (!teacher)
        return nullptr;
    return learn_from_teacher(training, &options, teacher, teaching.runs, split ? inside : runs,
                              error);
}

static Model *load(const json_t *json, const Loading *loading, whyseq_error **error)
{
    return automaton_model_load(&lstar_learner, json, loading, error);
}

const Learner lstar_learner = {
    .name = "lstar",
    .summary = "An automaton learned by L* from another learner's model",
    .options = lstar_options,
    .train = train,
    .load = load,
    AUTOMATON_MODEL_HOOKS,
};
