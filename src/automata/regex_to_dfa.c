/* Thompson's construction, explored a set of nodes at a time. */
#include "automata/machine.h"
#include "automata/regex.h"

/* With `events` it reads one of them and goes to next[0]; otherwise it forks at once. */
typedef struct {
    const Regex *events;
    uint32_t next[2];
} Node;

constexpr int FINAL_NODE = 0;

/* A state is a bit for each node. */
typedef struct {
    GArray *nodes;
    size_t word_count;
    uint64_t *before;  /* Scratch: a state. */
    uint32_t *pending; /* Scratch: a stack. */
} Nfa;

static uint32_t add_node(GArray *nodes, Node node)
{
    g_array_append_val(nodes, node);
    return nodes->len - 1;
}

/* Returns the node that matches `regex` and then goes on to `next`. */
static uint32_t compile(GArray *nodes, const Regex *regex, uint32_t next)
{
    switch (regex->kind) {
    case REGEX_EVENTS:
        return add_node(nodes, (Node){regex, {next, next}});
    case REGEX_SEQUENCE:
        return compile(nodes, regex->left, compile(nodes, regex->right, next));
    case REGEX_EITHER: {
        uint32_t left = compile(nodes, regex->left, next);
        return add_node(nodes, (Node){nullptr, {left, compile(nodes, regex->right, next)}});
    }
    case REGEX_STAR: {
        uint32_t loop = add_node(nodes, (Node){nullptr, {next, next}});
        uint32_t body = compile(nodes, regex->left, loop);
        g_array_index(nodes, Node, loop).next[0] = body;
        return loop;
    }
    default:
        return next;
    }
}

static bool holds(const uint64_t *state, uint32_t node)
{
    return state[node / 64] >> (node % 64) & 1;
}

/* Adds `first`, and all that it forks to. */
static void enter(const Nfa *nfa, uint64_t *state, uint32_t first)
{
    size_t count = 0;
    nfa->pending[count++] = first;
    while (count) {
        uint32_t number = nfa->pending[--count];
        if (holds(state, number))
            continue;
        state[number / 64] |= (uint64_t)1 << (number % 64);
        const Node *node = &g_array_index(nfa->nodes, Node, number);
        for (int side = 0; !node->events && side < 2; side++)
            nfa->pending[count++] = node->next[side];
    }
}

static int compare_events(const void *left, const void *right)
{
    return *(const Event *)left - *(const Event *)right;
}

static whyseq_verdict step(const void *context, void *state, Event event)
{
    const Nfa *nfa = context;
    memcpy(nfa->before, state, nfa->word_count * sizeof(uint64_t));
    memset(state, 0, nfa->word_count * sizeof(uint64_t));
    for (size_t word = 0; word < nfa->word_count; word++)
        for (uint64_t bits = nfa->before[word]; bits; bits &= bits - 1) {
            const Node *node = &g_array_index(nfa->nodes, Node, word * 64 + __builtin_ctzll(bits));
            if (node->events && bsearch(&event, node->events->events, node->events->event_count,
                                        sizeof event, compare_events))
                enter(nfa, state, node->next[0]);
        }
    return WHYSEQ_PASS;
}

static whyseq_verdict verdict([[maybe_unused]] const void *context, const void *state)
{
    return holds(state, FINAL_NODE) ? WHYSEQ_FAIL : WHYSEQ_PASS;
}

Dfa *regex_to_dfa(const Regex *regex, size_t event_count, size_t state_limit, whyseq_error **error)
{
    if (!regex)
        return dfa_new(1, event_count, error);
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(Node));
    add_node(nodes, (Node){nullptr, {FINAL_NODE, FINAL_NODE}});
    uint32_t first = compile(nodes, regex, FINAL_NODE);

    size_t word_count = nodes->len / 64 + 1;
    g_autofree uint64_t *before = g_new(uint64_t, word_count);
    g_autofree uint64_t *start = g_new0(uint64_t, word_count);
    g_autofree uint32_t *pending = g_new(uint32_t, nodes->len + 2);
    Nfa nfa = {nodes, word_count, before, pending};
    enter(&nfa, start, first);
    Machine machine = {.context = &nfa,
                       .state_size = word_count * sizeof *start,
                       .event_count = event_count,
                       .start = start,
                       .step = step,
                       .verdict = verdict};
    return dfa_explore(&machine, state_limit, error);
}
