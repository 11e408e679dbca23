#include "learn/regex/induce.h"

#include "automata/state_set.h"
#include "base/compare.h"

constexpr int SEEDS_IN_A_ROUND = 8;
constexpr int MOST_SEEDS_ALIKE = 3;
constexpr int MOST_BARREN_ROUNDS = 4;
/* Blocks matched at an effort of 1: a few seconds of one core. */
constexpr double WORK_LIMIT = 2e9;
constexpr int FEWEST_CLIMBS = 64;
/* With fewer bad runs, even an expression that explains just one is kept. */
constexpr int MANY_RUNS = 20;

/* Expressions that make hardly a mistake are taken first, as a loose one would hide them. */
static const double penalties[] = {4, 1};

typedef struct {
    Quest quest;
    GArray *chosen; /* Expression. */
    Bits *covered, *matched;
    StateSet tried; /* Hashes of seeds and, without `prune`, of the chosen expressions. */
    uint64_t work, work_limit;
    double least_worth;
    const Run *seeds[SEEDS_IN_A_ROUND];
    Candidate results[SEEDS_IN_A_ROUND];
    uint64_t seed_work[SEEDS_IN_A_ROUND];
} Induction;

static Run seed_part(const Run *run)
{
    return (Run){run->events, run->mark ? run->mark : run->length};
}

static int shorter_first(const void *first, const void *second)
{
    uint32_t left = seed_part(((const BadRun *)first)->run).length;
    uint32_t right = seed_part(((const BadRun *)second)->run).length;
    return COMPARE(left, right);
}

/* The shortest runs that nothing explains yet. Few of them are marked at the same event, as those
 * tend to climb to the same place. */
static size_t pick_seeds(Induction *induction)
{
    const GArray *bad_runs = induction->quest.corpus->bad_runs;
    size_t count = 0;
    for (guint index = 0; index < bad_runs->len && count < SEEDS_IN_A_ROUND; index++) {
        const BadRun *bad = &g_array_index(bad_runs, BadRun, index);
        Run part = seed_part(bad->run);
        bool fresh = part.length && !stream_holds(induction->covered, bad->lane, bad->end);
        size_t alike = 0;
        for (size_t other = 0; fresh && bad->run->mark && other < count; other++) {
            Run taken = seed_part(induction->seeds[other]);
            alike += taken.events[taken.length - 1] == part.events[part.length - 1];
        }
        if (!fresh || alike >= MOST_SEEDS_ALIKE)
            continue;
        uint64_t hash = run_hash(&part);
        if (state_set_add_new(&induction->tried, &hash))
            induction->seeds[count++] = bad->run;
    }
    return count;
}

static void climb_from_seed(void *context, size_t index, [[maybe_unused]] int worker)
{
    Induction *induction = context;
    uint64_t work = 0;
    Expression seed = seed_from_run(induction->seeds[index], &induction->quest, &work);
    induction->results[index] = climb(&seed, &induction->quest, &work);
    induction->seed_work[index] = work;
}

static void cover(Induction *induction, const Expression *expression)
{
    const Corpus *corpus = induction->quest.corpus;
    corpus_match(corpus, expression, induction->matched);
    for (size_t block = 0; block < corpus->block_count; block++)
        for (int lane = 0; lane < LANES; lane++)
            induction->covered[block].lanes[lane] |= induction->matched[block].lanes[lane];
}

/* Takes the worthiest result for as long as one adds enough to those already chosen. */
static void choose_worthy(Induction *induction, size_t count)
{
    for (size_t taken = 0; taken < count; taken++) {
        Candidate *best = induction->results;
        for (size_t index = 0; index < count; index++) {
            Candidate *result = &induction->results[index];
            candidate_measure(result, &induction->quest, induction->matched);
            best = result->worth > best->worth ? result : best;
        }
        if (best->worth <= induction->least_worth)
            return;
        g_array_append_val(induction->chosen, best->expression);
        cover(induction, &best->expression);
    }
}

/* As Figure 2 does, but for duplicates. */
static void choose_all(Induction *induction, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        const Expression *expression = &induction->results[index].expression;
        uint64_t hash = expression_hash(expression);
        if (state_set_add_new(&induction->tried, &hash))
            g_array_append_val(induction->chosen, *expression);
    }
}

