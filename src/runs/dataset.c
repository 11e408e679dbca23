#include "runs/dataset.h"

enum {
    SMALLEST_CHUNK = 1 << 12,
    LARGEST_CHUNK = 1 << 22
};

/* Events and text live in chunks that never move, so runs can point into them. */
struct DatasetStorage {
    size_t run_capacity;
    bool owns_alphabet;
    GPtrArray *chunks;
    size_t chunk_size, chunk_used; /* Of the last chunk. */
    const char *last_file;
};

static Dataset *dataset_with(Alphabet *alphabet, bool owns_alphabet)
{
    Dataset *dataset = g_new0(Dataset, 1);
    dataset->alphabet = alphabet;
    dataset->storage = g_new0(DatasetStorage, 1);
    dataset->storage->owns_alphabet = owns_alphabet;
    dataset->storage->chunks = g_ptr_array_new_with_free_func(g_free);
    return dataset;
}

whyseq_runs *whyseq_runs_new(void)
{
    return dataset_with(alphabet_new(), true);
}

Dataset *dataset_new(const Alphabet *alphabet)
{
    return dataset_with(alphabet_copy(alphabet), true);
}

Dataset *dataset_view(const Dataset *source)
{
    return dataset_with(source->alphabet, false);
}

void whyseq_runs_free(whyseq_runs *runs)
{
    if (!runs)
        return;
    if (runs->storage->owns_alphabet)
        alphabet_free(runs->alphabet);
    g_ptr_array_unref(runs->storage->chunks);
    g_free(runs->storage);
    g_free(runs->runs);
    g_free(runs);
}

Alphabet *dataset_release_alphabet(Dataset *dataset)
{
    dataset->storage->owns_alphabet = false;
    return dataset->alphabet;
}

void dataset_clear(Dataset *dataset)
{
    DatasetStorage *storage = dataset->storage;
    if (storage->chunks->len > 1)
        g_ptr_array_remove_range(storage->chunks, 0, storage->chunks->len - 1);
    storage->chunk_used = 0;
    storage->last_file = nullptr;
    dataset->count = 0;
}

static void *take_bytes(DatasetStorage *storage, size_t size, whyseq_error **error)
{
    size += size % sizeof(Event);
    if (storage->chunk_used + size >= storage->chunk_size) {
        size_t usual = CLAMP(2 * storage->chunk_size, SMALLEST_CHUNK, LARGEST_CHUNK);
        void *chunk = allocate_large(MAX(size, usual), 1, "the runs", error);
        if (!chunk)
            return nullptr;
        g_ptr_array_add(storage->chunks, chunk);
        storage->chunk_size = MAX(size, usual);
        storage->chunk_used = 0;
    }
    char *bytes = (char *)storage->chunks->pdata[storage->chunks->len - 1] + storage->chunk_used;
    storage->chunk_used += size;
    return bytes;
}

static bool keep_text(DatasetStorage *storage, const char **text, whyseq_error **error)
{
    size_t size = strlen(*text) + 1;
    char *copy = take_bytes(storage, size, error);
    if (copy)
        *text = memcpy(copy, *text, size);
    return copy;
}

Event *dataset_take_room(Dataset *dataset, size_t event_count, whyseq_error **error)
{
    return take_bytes(dataset->storage, event_count * sizeof(Event), error);
}

bool dataset_keep_file_name(Dataset *dataset, const char **file, whyseq_error **error)
{
    DatasetStorage *storage = dataset->storage;
    if (!storage->last_file || strcmp(storage->last_file, *file) != 0) {
        if (!keep_text(storage, file, error))
            return false;
        storage->last_file = *file;
    }
    *file = storage->last_file;
    return true;
}

static size_t grown_capacity(const Dataset *dataset)
{
    return MAX(16, 2 * dataset->storage->run_capacity);
}

void dataset_borrow(Dataset *view, const Run *run)
{
    if (view->count == view->storage->run_capacity) {
        view->storage->run_capacity = grown_capacity(view);
        view->runs = g_renew(Run, view->runs, view->storage->run_capacity);
    }
    view->runs[view->count++] = *run;
}

Run *dataset_reserve_runs(Dataset *dataset, size_t extra, whyseq_error **error)
{
    if (dataset->count + extra > dataset->storage->run_capacity) {
        size_t capacity = MAX(grown_capacity(dataset), dataset->count + extra);
        Run *runs = g_try_renew(Run, dataset->runs, capacity);
        if (!runs) {
            fail(error, WHYSEQ_ERROR_LIMIT, "not enough memory for more than %zu runs",
                 dataset->count);
            return nullptr;
        }
        dataset->runs = runs;
        dataset->storage->run_capacity = capacity;
    }
    return &dataset->runs[dataset->count];
}

