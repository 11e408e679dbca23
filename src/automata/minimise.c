/* Hopcroft's partition refinement. */
#include "automata/dfa.h"

/* A block's states are members[first] to members[end - 1]; the marked ones come first. */
typedef struct {
    uint32_t first, marked, end;
} Block;

typedef struct {
    uint32_t *members;
    uint32_t *positions; /* Of each state in `members`. */
    uint32_t *block_of;
    Block *blocks;
    uint32_t block_count;
    uint32_t *touched; /* Blocks with a marked state. */
    uint32_t touched_count;
} Partition;

static Partition partition_new(uint32_t state_count)
{
    Partition partition = {
        .members = g_new(uint32_t, state_count),
        .positions = g_new(uint32_t, state_count),
        .block_of = g_new0(uint32_t, state_count),
        .blocks = g_new(Block, state_count),
        .block_count = 1,
        .touched = g_new(uint32_t, state_count),
    };
    for (uint32_t state = 0; state < state_count; state++)
        partition.members[state] = partition.positions[state] = state;
    partition.blocks[0] = (Block){.end = state_count};
    return partition;
}

static void partition_clear(Partition *partition)
{
    g_free(partition->members);
    g_free(partition->positions);
    g_free(partition->block_of);
    g_free(partition->blocks);
    g_free(partition->touched);
}

/* `state` must not be marked already. */
static void mark(Partition *partition, uint32_t state)
{
    Block *block = &partition->blocks[partition->block_of[state]];
    if (!block->marked)
        partition->touched[partition->touched_count++] = partition->block_of[state];
    uint32_t target = block->first + block->marked++;
    uint32_t displaced = partition->members[target];
    partition->members[partition->positions[state]] = displaced;
    partition->positions[displaced] = partition->positions[state];
    partition->members[target] = state;
    partition->positions[state] = target;
}

/* Parts marked states from unmarked ones. The smaller part becomes the new block. */
static void split_marked(Partition *partition)
{
    while (partition->touched_count) {
        Block *block = &partition->blocks[partition->touched[--partition->touched_count]];
        uint32_t middle = block->first + block->marked;
        block->marked = 0;
        if (middle == block->end)
            continue;
        Block part = *block;
        if (middle - block->first <= block->end - middle)
            part.end = block->first = middle;
        else
            part.first = block->end = middle;
        for (uint32_t position = part.first; position < part.end; position++)
            partition->block_of[partition->members[position]] = partition->block_count;
        partition->blocks[partition->block_count++] = part;
    }
}

/* The states that lead to a state on an event, as linked lists. Entries are a state plus 1. */
typedef struct {
    uint32_t *first;   /* [event * state_count + target] */
    uint32_t *further; /* [event * state_count + source] */
} Sources;

static void list_sources(const Dfa *dfa, Sources sources)
{
    for (uint32_t state = 0; state < dfa->state_count; state++)
        for (size_t event = 0; event < dfa->event_count; event++) {
            uint32_t *first =
                &sources.first[event * dfa->state_count + dfa_step(dfa, state, event)];
            sources.further[event * dfa->state_count + state] = *first;
            *first = state + 1;
        }
}

static void refine(const Dfa *dfa, Sources sources, Partition *partition)
{
    for (int verdict = 0; verdict < WHYSEQ_VERDICT_COUNT; verdict++) {
        for (uint32_t state = 0; state < dfa->state_count; state++)
            if (dfa->verdicts[state] == verdict)
                mark(partition, state);
        split_marked(partition);
    }
    /* Every block but the first serves once as a splitter: the first is their complement. */
    g_autofree uint32_t *splitter = g_new(uint32_t, dfa->state_count);
    for (uint32_t index = 1; index < partition->block_count; index++) {
        Block block = partition->blocks[index];
        uint32_t size = block.end - block.first;
        memcpy(splitter, partition->members + block.first, size * sizeof *splitter);
        for (size_t event = 0; event < dfa->event_count; event++) {
            const uint32_t *first = sources.first + event * dfa->state_count;
            const uint32_t *further = sources.further + event * dfa->state_count;
            for (uint32_t member = 0; member < size; member++)
                for (uint32_t entry = first[splitter[member]]; entry; entry = further[entry - 1])
                    mark(partition, entry - 1);
            split_marked(partition);
        }
    }
}

/* `numbers` holds each block's state in `result` plus 1, or 0. */
static bool merge_traffic(const Dfa *dfa, const Partition *partition, const uint32_t *numbers,
                          Dfa *result, whyseq_error **error)
{
    if (!dfa_count_traffic(result, nullptr, 0, error))
        return false;
    for (size_t state = 0; state < dfa->state_count; state++) {
        size_t number = numbers[partition->block_of[state]];
        for (size_t event = 0; number && event < dfa->event_count; event++)
            result->traffic[(number - 1) * dfa->event_count + event] +=
                dfa->traffic[state * dfa->event_count + event];
    }
    return true;
}

/* One state for each block that the start reaches, in breadth-first order. */
static Dfa *quotient(const Dfa *dfa, const Partition *partition, whyseq_error **error)
{
    g_autoptr(Dfa) result = dfa_new(partition->block_count, dfa->event_count, error);
    if (!result)
        return nullptr;
    g_autofree uint32_t *numbers = g_new0(uint32_t, partition->block_count); /* Plus 1. */
    g_autofree uint32_t *originals = g_new(uint32_t, partition->block_count);
    uint32_t count = 1;
    originals[0] = dfa->start;
    numbers[partition->block_of[dfa->start]] = 1;
    for (size_t state = 0; state < count; state++) {
        result->verdicts[state] = dfa->verdicts[originals[state]];
        for (uint32_t event = 0; event < dfa->event_count; event++) {
            uint32_t target = dfa_step(dfa, originals[state], event);
            uint32_t *number = &numbers[partition->block_of[target]];
            if (!*number) {
                originals[count] = target;
                *number = ++count;
            }
            result->next[state * dfa->event_count + event] = *number - 1;
        }
    }
    result->state_count = count;
    if (dfa->traffic && !merge_traffic(dfa, partition, numbers, result, error))
        return nullptr;
    return g_steal_pointer(&result);
}

Dfa *dfa_minimise(const Dfa *dfa, whyseq_error **error)
{
    size_t edges = (size_t)dfa->state_count * dfa->event_count;
    g_autofree uint32_t *links =
        allocate_large(2 * edges + 1, sizeof *links, "minimising an automaton", error);
    if (!links)
        return nullptr;
    Sources sources = {links, links + edges};
    list_sources(dfa, sources);
    Partition partition = partition_new(dfa->state_count);
    refine(dfa, sources, &partition);
    Dfa *result = quotient(dfa, &partition, error);
    partition_clear(&partition);
    return result;
}
