#include "runs/split.h"

#include "base/compare.h"
#include "base/random.h"

typedef struct {
    uint64_t key; /* Equal for identical runs, and otherwise random. */
    size_t index;
} Ticket;

static int compare_tickets(const void *left_item, const void *right_item)
{
    const Ticket *left = left_item, *right = right_item;
    return COMPARE(left->key, right->key);
}

/* The fold with the fewest runs of `verdict`; among those, the one with the fewest runs. */
static unsigned emptiest_fold(size_t (*filled)[WHYSEQ_VERDICT_COUNT + 1], unsigned fold_count,
                              whyseq_verdict verdict)
{
    unsigned best = 0;
    for (unsigned fold = 1; fold < fold_count; fold++)
        if (filled[fold][verdict] < filled[best][verdict] ||
            (filled[fold][verdict] == filled[best][verdict] &&
             filled[fold][WHYSEQ_VERDICT_COUNT] < filled[best][WHYSEQ_VERDICT_COUNT]))
            best = fold;
    return best;
}

uint8_t *split_into_folds(const Dataset *dataset, unsigned fold_count, uint64_t seed)
{
    g_autofree Ticket *tickets = g_new(Ticket, dataset->count + 1);
    for (size_t index = 0; index < dataset->count; index++)
        tickets[index] = (Ticket){random_new(seed, run_hash(&dataset->runs[index])).state, index};
    qsort(tickets, dataset->count, sizeof *tickets, compare_tickets);

    uint8_t *folds = g_new(uint8_t, dataset->count + 1);
    size_t filled[UINT8_MAX][WHYSEQ_VERDICT_COUNT + 1] = {}; /* By verdict, then in all. */
    for (size_t first = 0, end = 0; first < dataset->count; first = end) {
        whyseq_verdict worst = WHYSEQ_UNKNOWN;
        for (; end < dataset->count && tickets[end].key == tickets[first].key; end++)
            worst = MAX(worst, dataset->runs[tickets[end].index].verdict);
        unsigned fold = emptiest_fold(filled, fold_count, worst);
        for (size_t ticket = first; ticket < end; ticket++) {
            folds[tickets[ticket].index] = (uint8_t)fold;
            filled[fold][dataset->runs[tickets[ticket].index].verdict]++;
            filled[fold][WHYSEQ_VERDICT_COUNT]++;
        }
    }
    return folds;
}

static Dataset *select_runs(const Dataset *dataset, const uint8_t *folds, unsigned fold,
                            bool inside)
{
    Dataset *view = dataset_view(dataset);
    size_t count = 0;
    for (size_t index = 0; index < dataset->count; index++)
        count += (folds[index] == fold) == inside;
    dataset_reserve_runs(view, count, nullptr);
    for (size_t index = 0; index < dataset->count; index++)
        if ((folds[index] == fold) == inside)
            dataset_borrow(view, &dataset->runs[index]);
    return view;
}

Dataset *split_inside(const Dataset *dataset, const uint8_t *folds, unsigned fold)
{
    return select_runs(dataset, folds, fold, true);
}

Dataset *split_outside(const Dataset *dataset, const uint8_t *folds, unsigned fold)
{
    return select_runs(dataset, folds, fold, false);
}