bool run_check_length(size_t length, whyseq_error **error)
{
    return length <= WHYSEQ_MAX_RUN_LENGTH ||
           fail(error, WHYSEQ_ERROR_LIMIT,
                "the run is past the limit of 100 million events; split it or keep fewer events");
}

static bool check_run(const Run *run, whyseq_error **error)
{
    if (run->mark > run->length)
        return fail(error, WHYSEQ_ERROR_INPUT, "step %u is marked, but the run has %u steps",
                    run->mark, run->length);
    if (run->mark && run->verdict == WHYSEQ_PASS)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "a passing run cannot have a marked step; remove the ! or change the verdict");
    if (run->id && !g_utf8_validate(run->id, -1, nullptr))
        return fail_not_text(run->id, strlen(run->id), error);
    if (run->id && strlen(run->id) > WHYSEQ_MAX_NAME_BYTES)
        return fail(error, WHYSEQ_ERROR_LIMIT, "the run's id is over the limit of 4 KiB");
    return run_check_length(run->length, error);
}

/* Adds a run like `run` and returns the room for its events. */
static Event *add_unfilled(Dataset *dataset, const Run *run, whyseq_error **error)
{
    DatasetStorage *storage = dataset->storage;
    Run *copy = check_run(run, error) ? dataset_reserve_runs(dataset, 1, error) : nullptr;
    if (!copy)
        return nullptr;
    *copy = *run;
    if ((copy->id && !keep_text(storage, &copy->id, error)) ||
        (copy->file && !dataset_keep_file_name(dataset, &copy->file, error)))
        return nullptr;
    Event *events = dataset_take_room(dataset, run->length, error);
    copy->events = events;
    if (!copy->line)
        copy->line = dataset->count + 1;
    dataset->count += events != nullptr;
    return events;
}

bool dataset_add(Dataset *dataset, const Run *run, whyseq_error **error)
{
    Event *events = add_unfilled(dataset, run, error);
    if (events && run->length)
        memcpy(events, run->events, run->length * sizeof(Event));
    return events;
}

bool dataset_add_all(Dataset *dataset, const Dataset *source, whyseq_error **error)
{
    if (source->count && !dataset_reserve_runs(dataset, source->count, error))
        return false;
    g_autofree Event *map = alphabet_map(source->alphabet, dataset->alphabet);
    for (size_t index = 0; index < source->count; index++) {
        const Run *run = &source->runs[index];
        Event *events = add_unfilled(dataset, run, error);
        if (!events)
            return false;
        for (uint32_t step = 0; step < run->length; step++) {
            Event event = run->events[step];
            if (map[event] == NO_EVENT) {
                const char *name = alphabet_name(source->alphabet, event);
                map[event] = alphabet_add(dataset->alphabet, name, strlen(name), error);
            }
            if ((events[step] = map[event]) == NO_EVENT) {
                dataset->count--;
                return false;
            }
        }
    }
    return true;
}

Dataset *dataset_unblocked(const Dataset *source)
{
    Dataset *view = dataset_view(source);
    for (size_t index = 0; index < source->count; index++)
        if (source->runs[index].verdict != WHYSEQ_BLOCKED)
            dataset_borrow(view, &source->runs[index]);
    return view;
}

bool dataset_check_not_empty(const Dataset *dataset, whyseq_error **error)
{
    return dataset->count > 0 || fail(error, WHYSEQ_ERROR_INPUT,
                                      "there are no runs: the input is empty; give one run a line, "
                                      "as in 'pass: open save'");
}

void dataset_count_verdicts(const Dataset *dataset, size_t counts[WHYSEQ_VERDICT_COUNT])
{
    memset(counts, 0, WHYSEQ_VERDICT_COUNT * sizeof *counts);
    for (size_t index = 0; index < dataset->count; index++)
        counts[dataset->runs[index].verdict]++;
}

whyseq_verdict dataset_bad_verdict(const Dataset *dataset)
{
    size_t counts[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(dataset, counts);
    return counts[WHYSEQ_BLOCKED] > counts[WHYSEQ_FAIL] ? WHYSEQ_BLOCKED : WHYSEQ_FAIL;
}
