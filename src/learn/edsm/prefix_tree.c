#include "learn/edsm/prefix_tree.h"

/* Up to this many events, every node has a row. */
constexpr int TINY_ALPHABET = 4;
constexpr int STATE_EDGE_LIMIT = 1 << 22;
constexpr unsigned NODE_LIMIT = 500'000'000U; /* So that 32 bits can number the cells. */

/* Marked failures count as stops only if every failing run is marked. */
static bool failures_stop_runs(const Dataset *runs)
{
    bool any = false;
    for (const Run *run = runs->runs; run < runs->runs + runs->count; run++) {
        if (run->verdict == WHYSEQ_FAIL && !run->mark)
            return false;
        any |= run->verdict == WHYSEQ_FAIL;
    }
    return any;
}

static uint32_t common_length(const CutRun *left, const CutRun *right)
{
    uint32_t length = 0;
    while (length < MIN(left->length, right->length) &&
           left->events[length] == right->events[length])
        length++;
    return length;
}

/* Descending, so that a new child always belongs at the head of its list. */
static int compare_runs(const void *one, const void *other)
{
    const CutRun *left = one, *right = other;
    uint32_t shared = common_length(left, right);
    if (shared == left->length || shared == right->length)
        return (int)right->length - (int)left->length;
    return right->events[shared] - left->events[shared];
}

static CutRun *cut_and_sort(const Dataset *runs, bool failures_stop)
{
    CutRun *cut = g_new(CutRun, runs->count + 1);
    for (size_t index = 0; index < runs->count; index++) {
        const Run *run = &runs->runs[index];
        bool marked = run->mark && (run->verdict == WHYSEQ_BLOCKED || failures_stop);
        cut[index] = (CutRun){run->events, marked ? run->mark : run->length, run->verdict, marked};
    }
    qsort(cut, runs->count, sizeof *cut, compare_runs);
    return cut;
}

static bool allocate_nodes(PrefixTree *tree, whyseq_error **error)
{
    size_t count = tree->node_count;
    size_t listed = tree->first_listed < count ? count : 0;
    size_t row_cells = (size_t)tree->first_listed * tree->event_count;
    tree->memory_size = 2 * count + 2 * listed + row_cells + (listed + 1) / 2;
    tree->memory = allocate_large(tree->memory_size, sizeof(uint32_t), "the prefix tree", error);
    if (!tree->memory)
        return false;
    tree->votes = (Votes *)tree->memory;
    tree->weights = tree->memory + count;
    tree->rows = tree->weights + count;
    tree->first_child = tree->rows + row_cells;
    tree->next_sibling = tree->first_child + listed;
    tree->events = (Event *)(tree->next_sibling + listed);
    return true;
}

typedef struct {
    PrefixTree *tree;
    uint32_t unused_node;
} Builder;

static uint32_t enter_child(Builder *builder, uint32_t parent, Event event)
{
    PrefixTree *tree = builder->tree;
    bool has_row = parent < tree->first_listed;
    uint32_t *link = has_row ? &prefix_tree_row(tree, parent)[event] : &tree->first_child[parent];
    if (*link != NO_NODE && (has_row || tree->events[*link] == event))
        return *link;
    uint32_t child = builder->unused_node++;
    if (child >= tree->first_listed) {
        tree->events[child] = event;
        tree->next_sibling[child] = *link;
    }
    return *link = child;
}

static void vote(PrefixTree *tree, uint32_t node, int kind, bool in_favour)
{
    int16_t *votes = &tree->votes[node].of[kind];
    *votes = add_votes(*votes, in_favour ? 1 : -1);
}

static void add_run(Builder *builder, const CutRun *run, bool distinct)
{
    PrefixTree *tree = builder->tree;
    bool blocked = run->verdict == WHYSEQ_BLOCKED;
    bool stops = blocked || run->marked;
    /* An unmarked blocked run may have stopped anywhere. */
    bool goes_on = tree->has_stops && (!blocked || run->marked);
    uint32_t node = ROOT;
    for (uint32_t index = 0; index < run->length; index++) {
        if (goes_on)
            vote(tree, node, VOTE_STOP, false);
        node = enter_child(builder, node, run->events[index]);
        tree->weights[node] += distinct;
    }
    if (tree->has_stops)
        vote(tree, node, VOTE_STOP, stops);
    if (tree->failures_stop ? stops : !blocked)
        vote(tree, node, VOTE_BAD, run->verdict == WHYSEQ_FAIL);
}

bool prefix_tree_grow(PrefixTree *tree, whyseq_error **error)
{
    if (!allocate_nodes(tree, error))
        return false;
    Builder builder = {tree, tree->first_plain};
    for (const CutRun *run = tree->runs; run < tree->runs + tree->run_count; run++)
        add_run(&builder, run, run == tree->runs || compare_runs(run - 1, run));
    return true;
}

/* The nodes are not kept: a search that ends greedily then never holds two trees. */
static bool count_voters(PrefixTree *tree, whyseq_error **error)
{
    PrefixTree grown = *tree;
    if (!prefix_tree_grow(&grown, error))
        return false;
    for (uint32_t node = ROOT; node < tree->node_count; node++)
        for (int kind = 0; kind < VOTE_KINDS; kind++) {
            tree->nodes_for[kind] += grown.votes[node].of[kind] > 0;
            tree->nodes_against[kind] += grown.votes[node].of[kind] < 0;
        }
    g_free(grown.memory);
    return true;
}

bool prefix_tree_plan(PrefixTree *tree, const Dataset *runs, size_t state_limit,
                      whyseq_error **error)
{
    size_t event_count = alphabet_size(runs->alphabet), plain_count = 0;
    *tree = (PrefixTree){.event_count = event_count,
                         .failures_stop = failures_stop_runs(runs),
                         .run_count = runs->count};
    const CutRun *cut = tree->runs = cut_and_sort(runs, tree->failures_stop);
    for (size_t index = 0; index < runs->count; index++) {
        plain_count +=
            cut[index].length - (index ? common_length(&cut[index - 1], &cut[index]) : 0);
        tree->has_stops |= cut[index].verdict == WHYSEQ_BLOCKED || cut[index].marked;
    }
    if (plain_count > NODE_LIMIT)
        return fail(error, WHYSEQ_ERROR_LIMIT,
                    "edsm takes at most %u distinct prefixes: learn from fewer runs", NODE_LIMIT);
    state_limit = MIN(state_limit, MIN(plain_count + 1, STATE_EDGE_LIMIT / MAX(event_count, 1)));
    tree->first_plain = ROOT + state_limit;
    tree->node_count = tree->first_plain + plain_count;
    tree->first_listed = event_count <= TINY_ALPHABET ? tree->node_count : tree->first_plain;
    return count_voters(tree, error);
}

bool prefix_tree_copy(PrefixTree *copy, const PrefixTree *tree, whyseq_error **error)
{
    *copy = *tree;
    if (!tree->memory)
        return prefix_tree_grow(copy, error);
    if (!allocate_nodes(copy, error))
        return false;
    memcpy(copy->memory, tree->memory, tree->memory_size * sizeof *tree->memory);
    return true;
}

void prefix_tree_clear(PrefixTree *tree)
{
    g_free(tree->memory);
    g_free(tree->runs);
}
