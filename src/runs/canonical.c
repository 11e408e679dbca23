/* An order of runs and events that does not depend on the input's. Declared in dataset.h. */
#include "base/compare.h"
#include "runs/dataset.h"

typedef struct {
    uint64_t hash;
    const Run *run;
} HashedRun;

static int compare_hashed(const void *left_item, const void *right_item)
{
    const HashedRun *left = left_item, *right = right_item;
    if (left->hash != right->hash)
        return COMPARE(left->hash, right->hash);
    if (left->run->verdict != right->run->verdict)
        return COMPARE(left->run->verdict, right->run->verdict);
    if (left->run->mark != right->run->mark)
        return COMPARE(left->run->mark, right->run->mark);
    return COMPARE(left->run, right->run);
}

void dataset_sort(Dataset *dataset)
{
    if (dataset->count == 0)
        return;
    Run *runs = dataset->runs;
    g_autofree HashedRun *order = g_new(HashedRun, dataset->count);
    for (size_t index = 0; index < dataset->count; index++)
        order[index] = (HashedRun){run_hash(&runs[index]), &runs[index]};
    qsort(order, dataset->count, sizeof *order, compare_hashed);
    /* In place, one cycle of the permutation at a time. */
    for (size_t first = 0; first < dataset->count; first++) {
        Run displaced = runs[first];
        for (size_t index = first; order[index].run;) {
            size_t source = (size_t)(order[index].run - runs);
            order[index].run = nullptr;
            runs[index] = source == first ? displaced : runs[source];
            index = source;
        }
    }
}

size_t dataset_group_end(const Dataset *dataset, size_t first)
{
    size_t end = first + 1;
    while (end < dataset->count && run_same_events(&dataset->runs[first], &dataset->runs[end]))
        end++;
    return end;
}

static Alphabet *sorted_events_of(const Dataset *dataset)
{
    size_t event_count = alphabet_size(dataset->alphabet);
    g_autofree bool *used = g_new0(bool, event_count);
    for (size_t index = 0; index < dataset->count; index++)
        for (uint32_t step = 0; step < dataset->runs[index].length; step++)
            used[dataset->runs[index].events[step]] = true;
    g_autoptr(Alphabet) alphabet = alphabet_new();
    for (size_t event = 0; event < event_count; event++) {
        const char *name = alphabet_name(dataset->alphabet, (Event)event);
        if (used[event])
            alphabet_add(alphabet, name, strlen(name), nullptr);
    }
    return alphabet_sorted(alphabet);
}

static Dataset *copy_labelled(const Dataset *dataset, whyseq_error **error)
{
    g_autoptr(Dataset) labelled = dataset_view(dataset);
    if (!dataset_reserve_runs(labelled, dataset->count + 1, error))
        return nullptr;
    for (size_t index = 0; index < dataset->count; index++)
        if (dataset->runs[index].verdict != WHYSEQ_UNKNOWN)
            dataset_borrow(labelled, &dataset->runs[index]);
    g_autoptr(Alphabet) alphabet = sorted_events_of(labelled);
    g_autoptr(Dataset) copy = dataset_new(alphabet);
    return dataset_add_all(copy, labelled, error) ? g_steal_pointer(&copy) : nullptr;
}

Dataset *dataset_canonical(const Dataset *dataset, whyseq_error **error)
{
    Dataset *canonical = copy_labelled(dataset, error);
    if (canonical)
        dataset_sort(canonical);
    return canonical;
}
