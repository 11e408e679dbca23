/* An order of runs and events that does not depend on the input's. Declared in dataset.h. */
#include "runs/dataset.h"

typedef struct {
    uint64_t hash;
    const Run *run;
} HashedRun;

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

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
    g_autofree Run *unsorted = g_memdup2(dataset->runs, dataset->count * sizeof(Run));
    g_autofree HashedRun *order = g_new(HashedRun, dataset->count);
    for (size_t index = 0; index < dataset->count; index++)
        order[index] = (HashedRun){run_hash(&unsorted[index]), &unsorted[index]};
    qsort(order, dataset->count, sizeof *order, compare_hashed);
    for (size_t index = 0; index < dataset->count; index++)
        dataset->runs[index] = *order[index].run;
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
            alphabet_add(alphabet, name, strlen(name), NULL);
    }
    return alphabet_sorted(alphabet);
}

Dataset *dataset_canonical(const Dataset *dataset, whyseq_error **error)
{
    g_autoptr(Dataset) labelled = dataset_view(dataset);
    for (size_t index = 0; index < dataset->count; index++)
        if (dataset->runs[index].verdict != WHYSEQ_UNKNOWN)
            dataset_borrow(labelled, &dataset->runs[index]);
    g_autoptr(Alphabet) alphabet = sorted_events_of(labelled);
    g_autoptr(Dataset) canonical = dataset_new(alphabet);
    if (!dataset_add_all(canonical, labelled, error))
        return NULL;
    dataset_sort(canonical);
    return g_steal_pointer(&canonical);
}
