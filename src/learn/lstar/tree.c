/* The discrimination tree: inner nodes are the hypothesis's separators, and leaves are its states.
 * An edge finds its target by sifting down from where it last stood. */
#include "learn/lstar/method.h"

/* A branch of an inner node leads nowhere yet, to another inner node, or to a state. */
constexpr int NO_BRANCH = 0;
constexpr unsigned LEAF = 0x80000000U;

typedef struct {
    uint32_t branches[WHYSEQ_VERDICT_COUNT];
} Fork;

/* An edge on its way down. */
typedef struct {
    uint32_t state;
    uint32_t fork;
    Event event;
} Sifting;

typedef struct {
    Method method;
    GArray *forks;      /* Fork, one a separator. */
    GArray *sifting;    /* Sifting */
    GPtrArray *arrived; /* For each state, a GArray of the Siftings that reached it. */
} Tree;

static uint32_t *branches_of(const Tree *tree, uint32_t fork)
{
    return g_array_index(tree->forks, Fork, fork).branches;
}

static uint32_t add_fork(Tree *tree, Word *suffix, uint32_t above)
{
    g_array_set_size(tree->forks, tree->forks->len + 1);
    return hypothesis_add_separator(tree->method.hypothesis, suffix, above);
}

/* Hangs a new state from a fork, and sends its edges down from the root. */
static void add_leaf(Tree *tree, uint32_t fork, whyseq_verdict branch, Word *access,
                     whyseq_verdict verdict)
{
    Hypothesis *hypothesis = tree->method.hypothesis;
    uint32_t state = hypothesis_add_state(hypothesis, access, verdict);
    hypothesis->states[state].last_separator = fork;
    branches_of(tree, fork)[branch] = LEAF | state;
    g_ptr_array_add(tree->arrived, g_array_new(false, false, sizeof(Sifting)));
    for (uint32_t event = 0; verdict != WHYSEQ_BLOCKED && event < hypothesis->dfa.event_count;
         event++)
        g_array_append_vals(tree->sifting, &(Sifting){state, 0, event}, 1);
}

/* Makes a state of an edge that took a branch which nothing took before. */
static bool discover_state(Tree *tree, Sifting edge, whyseq_verdict branch)
{
    Hypothesis *hypothesis = tree->method.hypothesis;
    Dfa *dfa = &hypothesis->dfa;
    if (dfa->state_count == hypothesis->state_limit)
        return false;
    /* Below the root, all states share the verdict of any leaf there. */
    uint32_t relative = edge.fork;
    while (relative && !(relative & LEAF)) {
        const uint32_t *branches = branches_of(tree, relative);
        relative = MAX(branches[WHYSEQ_PASS], MAX(branches[WHYSEQ_FAIL], branches[WHYSEQ_BLOCKED]));
    }
    add_leaf(tree, edge.fork, branch,
             word_new(hypothesis->states[edge.state].access, &edge.event, 1),
             relative ? dfa->verdicts[relative & ~LEAF] : branch);
    if (relative && dfa->verdicts[relative & ~LEAF] != WHYSEQ_BLOCKED) {
        /* The best guess, should the learning stop before the new edges are sifted. */
        memcpy(&dfa->next[(size_t)(dfa->state_count - 1) * dfa->event_count],
               &dfa->next[(size_t)(relative & ~LEAF) * dfa->event_count],
               dfa->event_count * sizeof *dfa->next);
    }
    return true;
}

/* Moves every sifting edge down one level, with one batch of questions. */
static bool sift_one_level(Tree *tree)
{
    Hypothesis *hypothesis = tree->method.hypothesis;
    size_t count = tree->sifting->len;
    for (size_t index = 0; index < count; index++) {
        Sifting edge = g_array_index(tree->sifting, Sifting, index);
        const Word *suffix = hypothesis_separator(hypothesis, edge.fork)->suffix;
        questions_add(tree->method.questions, hypothesis->states[edge.state].access, edge.event,
                      word_events(suffix), suffix->len);
    }
    const uint8_t *verdicts = questions_ask(tree->method.questions);
    if (!verdicts)
        return false;
    for (size_t index = 0; index < count; index++) {
        Sifting edge = g_array_index(tree->sifting, Sifting, index);
        if (branches_of(tree, edge.fork)[verdicts[index]] == NO_BRANCH &&
            !discover_state(tree, edge, verdicts[index]))
            return false;
        uint32_t below = branches_of(tree, edge.fork)[verdicts[index]];
        if (below & LEAF) {
            hypothesis->dfa.next[(size_t)edge.state * hypothesis->dfa.event_count + edge.event] =
                below & ~LEAF;
            g_array_append_val(tree->arrived->pdata[below & ~LEAF], edge);
        } else {
            edge.fork = below;
            g_array_append_val(tree->sifting, edge);
        }
    }
    g_array_remove_range(tree->sifting, 0, count);
    return true;
}

