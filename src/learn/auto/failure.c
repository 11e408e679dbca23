/* Patterns come first, because they can say where and why. Another learner replaces them only if it
 * does clearly better on held-out runs. */
#include "learn/auto/failure.h"

#include <math.h>

#include "model/quality.h"

#define PATTERNS "rules:boost=true"
#define BLEND "ensemble:combine=weighted:members=rules+svm:rules.boost=true"
/* Enough to find a small machine, such as one that counts modulo a number. */
#define BRIEF_MERGING "edsm:effort=0.15"

/* A held-out F1 that leaves too little for another learner to gain. */
constexpr double GOOD_ENOUGH = 0.995;
/* How many standard errors a challenger's F1 must be ahead. */
constexpr double CLEAR_LEAD = 2.0;
/* A lead in accuracy that is more than luck. */
constexpr double SOME_SKILL = 0.05;

/* Samples of an automaton have at most this mean length, and this share of one verdict. */
constexpr int LONGEST_SAMPLES = 48;
constexpr double MOST_ONE_SIDED = 0.85;
/* Past these sizes an SVM costs more than the patterns did. */
constexpr int MOST_RUNS_FOR_KERNELS = 20000;
constexpr int MOST_EVENTS_FOR_KERNELS = 128;
constexpr int MOST_STEPS_FOR_KERNELS = 2'000'000;
/* Steps times events: the edges of the tree that merging starts from. */
constexpr int MOST_EDGES_FOR_MERGING = 20'000'000;

typedef struct {
    Model *model;
    Judgement *held_out;
} Candidate;