static bool may_go_on(const Induction *induction)
{
    return induction->work < induction->work_limit && !job_should_stop(induction->quest.job);
}

static void cover_bad_runs(Induction *induction)
{
    bool prune = induction->quest.options->prune;
    state_set_clear(&induction->tried);
    for (int barren = 0; barren < MOST_BARREN_ROUNDS && may_go_on(induction);) {
        guint before = induction->chosen->len;
        size_t count = pick_seeds(induction);
        if (!count || before + count > MOST_EXPRESSIONS)
            return;
        parallel_for(induction->quest.job->threads, count, climb_from_seed, induction);
        for (size_t index = 0; index < count; index++)
            induction->work += induction->seed_work[index];
        (prune ? choose_worthy : choose_all)(induction, count);
        barren = prune && induction->chosen->len == before ? barren + 1 : 0;
        job_progress(induction->quest.job, "climbing",
                     MIN(1, (double)induction->work / induction->work_limit));
    }
}

/* Judges each expression by what it adds to all the others: climbs on from it, or drops it. */
static void prune(Induction *induction)
{
    GArray *chosen = induction->chosen;
    const Corpus *corpus = induction->quest.corpus;
    for (guint index = chosen->len; index-- > 0 && !job_should_stop(induction->quest.job);) {
        memset(induction->covered, 0, corpus->block_count * sizeof(Bits));
        for (guint other = 0; other < chosen->len; other++)
            if (other != index)
                cover(induction, &g_array_index(chosen, Expression, other));
        Candidate candidate = {g_array_index(chosen, Expression, index)};
        candidate_measure(&candidate, &induction->quest, induction->matched);
        if (candidate.worth > induction->least_worth && may_go_on(induction))
            candidate = climb(&candidate.expression, &induction->quest, &induction->work);
        if (candidate.worth > induction->least_worth)
            g_array_index(chosen, Expression, index) = candidate.expression;
        else
            g_array_remove_index(chosen, index);
    }
}

static void search(Induction *induction, uint64_t work_limit)
{
    if (!induction->quest.options->prune) {
        induction->work_limit = work_limit;
        cover_bad_runs(induction);
        return;
    }
    for (size_t pass = 0; pass < G_N_ELEMENTS(penalties); pass++) {
        induction->quest.penalty = penalties[pass];
        induction->work_limit = work_limit / (G_N_ELEMENTS(penalties) + 1) * (pass + 1);
        cover_bad_runs(induction);
    }
    induction->work_limit = work_limit;
    prune(induction);
}

GArray *induce_expressions(const Dataset *runs, whyseq_verdict verdict, const RegexOptions *options,
                           const Job *job, whyseq_error **error)
{
    size_t counts[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(runs, counts);
    if (!counts[verdict])
        return g_array_new(false, false, sizeof(Expression));
    g_autoptr(Corpus) corpus = corpus_new(runs, verdict, options->prefixes, error);
    if (!corpus)
        return nullptr;
    if (corpus->left_out)
        job_note(
            job,
            "regex has no room for %zu of the %zu runs in its search; they count only as evidence",
            corpus->left_out, runs->count);
    g_array_sort(corpus->bad_runs, shorter_first);
    g_autofree Bits *covered = g_new0(Bits, corpus->block_count);
    g_autofree Bits *matched = g_new(Bits, corpus->block_count);
    uint64_t work_limit = WORK_LIMIT * options->effort;
    Induction induction = {
        .quest = {.corpus = corpus,
                  .options = options,
                  .job = job,
                  .covered = covered,
                  .penalty = 1,
                  .work_limit = work_limit / FEWEST_CLIMBS},
        .chosen = g_array_new(false, false, sizeof(Expression)),
        .covered = covered,
        .matched = matched,
        .tried = {sizeof(uint64_t)},
        .least_worth = corpus->bad_runs->len < MANY_RUNS ? 0 : 1,
    };
    search(&induction, work_limit);
    state_set_clear(&induction.tried);
    return induction.chosen;
}