static bool close_tree(Method *method)
{
    Tree *tree = (Tree *)method;
    if (!method->hypothesis->dfa.state_count) {
        whyseq_verdict verdict = questions_ask_one(method->questions, nullptr, nullptr, 0);
        if (!verdict)
            return false;
        add_leaf(tree, 0, verdict, word_new(nullptr, nullptr, 0), verdict);
    }
    while (tree->sifting->len)
        if (!sift_one_level(tree))
            return false;
    return true;
}

/* Puts a fork in the place of a state's leaf, and sends the state's incoming edges down it. */
static void split_leaf(Tree *tree, uint32_t state, Word *suffix, whyseq_verdict branch)
{
    KnownState *known = &tree->method.hypothesis->states[state];
    uint32_t fork = add_fork(tree, suffix, known->last_separator);
    uint32_t *above = branches_of(tree, known->last_separator);
    for (int verdict = 0; verdict < WHYSEQ_VERDICT_COUNT; verdict++)
        if (above[verdict] == (LEAF | state))
            above[verdict] = fork;
    branches_of(tree, fork)[branch] = LEAF | state;
    known->last_separator = fork;
    GArray *incoming = tree->arrived->pdata[state];
    for (size_t index = 0; index < incoming->len; index++)
        g_array_index(incoming, Sifting, index).fork = fork;
    g_array_append_vals(tree->sifting, incoming->data, incoming->len);
    g_array_set_size(incoming, 0);
}

/* Replacing a counterexample's first `steps` events by the access word of the state that they reach
 * gives the true verdict at 0 steps and the hypothesis's at the end. Where the verdict changes, an
 * edge has the wrong target and the rest of the run shows it. The search gallops back from the end,
 * because short suffixes make cheap questions. */
static bool refine_tree(Method *method, const Word *counterexample, whyseq_verdict verdict)
{
    const Hypothesis *hypothesis = method->hypothesis;
    const Dfa *dfa = &hypothesis->dfa;
    const Event *events = word_events(counterexample);
    size_t length = counterexample->len;
    uint32_t state_after = dfa_walk(dfa, 0, events, length);
    whyseq_verdict verdict_after = dfa->verdicts[state_after];
    size_t before = 0, after = length;
    while (after - before > 1) {
        size_t steps = after - MIN(length - after + 1, (after - before) / 2);
        uint32_t state = dfa_walk(dfa, 0, events, steps);
        whyseq_verdict answer = questions_ask_one(
            method->questions, hypothesis->states[state].access, events + steps, length - steps);
        if (!answer)
            return false;
        if (answer == verdict) {
            before = steps;
        } else {
            after = steps;
            state_after = state;
            verdict_after = answer;
        }
    }
    /* A teacher that lets a run go on after a blocked step describes no automaton of ours. */
    if (dfa->verdicts[state_after] != WHYSEQ_BLOCKED)
        split_leaf((Tree *)method, state_after, word_new(nullptr, events + after, length - after),
                   verdict_after);
    return true;
}

static void free_tree(Method *method)
{
    Tree *tree = (Tree *)method;
    g_array_unref(tree->forks);
    g_array_unref(tree->sifting);
    g_ptr_array_unref(tree->arrived);
    g_free(tree);
}

Method *discrimination_tree_new(Hypothesis *hypothesis, Questions *questions)
{
    Tree *tree = g_new(Tree, 1);
    *tree = (Tree){.method = {close_tree, refine_tree, free_tree, hypothesis, questions},
                   .forks = g_array_new(false, true, sizeof(Fork)),
                   .sifting = g_array_new(false, false, sizeof(Sifting)),
                   .arrived = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    add_fork(tree, word_new(nullptr, nullptr, 0), NO_SEPARATOR);
    return &tree->method;
}