static void candidate_clear(Candidate *candidate)
{
    g_clear_pointer(&candidate->model, model_free);
    g_clear_pointer(&candidate->held_out, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Candidate, candidate_clear)

static Candidate train_candidate(const char *spec, const Training *training, whyseq_error **error)
{
    Training own = *training;
    own.held_out = g_new0(Judgement, training->runs->count + 1);
    return (Candidate){model_train(spec, &own, error), own.held_out};
}

/* One that cannot take these runs, past a limit of its own say, has no model and is not chosen. */
static Candidate train_challenger(const char *spec, const Training *training)
{
    Job job = job_part(training->job, training->job->threads);
    Training quiet = *training;
    quiet.job = &job;
    return train_candidate(spec, &quiet, nullptr);
}

static whyseq_scores scores_of(const Dataset *runs, const Judgement *held_out)
{
    whyseq_quality quality = quality_of_held_out(runs, held_out);
    return whyseq_quality_scores(&quality);
}

/* Compares F1 on the runs that both held out. Only runs on which they differ add to the standard
 * error, and the copies of one run do so together. */
static bool clearly_beats(const Dataset *runs, const Judgement *challenger, const Judgement *holder)
{
    double caught[2] = {}, claimed[2] = {}, variance = 0;
    for (size_t first = 0, end; first < runs->count; first = end) {
        end = dataset_group_end(runs, first);
        whyseq_verdict verdicts[2] = {challenger[first].verdict, holder[first].verdict};
        if (verdicts[0] == WHYSEQ_UNKNOWN || verdicts[1] == WHYSEQ_UNKNOWN)
            continue;
        double copies = end - first, bad_copies = 0;
        for (size_t index = first; index < end; index++)
            bad_copies += verdict_is_bad(runs->runs[index].verdict);
        for (int side = 0; side < 2; side++) {
            caught[side] += verdict_is_bad(verdicts[side]) * bad_copies;
            claimed[side] += verdict_is_bad(verdicts[side]) * copies + bad_copies;
        }
        variance += verdicts[0] != verdicts[1] ? copies * copies : 0;
    }
    if (claimed[0] == 0 || claimed[1] == 0)
        return false;
    double lead = 2 * caught[0] / claimed[0] - 2 * caught[1] / claimed[1];
    return lead > CLEAR_LEAD * sqrt(variance) / MIN(claimed[0], claimed[1]);
}

static void swap_candidates(Candidate *one, Candidate *other)
{
    Candidate former = *one;
    *one = *other;
    *other = former;
}

static bool keep_better(const Dataset *runs, Candidate *best, Candidate *challenger)
{
    bool better = challenger->model && clearly_beats(runs, challenger->held_out, best->held_out);
    if (better)
        swap_candidates(best, challenger);
    return better;
}

/* Whether the mean of two learners' scores clearly beats the first: worth training as a blend. */
static bool blend_is_promising(const Dataset *runs, const Judgement *first, const Judgement *second)
{
    double threshold = scores_of(runs, first).f1 / 2;
    g_autofree Judgement *blended = g_new0(Judgement, runs->count + 1);
    for (size_t index = 0; index < runs->count; index++)
        if (first[index].verdict != WHYSEQ_UNKNOWN && second[index].verdict != WHYSEQ_UNKNOWN)
            blended[index].verdict = first[index].score + second[index].score > 2 * threshold
                                         ? WHYSEQ_FAIL
                                         : WHYSEQ_PASS;
    return clearly_beats(runs, blended, first) && clearly_beats(runs, blended, second);
}

static void try_kernels(const Training *training, Candidate *best)
{
    job_progress(training->job, "trying an SVM", 0);
    g_auto(Candidate) kernel = train_challenger("svm", training);
    if (!kernel.model || job_was_stopped(training->job))
        return;
    g_auto(Candidate) blend = {};
    if (blend_is_promising(training->runs, best->held_out, kernel.held_out))
        blend = train_challenger(BLEND, training);
    keep_better(training->runs, best, &kernel);
    keep_better(training->runs, best, &blend);
}

static size_t count_steps(const Dataset *runs)
{
    size_t steps = 0;
    for (size_t index = 0; index < runs->count; index++)
        steps += runs->runs[index].length;
    return steps;
}

/* Samples of an automaton are short, and have plenty of both verdicts and no marker that patterns
 * can find. A program's traces all begin alike, and seldom repay a search among merges. */
static bool looks_like_automaton(const Dataset *runs, whyseq_scores patterns)
{
    bool begin_alike = true;
    Event first = NO_EVENT;
    for (const Run *run = runs->runs; run < runs->runs + runs->count; run++)
        if (run->length) {
            begin_alike &= first == NO_EVENT || first == run->events[0];
            first = run->events[0];
        }
    bool poorly_explained = 1 - patterns.accuracy >= (1 - patterns.baseline) / 3;
    return !begin_alike && count_steps(runs) <= LONGEST_SAMPLES * runs->count &&
           patterns.baseline <= MOST_ONE_SIDED && poorly_explained;
}

/* Returns whether an automaton is now the best. */
static bool try_merging(const Training *training, Candidate *best)
{
    whyseq_scores patterns = scores_of(training->runs, best->held_out);
    if (!looks_like_automaton(training->runs, patterns)) {
        g_auto(Candidate) probe = train_challenger(BRIEF_MERGING, training);
        return keep_better(training->runs, best, &probe);
    }
    /* Near the limit of what can be learned, leaving runs out spoils the search: so the automaton
     * needs no lead, and the patterns must show that they found something. */
    job_progress(training->job, "searching for an automaton", 0);
    g_auto(Candidate) searched = train_challenger("edsm", training);
    double bar = fmax(scores_of(training->runs, searched.held_out).accuracy, patterns.baseline);
    if (!searched.model || patterns.accuracy > bar + SOME_SKILL)
        return false;
    swap_candidates(best, &searched);
    return true;
}

static bool suits_kernels(const Dataset *runs)
{
    return runs->count <= MOST_RUNS_FOR_KERNELS &&
           alphabet_size(runs->alphabet) <= MOST_EVENTS_FOR_KERNELS &&
           count_steps(runs) <= MOST_STEPS_FOR_KERNELS;
}

static bool suits_merging(const Dataset *runs)
{
    return count_steps(runs) * alphabet_size(runs->alphabet) <= MOST_EDGES_FOR_MERGING;
}

static bool worth_challenging(const Training *training, const Candidate *best)
{
    whyseq_scores scores = scores_of(training->runs, best->held_out);
    return scores.runs > 0 && scores.f1 < GOOD_ENOUGH && !job_should_stop(training->job);
}

Model *failure_train(const Training *training, whyseq_error **error)
{
    g_auto(Candidate) best = train_candidate(PATTERNS, training, error);
    if (!best.model)
        return nullptr;
    bool merged = worth_challenging(training, &best) && suits_merging(training->runs) &&
                  try_merging(training, &best);
    if (!merged && worth_challenging(training, &best) && suits_kernels(training->runs))
        try_kernels(training, &best);
    if (training->held_out)
        memcpy(training->held_out, best.held_out, training->runs->count * sizeof(Judgement));
    return g_steal_pointer(&best.model);
}
