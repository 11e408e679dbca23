#include "suite/reduce.h"

#include <math.h>

#include "base/compare.h"

/* Two steps that undo each other can only go together. Short runs try every pair. */
constexpr int MOST_STEPS_FOR_PAIRS = 12;
constexpr int PAIRS = 0; /* In place of the size of a round's cuts. */
constexpr int MOST_RANKING_STEPS = 10'000'000;

/* Leaves out `size` steps at each of two places, which may be the same. */
typedef struct {
    uint32_t first, second, size;
    float promise;
} Cut;

/* One round of cuts, all placed by the run as it was when the round began. */
typedef struct {
    const Reduction *reduction;
    const Event *events;
    uint32_t length;
    bool *gone;
    Run *bad; /* The best so far. */
    Event *bad_events;
} Round;

bool same_trouble(const Run *run, const Run *bad)
{
    if (run->verdict != bad->verdict)
        return false;
    return !bad->mark || (run->mark && run->events[run->mark - 1] == bad->events[bad->mark - 1]);
}

static bool is_cut(Cut cut, uint32_t position)
{
    return position - cut.first < cut.size || position - cut.second < cut.size;
}

static Run apply_cut(const Round *round, Cut cut, Event *events)
{
    Run run = {events};
    for (uint32_t position = 0; position < round->length; position++)
        if (!round->gone[position] && !is_cut(cut, position))
            events[run.length++] = round->events[position];
    return run;
}

static void accept_cut(Round *round, Cut cut, const Run *run)
{
    uint32_t length = run->mark ? run->mark : run->length, kept = 0;
    for (uint32_t position = 0; position < round->length; position++) {
        round->gone[position] |= is_cut(cut, position) || kept == length;
        kept += !round->gone[position];
    }
    memcpy(round->bad_events, run->events, length * sizeof(Event));
    round->bad->length = length;
    round->bad->mark = run->mark;
}

/* Gives the run the guide's verdict and step. Returns its score. */
static float foresee(const Reduction *reduction, Run *run)
{
    g_autoptr(Dataset) view = dataset_view(reduction->source);
    dataset_borrow(view, run);
    Judgement judgement;
    trained_judge(reduction->guide, view, 1, &judgement);
    run->verdict = judgement.verdict;
    run->mark = verdict_is_bad(judgement.verdict) ? judgement.step : 0;
    return isnan(judgement.score) ? 0 : judgement.score;
}

static int compare_promise(const void *left, const void *right)
{
    return COMPARE(((const Cut *)right)->promise, ((const Cut *)left)->promise);
}

static void rank_cuts(const Round *round, GArray *cuts)
{
    if (!round->reduction->guide || (size_t)cuts->len * round->length > MOST_RANKING_STEPS)
        return;
    g_autofree Event *events = g_new(Event, round->length);
    for (uint32_t index = 0; index < cuts->len; index++) {
        Cut *cut = &g_array_index(cuts, Cut, index);
        Run run = apply_cut(round, *cut, events);
        cut->promise = foresee(round->reduction, &run);
        cut->promise += (float)same_trouble(&run, round->bad);
    }
    g_array_sort(cuts, compare_promise);
}

/* Tests a batch from the same run and takes the first that works; those after it are cut anew. */
static bool try_cuts(Round *round, const GArray *cuts)
{
    const Reduction *reduction = round->reduction;
    g_autofree Event *events = g_new(Event, reduction->batch * round->length);
    g_autofree Run *runs = g_new(Run, reduction->batch);
    for (uint32_t next = 0; next < cuts->len;) {
        const Cut *batch = &g_array_index(cuts, Cut, next);
        size_t count = MIN(reduction->batch, cuts->len - next);
        for (size_t index = 0; index < count; index++)
            runs[index] = apply_cut(round, batch[index], events + index * round->length);
        if (!reduction->test(reduction->context, runs, count))
            return false;
        for (size_t index = 0; index < count; index++) {
            next++;
            if (runs[index].length < round->bad->length && same_trouble(&runs[index], round->bad)) {
                accept_cut(round, batch[index], &runs[index]);
                break;
            }
        }
    }
    return true;
}

/* Cuts pieces of `size` steps, or PAIRS of steps. A marked step is the last, and stays. */
static bool run_round(const Reduction *reduction, Event *events, Run *bad, uint32_t size)
{
    g_autofree Event *before = g_memdup2(events, bad->length * sizeof *events);
    g_autofree bool *gone = g_new0(bool, bad->length);
    Round round = {.reduction = reduction,
                   .events = before,
                   .length = bad->length,
                   .gone = gone,
                   .bad = bad,
                   .bad_events = events};
    g_autoptr(GArray) cuts = g_array_new(false, false, sizeof(Cut));
    uint32_t loose = bad->length - (bad->mark > 0);
    for (uint32_t first = 0; first < loose; first += MAX(size, 1)) {
        if (size != PAIRS)
            g_array_append_vals(cuts, &(Cut){first, first, MIN(size, loose - first)}, 1);
        for (uint32_t second = first + 1; size == PAIRS && second < loose; second++)
            g_array_append_vals(cuts, &(Cut){first, second, 1}, 1);
    }
    rank_cuts(&round, cuts);
    return try_cuts(&round, cuts);
}

bool reduce_run(const Reduction *reduction, Event *events, Run *bad)
{
    if (bad->mark)
        bad->length = bad->mark;
    for (uint32_t size = bad->length; size > 1; size = (MIN(size, bad->length) + 1) / 2)
        if (!run_round(reduction, events, bad, size))
            return false;
    for (uint32_t before = UINT32_MAX; bad->length < before;) {
        before = bad->length;
        if (!run_round(reduction, events, bad, 1) ||
            (bad->length == before && before <= MOST_STEPS_FOR_PAIRS &&
             !run_round(reduction, events, bad, PAIRS)))
            return false;
    }
    return true;
}

typedef struct {
    const Reduction *reduction;
    size_t steps;
} Rehearsal;

static bool test_by_guide(void *context, Run *runs, [[maybe_unused]] size_t count)
{
    Rehearsal *rehearsal = context;
    foresee(rehearsal->reduction, runs);
    rehearsal->steps += runs->length;
    return rehearsal->steps <= MOST_RANKING_STEPS;
}

void reduce_by_guide(const Reduction *reduction, Event *events, Run *bad)
{
    Rehearsal rehearsal = {reduction};
    reduce_run(
        &(Reduction){
            .test = test_by_guide, .context = &rehearsal, .batch = 1, .source = reduction->source},
        events, bad);
}
